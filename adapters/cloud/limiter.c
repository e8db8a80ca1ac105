// Queues calls at their gates, and lets them through as the budgets allow.
#include "adapters/cloud/limiter.h"

#include "adapters/cloud/bucket.h"
#include "refold/files.h"
#include "refold/map.h"
#include "refold/value.h"

#include <stdlib.h>

// After this many throttled replies in a row, a sweep stops waiting for the gate.
enum { MOST_THROTTLES = 8 };

// The concurrency limit of one service in one account and region.
typedef struct {
    const char *name;
    size_t writers;
} service_limit;

struct rf_gate {
    service_limit *service;
    bool budgeted;
    rf_bucket bucket;
    size_t throttles, waiting;
    STAILQ_HEAD(, rf_pass) queues[RF_PASS_TYPES];
    TAILQ_ENTRY(rf_gate) link;
};

struct rf_limiter {
    rf_arena arena;
    bool budgeted;
    const rf_value *budgets;
    size_t most_writers;
    double share;
    rf_map services, gates;
    TAILQ_HEAD(, rf_gate) with_waiters; // the gates at which a pass waits
};

rf_limiter *rf_limiter_new(bool budgets, size_t writers) {
    rf_limiter *limiter = rf_heap_alloc(sizeof *limiter);
    *limiter = (rf_limiter){.budgeted = budgets, .most_writers = writers, .share = 1};
    TAILQ_INIT(&limiter->with_waiters);
    return limiter;
}

void rf_limiter_free(rf_limiter *limiter) {
    rf_map_free(&limiter->services);
    rf_map_free(&limiter->gates);
    rf_arena_free(&limiter->arena);
    free(limiter);
}

void rf_limiter_share(rf_limiter *limiter, double share) {
    size_t cursor = 0;
    limiter->share = share;
    for (rf_gate *gate; (gate = rf_map_next(&limiter->gates, &cursor));)
        gate->bucket.share = share;
}

static const rf_value *budget_for(rf_limiter *limiter, rf_arena *scratch, const rf_route *route) {
    if (!limiter->budgets)
        limiter->budgets =
            rf_json_read(&limiter->arena, rf_file_find("services/budgets.json").data);
    const char *sort = route->write ? "write" : "read";
    const rf_value *service =
        rf_get(limiter->budgets, rf_format(scratch, "%s.%s", route->cloud, route->service));
    const rf_value *budget = rf_get(rf_get(service, "actions"), rf_bytes_of(route->operation).data);
    budget = budget ? budget : rf_get(service, sort);
    return budget ? budget : rf_get(rf_get(limiter->budgets, "default"), sort);
}

static service_limit *service_for(rf_limiter *limiter, rf_arena *scratch, const rf_route *route) {
    const char *name = rf_format(scratch, "%s %s %s %s", route->cloud, route->service,
                                 rf_bytes_of(route->account).data, rf_bytes_of(route->region).data);
    service_limit *found = rf_map_get(&limiter->services, name);
    if (!found) {
        found = RF_NEW(&limiter->arena, service_limit, 1);
        found->name = rf_strdup(&limiter->arena, name);
        rf_map_put(&limiter->services, found->name, found);
    }
    return found;
}

rf_gate *rf_limiter_gate(rf_limiter *limiter, const rf_route *route, int64_t now) {
    RF_SCRATCH(scratch);
    service_limit *service = service_for(limiter, &scratch, route);
    const rf_value *budget = limiter->budgeted ? budget_for(limiter, &scratch, route) : NULL;
    const char *pool = rf_get_str(budget, "pool");
    const char *name = rf_format(&scratch, "%s %s", service->name,
                                 rf_bytes_of(pool ? pool : route->operation).data);
    rf_gate *gate = rf_map_get(&limiter->gates, name);
    if (gate)
        return gate;
    gate = RF_NEW(&limiter->arena, rf_gate, 1);
    gate->service = service;
    gate->budgeted = budget != NULL;
    gate->bucket = rf_bucket_full(rf_num(rf_get(budget, "burst")), rf_num(rf_get(budget, "rate")),
                                  limiter->share, now);
    for (int i = 0; i < RF_PASS_TYPES; i++)
        STAILQ_INIT(&gate->queues[i]);
    rf_map_put(&limiter->gates, rf_strdup(&limiter->arena, name), gate);
    return gate;
}

static bool let_through(const rf_limiter *limiter, rf_pass *pass, int64_t now, int64_t *wake) {
    rf_gate *gate = pass->gate;
    bool write = pass->type == RF_PASS_WRITE, sweep = pass->type == RF_PASS_SWEEP;
    if (write && gate->service->writers >= limiter->most_writers)
        return false;
    int64_t wait = gate->budgeted ? rf_bucket_wait(&gate->bucket, sweep, now) : 0;
    pass->shed = wait && sweep && gate->throttles >= MOST_THROTTLES;
    if (pass->shed)
        return true;
    if (wait) {
        *wake = now + wait < *wake ? now + wait : *wake;
        return false;
    }
    rf_gate_charge(gate, now);
    gate->service->writers += write;
    return true;
}

bool rf_limiter_enter(rf_limiter *limiter, rf_pass *pass, int64_t now) {
    rf_gate *gate = pass->gate;
    int64_t unused = RF_NEVER;
    bool first = true;
    for (int i = 0; i <= (int)pass->type; i++)
        first &= STAILQ_EMPTY(&gate->queues[i]);
    // A sweep's read always queues at a gate that has a budget. The read may be shed (dropped
    // because of throttling), and only rf_limiter_next can report that.
    if (first && !(pass->type == RF_PASS_SWEEP && gate->budgeted) &&
        let_through(limiter, pass, now, &unused))
        return true;
    STAILQ_INSERT_TAIL(&gate->queues[pass->type], pass, link);
    if (gate->waiting++ == 0)
        TAILQ_INSERT_TAIL(&limiter->with_waiters, gate, link);
    return false;
}

// The gate moves to the back, so that the gates of one service share its concurrent writes fairly.
static rf_pass *take_first(rf_limiter *limiter, rf_gate *gate, int type) {
    rf_pass *pass = STAILQ_FIRST(&gate->queues[type]);
    STAILQ_REMOVE_HEAD(&gate->queues[type], link);
    TAILQ_REMOVE(&limiter->with_waiters, gate, link);
    if (--gate->waiting)
        TAILQ_INSERT_TAIL(&limiter->with_waiters, gate, link);
    return pass;
}

rf_pass *rf_limiter_next(rf_limiter *limiter, int64_t now, int64_t *wake) {
    for (rf_gate *gate = TAILQ_FIRST(&limiter->with_waiters); gate; gate = TAILQ_NEXT(gate, link))
        for (int i = 0; i < RF_PASS_TYPES; i++)
            if (!STAILQ_EMPTY(&gate->queues[i]) &&
                let_through(limiter, STAILQ_FIRST(&gate->queues[i]), now, wake))
                return take_first(limiter, gate, i);
    return NULL;
}

void rf_limiter_leave(const rf_pass *pass, bool spent, int64_t now) {
    pass->gate->service->writers--;
    if (!spent)
        rf_bucket_take(&pass->gate->bucket, -1, now);
}

void rf_gate_charge(rf_gate *gate, int64_t now) {
    rf_bucket_take(&gate->bucket, 1, now);
}

void rf_gate_note_reply(rf_gate *gate, bool throttled, int64_t now) {
    gate->throttles = throttled ? gate->throttles + 1 : 0;
    if (throttled)
        rf_bucket_slow(&gate->bucket, now);
}

const char *rf_gate_service(const rf_gate *gate) {
    return gate->service->name;
}
