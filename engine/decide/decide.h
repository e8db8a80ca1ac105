// The next step for one resource. Pure: whoever takes the step does the I/O, and asks again.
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
    int64_t asked; // it shows nothing of the time after this
    rf_result result;
} rf_read_result;

// An object that a listing showed with the token of a create that was left in doubt.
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

// What the deciding process knows and the journal doesn't. All zeros is fine, and is what a
// process that only follows the log has.
typedef struct {
    // They must be dropped at a write, at RF_STEP_IDLE, and when another worker moves the basis.
    const rf_read_result *sights;
    bool recheck;       // read the cloud even if the journal shows nothing to do
    int64_t read_after; // after a failed read: the time of the next
    int64_t forgiven;   // failures before this offset are tried again at once
    const rf_duplicate *duplicate;
    rf_spec_memo *memo; // spares a run of decisions from parsing the manifest each time
    rf_repeats repeats; // lets a composite give up on requests that have no effect
} rf_local;

typedef enum {
    RF_STEP_IDLE,    // until something changes, or `wake`
    RF_STEP_LOOK,    // run `task`, and add its result as a sight named `sight`
    RF_STEP_BARRIER, // fold every partition to its end, and add an empty sight named `sight`
    // Append `event`, after setting its worker and nonce. If it is an Intended or a Retried, and
    // the fold accepts that very record, run rf_write_task and append the response.
    RF_STEP_APPEND,
    // Append `requests` to P.desired, and ask again once they are admitted. Only claims and
    // composites give this step.
    RF_STEP_SUBMIT,
} rf_step_type;

// Borrows from the arena, the state, the sights and the memo.
typedef struct {
    rf_step_type type;
    rf_phase phase;
    int64_t wake;           // RF_NEVER for none
    const rf_value *awaits; // the keys of resources that it waits for
    const char *sight;
    rf_task task;
    rf_event event;
    rf_child_requests requests;
} rf_step;

// The next step of a managed resource. For a resource of any kind, call rf_next_step.
rf_step rf_decide(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                  const rf_local *local);

rf_task_type rf_task_type_of(rf_verb verb);
// The call for the last attempt of the resource's open intent.
rf_task rf_write_task(rf_arena *arena, const rf_view *view, const rf_resource *resource);

// What to record of a write's fault. The cloud may answer the first delete of a new object with
// "not found" only because that object has yet to show.
rf_fault rf_fault_of_write(const rf_task *task, rf_fault fault);

// How long to wait after `count` such failures in a row. `key` spreads resources apart.
int64_t rf_backoff(rf_fault fault, int64_t count, const char *key);
// Whether it is likely to pass with nothing changed.
bool rf_is_transient(rf_fault fault);

#endif
