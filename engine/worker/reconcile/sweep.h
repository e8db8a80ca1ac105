// Drift sweeps. A sweep reads every resource of this worker's partitions, and then lists the cloud
// objects that carry this log's tag. A listed object that no resource holds is either a duplicate
// from a repeated create, which is removed, or a stray, which is only reported. One `Swept` event
// records the whole sweep.
#ifndef ENGINE_WORKER_RECONCILE_SWEEP_H
#define ENGINE_WORKER_RECONCILE_SWEEP_H

#include "engine/decide/decide.h"
#include "engine/worker/common/context.h"

void rf_sweeper_init(rf_worker *w);
void rf_sweeper_free(rf_worker *w);
void rf_sweep_tick(rf_worker *w, int64_t *wake);
// Makes the next periodic sweep due now. Does nothing if the worker has no periodic sweeps.
void rf_sweep_soon(rf_worker *w);
// Whether no sweep is under way, and rf_worker_sweep has asked for none.
bool rf_sweep_idle(const rf_worker *w);

// Pauses or resumes the sweep, so that it doesn't delay users' changes.
void rf_sweep_yield(rf_worker *w, int64_t *wake);
bool rf_sweep_is_yielding(const rf_worker *w);

// Whether a sweep is waiting for the resource to be reconciled.
bool rf_sweep_awaits(const rf_worker *w, const rf_resource *resource);
// Ends that wait, if there is one.
void rf_sweep_release(rf_worker *w, const rf_resource *resource);
// These add to the counts of the `Swept` event.
void rf_sweep_count_drift(rf_worker *w);
void rf_sweep_count_failure(rf_worker *w); // only while the sweep awaits the resource

// These give rf_local.forgiven and rf_local.duplicate.
int64_t rf_sweep_forgiven(const rf_worker *w, int32_t partition);
const rf_duplicate *rf_sweep_duplicate(const rf_worker *w, const rf_resource *resource);
// Call when the resource adopts that duplicate.
void rf_sweep_forget_duplicate(rf_worker *w, const rf_resource *resource);

#endif
