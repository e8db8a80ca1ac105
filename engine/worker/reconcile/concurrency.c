// Counts the reconciles under each concurrency limit, and queues the resources beyond it.
#include "engine/worker/reconcile/concurrency.h"

#include "engine/worker/common/fair_queue.h"
#include "engine/worker/reconcile/reconcile.h"

#include <assert.h>
#include <stdlib.h>

// A reconcile has at most one step in flight, so these limits also bound cloud calls and appends.
// While the worker has more than BUSY_WORKER foreground reconciles, every limit drops from
// USUAL_LIMIT to BUSY_LIMIT.
enum { USUAL_LIMIT = 256, BUSY_LIMIT = 8, BUSY_WORKER = 4096 };
// A function may serve few calls at once, and a call that queues there is using up its deadline.
enum { RUN_LIMIT = 16 };
// Composites append straight to P.desired, where every other team's next request waits behind them.
enum { SUBMIT_LIMIT = 32 };

struct rf_concurrency_limit {
    char *name; // the kind, ProviderConfig, account and region; a Composition; or a team
    size_t running, usual;
    rf_fair_queue waiting;
    bool is_candidate;
    rf_concurrency_limit *next_candidate;
};

typedef struct rf_concurrency {
    rf_map limits; // by name
    // A stack of the limits under which a reconcile has ended while resources were waiting.
    rf_concurrency_limit *candidates;
    size_t waiting;
} concurrency;

void rf_concurrency_init(rf_worker *w) {
    w->concurrency = rf_heap_alloc(sizeof(concurrency));
}

void rf_concurrency_free(rf_worker *w) {
    size_t cursor = 0;
    for (rf_concurrency_limit *limit; (limit = rf_map_next(&w->concurrency->limits, &cursor));) {
        rf_fair_queue_free(&limit->waiting);
        free(limit->name);
        free(limit);
    }
    rf_map_free(&w->concurrency->limits);
    free(w->concurrency);
}

static rf_concurrency_limit *limit_named(rf_worker *w, const char *name, size_t usual) {
    rf_concurrency_limit *limit = rf_map_get(&w->concurrency->limits, name);
    if (!limit) {
        limit = rf_heap_alloc(sizeof *limit);
        limit->name = rf_heap_strdup(name);
        limit->usual = usual;
        rf_map_put(&w->concurrency->limits, limit->name, limit);
    }
    return limit;
}

rf_concurrency_limit *rf_concurrency_limit_for(rf_worker *w, const rf_task *task) {
    RF_SCRATCH(scratch);
    const rf_identity *where = &task->identity;
    const char *name =
        rf_format(&scratch, "%s %s %s %s", task->kind->id, rf_bytes_of(where->config).data,
                  rf_bytes_of(where->account).data, rf_bytes_of(where->region).data);
    return limit_named(w, name, USUAL_LIMIT);
}

rf_concurrency_limit *rf_concurrency_limit_for_runs(rf_worker *w, const char *composition) {
    return limit_named(w, composition, RUN_LIMIT);
}

rf_concurrency_limit *rf_concurrency_limit_for_submits(rf_worker *w, const char *team) {
    return limit_named(w, team, SUBMIT_LIMIT);
}

bool rf_concurrency_is_full(const rf_worker *w, const rf_concurrency_limit *limit) {
    return limit->running >=
           (rf_reconciles_in_foreground(w) > BUSY_WORKER ? BUSY_LIMIT : limit->usual);
}

void rf_concurrency_enter(rf_concurrency_limit *limit) {
    limit->running++;
}

void rf_concurrency_leave(rf_worker *w, rf_concurrency_limit *limit) {
    assert(limit->running > 0);
    limit->running--;
    if (!limit->waiting.count || limit->is_candidate)
        return;
    limit->is_candidate = true;
    limit->next_candidate = w->concurrency->candidates;
    w->concurrency->candidates = limit;
    w->again = true;
}

void rf_concurrency_wait(rf_worker *w, rf_concurrency_limit *limit, const rf_resource *resource) {
    assert(limit->running > 0); // else no rf_concurrency_leave would ever wake the resource
    rf_fair_queue_push(&limit->waiting, resource);
    w->concurrency->waiting++;
}

size_t rf_concurrency_waiting(const rf_worker *w) {
    return w->concurrency->waiting;
}

bool rf_concurrency_find_runnable(rf_worker *w) {
    concurrency *c = w->concurrency;
    for (rf_concurrency_limit *limit; (limit = c->candidates);
         c->candidates = limit->next_candidate) {
        if (limit->waiting.count && !rf_concurrency_is_full(w, limit))
            return true;
        limit->is_candidate = false;
    }
    return false;
}

const rf_resource *rf_concurrency_take_runnable(rf_worker *w) {
    concurrency *c = w->concurrency;
    assert(c->candidates && c->waiting > 0);
    c->waiting--;
    return w->state->resources[rf_fair_queue_pop(&c->candidates->waiting)];
}
