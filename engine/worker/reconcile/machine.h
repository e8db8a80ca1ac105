// The state machine of a reconcile, and what its source files share. The rest of the worker uses
// reconcile.h.
//
//   state            waits for                           then
//   READY            the scheduler                       starts the step that is decided, or ENDED
//   READING          a cloud read                        READY; ABANDONED if a change overtakes it
//   AT_BARRIER       the fold to reach the log's end     READY
//   SUBMITTING       the log to take requests            READY
//   RUNNING          a pipeline's functions              READY
//   RECORDING        its event to be folded              READY
//   AWAITING_PERMIT  the rate limiter to allow a write   READY, holding the permit
//   RECORDING_INTENT Intended or Retried to be folded    WRITING if accepted, else READY
//   WRITING          a cloud write                       RECORDING_REPLY, or RETRYING_REPLY
//   RECORDING_REPLY  Responded to be folded              READY; RETRYING_REPLY if the append fails
//   RETRYING_REPLY   appends to work again               RECORDING_REPLY
//   ABANDONED        a read that nobody needs any more   ENDED
//
// WRITING can be reached only through RECORDING_INTENT, and READY from there only through
// RECORDING_REPLY. So no write precedes its intent in the journal, and no reply is dropped. Any
// other failed append just leads back to READY, where the step is decided again.
#ifndef ENGINE_WORKER_RECONCILE_MACHINE_H
#define ENGINE_WORKER_RECONCILE_MACHINE_H

#include "engine/compose/runs.h"
#include "engine/decide/decide.h"
#include "engine/worker/common/per_resource.h"
#include "engine/worker/common/queue.h"
#include "engine/worker/reconcile/concurrency.h"
#include "engine/worker/reconcile/reconcile.h"

#include <sys/queue.h>

typedef enum {
    RF_RECONCILE_READY,
    RF_RECONCILE_READING,
    RF_RECONCILE_AT_BARRIER,
    RF_RECONCILE_SUBMITTING,
    RF_RECONCILE_RUNNING,
    RF_RECONCILE_RECORDING,
    RF_RECONCILE_AWAITING_PERMIT,
    RF_RECONCILE_RECORDING_INTENT,
    RF_RECONCILE_WRITING,
    RF_RECONCILE_RECORDING_REPLY,
    RF_RECONCILE_RETRYING_REPLY,
    RF_RECONCILE_ABANDONED,
    RF_RECONCILE_ENDED,
} rf_reconcile_state;

typedef struct rf_reconcile {
    rf_reconcile_state state; // only machine.c changes it
    const rf_resource *resource;
    rf_ticket ticket; // for whichever append or cloud task is in flight
    int64_t began_at;
    bool background;             // so far it has only read for a sweep, so other work goes first
    rf_concurrency_limit *limit; // that it is counted under, or NULL
    rf_permit *permit;           // for its next write, or NULL
    LIST_ENTRY(rf_reconcile) abandoned;

    // What the next decision is given; see rf_local.
    bool recheck;
    rf_repeats repeats;
    rf_spec_memo memo;
    struct {
        const rf_read_result *results;
        int64_t basis;   // the resource's basis that the results hold for
        bool of_objects; // some result is more than the lookup of the account, which never expires
        int64_t since;   // when the first such result came
    } reads;

    // The step in flight.
    rf_arena arena;        // of `reads`, `task` and `reply`
    rf_task task;          // READING, WRITING
    const char *read_name; // READING, AT_BARRIER: the name to file the result under
    int64_t asked_at;      // READING, AWAITING_PERMIT
    rf_job *job;           // RUNNING
    uint64_t barrier;      // AT_BARRIER
    struct {
        rf_event_type type;
        int32_t partition;
        int64_t offset; // once the log has acknowledged it
    } event;            // RECORDING and the states of a write
    int64_t intent;     // WRITING: the offset of the Intended event
    rf_record reply;    // RECORDING_REPLY, RETRYING_REPLY
    struct {
        size_t in_flight;
        int64_t last_offset; // or RF_NONE
    } submitted;             // SUBMITTING
} rf_reconcile;

// What is remembered of a resource from one reconcile to the next.
typedef struct {
    rf_reconcile *current; // or NULL
    rf_run_memory *run;    // for a composite; else NULL
    int64_t read_after;    // after a failed read: the time of the next
    int64_t watch_at;      // when the last idle step asked for a check for drift, or 0
    uint8_t read_failures; // in a row
    bool owes_read;        // see rf_reconcile_require_read
    bool owes_run;         // a request or `worker --once` asks for the functions to be called again
} rf_reconcile_slot;

typedef struct rf_reconciler {
    rf_per_resource slots;
    size_t count, background_count, writing_count; // abandoned reconciles aren't counted
    uint64_t seed;                                 // for the nonces of intents
    LIST_HEAD(, rf_reconcile) abandoned;

    // Queues of resources, by what their reconciles wait for.
    rf_queue at_barrier, retrying_reply;
    rf_queue unfolded[]; // by partition, in the order of offsets: acknowledged and not yet folded
} rf_reconciler;

static inline rf_reconcile_slot *rf_reconcile_slot_of(const rf_worker *w,
                                                      const rf_resource *resource) {
    return rf_row_of(&w->reconciler->slots, w->state, resource, sizeof(rf_reconcile_slot));
}

// machine.c
// A new reconcile, in READY.
rf_reconcile *rf_reconcile_begin(rf_worker *w, const rf_resource *resource, bool background);
// Asserts that the transition is allowed, and does what entering the new state involves: READY
// queues the resource for its next step, and ENDED frees the reconcile.
void rf_reconcile_enter(rf_worker *w, rf_reconcile *r, rf_reconcile_state next);
// Gives a sweep's reconcile the usual priority. Work that a sweep has found is as urgent as any
// other change.
void rf_reconcile_to_foreground(rf_worker *w, rf_reconcile *r);

// read.c
void rf_reconcile_start_read(rf_worker *w, rf_reconcile *r, const rf_step *step);
void rf_reconcile_start_barrier(rf_worker *w, rf_reconcile *r, const rf_step *step);
void rf_reconcile_on_read(rf_worker *w, rf_reconcile *r, const rf_result *result);
void rf_reconcile_on_barrier(rf_worker *w, rf_reconcile *r);
// Also frees the step's task and reply, which share the arena.
void rf_reconcile_forget_reads(rf_reconcile *r);
// Whether there is no read result that a decision may still use.
bool rf_reconcile_lacks_fresh_reads(const rf_worker *w, const rf_reconcile *r);
// Whether a result came from a listing, which may lag, and not from a read of the object.
bool rf_reconcile_has_secondhand_read(const rf_reconcile *r);

// record.c
// Whether the event is an Intended or a Retried, which a cloud write follows.
bool rf_announces_write(const rf_event *event);
// As much of that write's task as is known before the event is folded.
rf_task rf_reconcile_foresee_write(const rf_worker *w, const rf_reconcile *r,
                                   const rf_event *event);
void rf_reconcile_start_append(rf_worker *w, rf_reconcile *r, rf_arena *scratch, rf_event *event);
void rf_reconcile_on_permit(rf_worker *w, rf_reconcile *r);
void rf_reconcile_on_event_appended(rf_worker *w, rf_reconcile *r, int64_t offset,
                                    const rf_error *err);
void rf_reconcile_on_folded(rf_worker *w, rf_reconcile *r);
void rf_reconcile_on_written(rf_worker *w, rf_reconcile *r, const rf_result *result);
void rf_reconcile_append_reply(rf_worker *w, rf_reconcile *r);

// run.c
// What the next decision is given as rf_local.run.
rf_run_memory *rf_reconcile_run_memory(rf_worker *w, const rf_resource *resource);
void rf_reconcile_start_run(rf_worker *w, rf_reconcile *r);

// submit.c
void rf_reconcile_start_submit(rf_worker *w, rf_reconcile *r, const rf_child_requests *requests);
void rf_reconcile_on_submitted(rf_worker *w, rf_reconcile *r, int64_t offset, const rf_error *err);

#endif
