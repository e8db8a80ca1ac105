// The work queue: chooses which resource is decided next.
//
// Reconciles that are under way come first, then resources that waited under a concurrency limit,
// then resources that a change or a timer has woken, and last the resources of a drift sweep.
#ifndef ENGINE_WORKER_RECONCILE_SCHEDULE_H
#define ENGINE_WORKER_RECONCILE_SCHEDULE_H

#include "engine/worker/reconcile/concurrency.h"

void rf_scheduler_init(rf_worker *w);
void rf_scheduler_free(rf_worker *w);

// Queues a resource for a decision, if its partition is active.
void rf_schedule(rf_worker *w, const rf_resource *resource);
void rf_schedule_partition(rf_worker *w, int32_t partition);
// Replaces the resource's timer. RF_NEVER cancels it.
void rf_schedule_at(rf_worker *w, const rf_resource *resource, int64_t time);
// Queues a resource whose reconcile has finished a step.
void rf_schedule_next_step(rf_worker *w, const rf_resource *resource);
// Queues a resource for a sweep's read, behind all other work.
void rf_schedule_for_sweep(rf_worker *w, const rf_resource *resource);
// Queues a resource until a reconcile under that limit has ended.
void rf_schedule_when_free(rf_worker *w, const rf_resource *resource, rf_concurrency_limit *limit);

// Call after each event has been folded.
void rf_schedule_event(rf_worker *w, const rf_event *event, const rf_verdict *verdict);
// Brings the graph up to date, and queues the resources that the folded events concern.
void rf_schedule_affected(rf_worker *w);
// Call when more requests are covered (see follower.h), to queue the resources that waited for
// that.
void rf_schedule_covered(rf_worker *w);

// Takes a bounded number of decisions.
void rf_scheduler_tick(rf_worker *w, int64_t *wake);
// How many resources have been woken and not yet decided, apart from those under a full limit.
size_t rf_schedule_backlog(const rf_worker *w);
// Whether no reconcile is under way or queued. Timers don't count.
bool rf_schedule_idle(const rf_worker *w);

#endif
