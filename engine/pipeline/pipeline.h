// Runs a Composition's pipeline as Crossplane does. A run is a pure state machine: it runs built-in
// steps itself, and hands each call of a remote function to its caller.
//
// A run ends in an *answer*, a JSON object that is small enough to journal and has its secrets
// sealed. Equal outcomes give equal answers. Members that would be empty are left out.
//
//   resources   {NAME: {resource, ready}}: the desired children; `ready` is true, false or absent
//   status      the desired composite's status
//   ready       what the desired composite says of its own readiness, if anything
//   connection  {KEY: sealed text}: the composite's connection details
//   conditions  [{type, status, reason, message, claim}]; with `claim`, the claim shows it too
//   steps       [{step, function, added, changed, removed, required, results}]: what each step
//               did to the desired children, by NAME, the selectors of the resources that it asked
//               for, and its results as {severity, reason, message}
//   fatal       a line that names the step and the cause. There are then no `resources` or
//               `status`, and `connection` is that of the previous answer
//   ttl         the shortest time to live of any step, in milliseconds
#ifndef ENGINE_PIPELINE_PIPELINE_H
#define ENGINE_PIPELINE_PIPELINE_H

#include "engine/render/render.h"
#include "refold/secret.h"

// Where a run finds what is outside its composite's family: the state, or the manifests that
// `refold render` was given.
typedef struct {
    // The resources that match {apiVersion, kind, matchName or matchLabels.labels, namespace}, as
    // `get -o json` has them with their secrets sealed, in order of namespace and name.
    const rf_value *(*select)(void *context, rf_arena *arena, const rf_value *selector);
    void *context;
} rf_resource_source;

// A hash of all that a run would show to its functions, if they required the same resources as for
// `answer`, which may be NULL. While the hash stays the same, the answer holds until its TTL ends.
// Needs no keys.
const char *rf_pipeline_inputs(rf_arena *arena, const rf_parent *parent, rf_resource_source source,
                               const rf_value *answer);

typedef struct rf_run rf_run;

// Copies what it needs of `parent`, so the state may change during the run. Borrows the catalogue
// and the keys. `last` is the composite's previous answer, or NULL: functions read its connection
// details, as when they keep a password that they once generated. `remote` is a list of the names
// of built-ins that the operator has overridden.
rf_run *rf_run_new(const rf_parent *parent, const rf_value *last, rf_keys *keys,
                   const rf_value *remote);
void rf_run_free(rf_run *run);

// Either a call to make, or the end of the run. Borrowed until the run's next advance.
typedef struct {
    const char *step, *function;
    const rf_value *request; // NULL at the end
    const rf_value *answer;  // at the end
    const char *inputs;      // at the end: rf_pipeline_inputs of what the functions really saw
} rf_run_progress;

// `response` answers the last call, and is NULL the first time. Fails only if a secret can't be
// opened or sealed: what a function gets wrong gives an answer with `fatal`.
RF_MUST_CHECK bool rf_run_advance(rf_run *run, const rf_value *response, rf_resource_source source,
                                  rf_run_progress *out, rf_error *err);

// Whether the last call had stand-ins for its secrets (derived.h), which a function may refuse.
bool rf_run_is_probing(const rf_run *run);

// The text as one line, without the secrets that the run has opened. A failed call's error needs
// this before it is recorded, since a function may quote its request.
const char *rf_run_redact(rf_arena *arena, const rf_run *run, const char *text);

// The children, status and connection details that an answer asks for. An invalid child is
// `incomplete`. A fatal answer, an unknown kind and an unknown field are failures. Needs no keys.
RF_MUST_CHECK bool rf_render_answer(rf_arena *arena, const rf_parent *parent,
                                    const rf_value *answer, rf_rendering *out, rf_error *err);
// The same, for printing: a child with an unknown kind is `incomplete` too.
RF_MUST_CHECK bool rf_preview_answer(rf_arena *arena, const rf_parent *parent,
                                     const rf_value *answer, rf_rendering *out, rf_error *err);
// A composite's status with the answer's `conditions`, and with `claimConditionTypes`, which lists
// those that its claim shows too. A rendering has them already, but a fatal answer gives none.
const rf_value *rf_with_answer_conditions(rf_arena *arena, const rf_value *status,
                                          const rf_value *answer);

#endif
