// Decides the next step for one resource. Pure: the caller takes the step, and then asks again.
//
// decide.c lists the rules in their order of precedence. To see why something happens, start there:
// at create_object, update_object or delete_object, or at maintain_object for a replacement.
#ifndef ENGINE_DECIDE_DECIDE_H
#define ENGINE_DECIDE_DECIDE_H

#include "engine/resolve/view.h"
#include "refold/cloud.h"
#include "refold/request.h"
#include "refold/status.h"

// The result of a step that read the cloud or passed a barrier.
typedef struct rf_read_result {
    const struct rf_read_result *next;
    const char *name;
    int64_t asked; // when the read began; the result may lack any later change
    rf_result result;
} rf_read_result;

// A second object from one create whose outcome stayed unknown. A sweep finds it by its token.
typedef struct {
    rf_identity identity;
    rf_observation observation;
} rf_duplicate;

// A request that a claim or a composite makes for one of its children.
typedef struct {
    const char *key;    // the child's
    rf_request request; // whoever submits the request fills in `seen`
} rf_child_request;

// The requests of an RF_STEP_SUBMIT. Admission takes or refuses them together.
typedef struct {
    const rf_child_request *items;
    size_t count;
    uint64_t signature; // a hash of the requests, to notice the same ones being made again
} rf_child_requests;

// The signature of the requests that a composite made last, and how many times in a row.
typedef struct {
    uint64_t signature;
    int count;
} rf_repeats;

// What the deciding process knows and the journal doesn't. A zeroed rf_local is valid, and is what
// a process that only follows the log passes.
typedef struct {
    // The reads of this reconcile so far. The caller must drop them at a write, at RF_STEP_IDLE,
    // and when another worker's event about the resource is accepted.
    const rf_read_result *reads;
    bool recheck;       // read the cloud even if the journal shows nothing to do
    bool patient;       // a passing failure counts as RF_PHASE_BUSY, however long it has lasted
    int64_t read_after; // after a failed read: when to try the next
    int64_t forgiven;   // failures before this offset are tried again at once
    const rf_duplicate *duplicate;
    rf_spec_memo *memo;              // optional: saves parsing the manifest for each decision
    rf_repeats repeats;              // lets a composite give up on requests that have no effect
    const struct rf_run_memory *run; // for a composite, in a process that runs pipelines
} rf_local;

typedef enum {
    RF_STEP_IDLE,    // ask again when something changes, or at `wake`
    RF_STEP_READ,    // run `task`, and add its result to rf_local under the name `read_name`
    RF_STEP_BARRIER, // fold every partition to its end, and add an empty result likewise
    // Append `event`, after setting its worker and nonce. If the event is an Intended or a Retried,
    // and the fold accepts this worker's record of it, run rf_write_task and append the response.
    RF_STEP_APPEND,
    // Append `requests` to P.desired, and ask again once they are admitted. Only claims and
    // composites give this step, and a Usage that deletes itself.
    RF_STEP_SUBMIT,
    // Run the composite's pipeline of functions, as engine/compose/runs.h describes.
    RF_STEP_RUN,
} rf_step_type;

// Borrows from the arena, the state, the read results and the memo.
typedef struct {
    rf_step_type type;
    rf_phase phase;
    int64_t wake;           // RF_NEVER for none
    int64_t read_again_in;  // of an idle step: check for drift after this long, if it isn't 0
    bool defers_read;       // of an idle step: a check for drift is left to the next decision
    const rf_value *awaits; // the keys of the resources whose change calls for a new decision
    const char *read_name;
    rf_task task;
    rf_event event;
    rf_child_requests requests;
    const char *composition; // the key of the one whose pipeline is to run
} rf_step;

// Whether the resource is a credential that its next decision will renew.
bool rf_is_due_for_renewal(rf_arena *arena, const rf_view *view, const rf_resource *resource);

// The next step of a managed resource. For a resource of any kind, call rf_next_step.
rf_step rf_decide(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                  const rf_local *local);

rf_task_type rf_task_type_of(rf_verb verb);
// The call for the last attempt of the resource's open intent.
rf_task rf_write_task(rf_arena *arena, const rf_view *view, const rf_resource *resource);

// The fault to journal for a failed write. If the first delete or orphaning of a new object gets
// "not found", the object may just not be visible yet, so the fault becomes RF_FAULT_NOT_YET.
rf_fault rf_fault_of_write(const rf_task *task, rf_fault fault);

// How long to wait after `count` failures in a row with this fault. `key` seeds the jitter.
int64_t rf_backoff(rf_fault fault, int64_t count, const char *key);
// Whether the same call is likely to succeed later, with nothing changed.
bool rf_is_transient(rf_fault fault);
// Whether the same call will fail until a person changes the manifest or the permissions.
bool rf_is_permanent(rf_fault fault);

#define RF_PATIENCE RF_MINUTE // with an error that may pass, before its resource counts as stuck
// The time from which the failure makes its resource stuck, or 0 if it does so at once.
int64_t rf_failure_lasts_from(const rf_failure *failure);

#endif
