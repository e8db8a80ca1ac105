// Limits how many reconciles run at once for each kind in each account and region, so that a slow
// service holds up only its own resources. A resource that has to wait costs only a queue entry.
#ifndef ENGINE_WORKER_RECONCILE_CONCURRENCY_H
#define ENGINE_WORKER_RECONCILE_CONCURRENCY_H

#include "engine/worker/common/context.h"

typedef struct rf_concurrency_limit rf_concurrency_limit;

void rf_concurrency_init(rf_worker *w);
void rf_concurrency_free(rf_worker *w);

// The limit that the task falls under. It lives as long as the worker.
rf_concurrency_limit *rf_concurrency_limit_for(rf_worker *w, const rf_task *task);
// Each Composition has its own limit, so that a slow function delays only those that use it.
rf_concurrency_limit *rf_concurrency_limit_for_runs(rf_worker *w, const char *composition);
// Each team has a limit on the composites whose requests for children wait for admission.
rf_concurrency_limit *rf_concurrency_limit_for_submits(rf_worker *w, const char *team);
bool rf_concurrency_is_full(const rf_worker *w, const rf_concurrency_limit *limit);
// These count a reconcile in and out. A caller that can't wait may enter a full limit.
void rf_concurrency_enter(rf_concurrency_limit *limit);
void rf_concurrency_leave(rf_worker *w, rf_concurrency_limit *limit);

// Queues the resource until the limit, which is full now, has room for another reconcile.
void rf_concurrency_wait(rf_worker *w, rf_concurrency_limit *limit, const rf_resource *resource);
size_t rf_concurrency_waiting(const rf_worker *w); // under all limits
// Looks for a waiting resource whose limit is no longer full. After true, the next call takes it.
bool rf_concurrency_find_runnable(rf_worker *w);
const rf_resource *rf_concurrency_take_runnable(rf_worker *w);

#endif
