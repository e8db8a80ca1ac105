// Reads the objects that the cloud reports as changed, and journals what is new with the name of
// whoever changed it.
//
// A hint leads to reads and to an `Observed`, and to nothing else. Any repair is the ordinary
// answer to that event, by the resource's owner, after a read of its own. So the worker that has
// the hint needn't own the resource: the event's basis fences it like any other.
#ifndef ENGINE_WORKER_RECONCILE_HINTS_H
#define ENGINE_WORKER_RECONCILE_HINTS_H

#include "engine/hints/index.h"
#include "refold/worker.h"

// For whoever has reports to give.

// Starts to index the state's objects, a part at each tick. Call it at most once.
void rf_worker_expect_changes(rf_worker *w, rf_writes_lookup *writes_of);
// Whether the worker is at work, and has indexed the state.
bool rf_worker_wants_changes(const rf_worker *w);
// Takes a report, between ticks. The next tick acts on it.
void rf_worker_take_change(rf_worker *w, const rf_change *change);
// Keeps the queue's counts for rf_worker_hint_counts, so that metrics need only the worker.
void rf_worker_set_queue_status(rf_worker *w, rf_queue_status status);

typedef struct {
    bool queue_has_trouble;
    int64_t no_change, unknown;      // messages that gave no report
    int64_t own, unmanaged, matched; // reports: of this log's calls, about no resource, the rest
    int64_t reads, failed_reads;
    int64_t drifted; // reads that showed drift
    int64_t expired; // resources that waited too long for their read, and were left to a sweep
    int64_t waiting; // resources whose first read is due
} rf_hint_counts;
rf_hint_counts rf_worker_hint_counts(const rf_worker *w); // all 0 unless changes are expected

// For the rest of the worker. These do nothing unless changes are expected.

void rf_hints_free(rf_worker *w);
void rf_hints_event(rf_worker *w, const rf_event *event, const rf_verdict *verdict);
void rf_hints_tick(rf_worker *w, int64_t *wake);
// If the event is an `Observed` that shows a change, adds the reports that had come when its read
// began.
void rf_hints_attribute(rf_worker *w, rf_arena *arena, const rf_resource *resource, int64_t read_at,
                        rf_event *event);

#endif
