// What functions are shown, in the JSON form of a request, but with its secrets still sealed.
#ifndef ENGINE_PIPELINE_INPUTS_H
#define ENGINE_PIPELINE_INPUTS_H

#include "engine/pipeline/pipeline.h"
#include "refold/secret.h"

// What a run takes from its composite.
typedef struct {
    const rf_value *observed; // a request's `observed`, but connection details are text, not base64
    const rf_value *steps;    // the Composition's pipeline
    const char *namespace;    // the composite's, or NULL
    const char *definition;   // the XRD, as JSON
} rf_run_inputs;

// inputs.c
rf_run_inputs rf_run_inputs_of(rf_arena *arena, const rf_parent *parent);
const char *rf_hash_inputs(rf_arena *arena, const rf_run_inputs *inputs, rf_resource_source source,
                           const rf_value *answer);
// A resource as `get -o json` has it, without what only refold adds.
const rf_value *rf_as_shown(rf_arena *arena, const rf_value *object);
// Whether the composite is of Crossplane v1's sort, which may have a claim and connection details.
bool rf_is_legacy(const rf_kind *kind);

// required.c
// A step's own requirements, in the form of a response's.
const rf_value *rf_declared_requirements(rf_arena *arena, const rf_value *step);
// The selectors of a step's credentials, by name.
const rf_value *rf_credential_selectors(rf_arena *arena, const rf_value *step);
// The selector with only the members that have a meaning, and with a namespaced composite's own
// namespace if it selects Secrets and names none.
const rf_value *rf_plain_selector(rf_arena *arena, const rf_run_inputs *inputs,
                                  const rf_value *selector);
// The list of the resources that a plain selector requires. A namespaced composite gets no secret
// from outside its namespace.
const rf_value *rf_select_required(rf_arena *arena, const rf_run_inputs *inputs,
                                   rf_resource_source source, const rf_value *selector);
// A request's Schema for an {apiVersion, kind}. It is empty for an unknown kind.
const rf_value *rf_required_schema(rf_arena *arena, const rf_catalog *catalog,
                                   const rf_value *selector);

#endif
