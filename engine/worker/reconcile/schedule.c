// Keeps the queues and timers of resources, and starts or continues their reconciles.
#include "engine/worker/reconcile/schedule.h"

#include "engine/state/composite.h"
#include "engine/worker/common/append.h"
#include "engine/worker/common/assignment.h"
#include "engine/worker/common/fair_queue.h"
#include "engine/worker/common/follower.h"
#include "engine/worker/common/per_resource.h"
#include "engine/worker/common/queue.h"
#include "engine/worker/reconcile/reconcile.h"
#include "engine/worker/reconcile/sweep.h"

#include <stdlib.h>

enum { DECISIONS_PER_TICK = 2048 };

typedef struct {
    int64_t wake;   // when its timer fires, or 0 for no timer
    bool queued;    // it is in `woken`, or waits under a concurrency limit
    bool uncovered; // it is in `uncovered`
    bool decided;   // it has been decided since it was last woken
} entry;

typedef struct rf_scheduler {
    rf_per_resource entries;
    rf_queue resumed;    // their reconciles are ready for the next step
    rf_fair_queue woken; // by an event or a timer
    rf_queue swept;      // a sweep wants them read
    rf_queue uncovered;  // they wait until their latest request is covered
    rf_timers timers;
    int32_t shared_for; // how many partitions the worker owned when it last set the cloud's share
} scheduler;

void rf_scheduler_init(rf_worker *w) {
    w->scheduler = rf_heap_alloc(sizeof(scheduler));
}

void rf_scheduler_free(rf_worker *w) {
    scheduler *s = w->scheduler;
    rf_per_resource_free(&s->entries);
    rf_queue_free(&s->resumed);
    rf_fair_queue_free(&s->woken);
    rf_queue_free(&s->swept);
    rf_queue_free(&s->uncovered);
    rf_timers_free(&s->timers);
    free(s);
}

static entry *entry_of(const rf_worker *w, const rf_resource *resource) {
    return rf_row_of(&w->scheduler->entries, w->state, resource, sizeof(entry));
}

static const rf_resource *pop(const rf_worker *w, rf_queue *queue) {
    return w->state->resources[rf_queue_pop(queue)];
}

void rf_schedule(rf_worker *w, const rf_resource *resource) {
    entry *e = entry_of(w, resource);
    e->decided = false;
    if (e->queued || !rf_assignment_is_active(w, resource->partition))
        return;
    e->queued = true;
    w->again = true;
    rf_fair_queue_push(&w->scheduler->woken, resource);
}

void rf_schedule_partition(rf_worker *w, int32_t partition) {
    size_t cursor = 0;
    const rf_map *resources = &w->state->partitions[partition].resources;
    for (const rf_resource *resource; (resource = rf_map_next(resources, &cursor));)
        rf_schedule(w, resource);
}

void rf_schedule_at(rf_worker *w, const rf_resource *resource, int64_t time) {
    entry *e = entry_of(w, resource);
    // To a caller, 0 is a time in the past, such as a cleared back-off. In an entry, 0 means no
    // timer. So a caller's 0 is stored as the current time.
    int64_t wake = time == RF_NEVER ? 0 : time ? time : w->now;
    if (wake && wake != e->wake)
        rf_timers_push(&w->scheduler->timers, (rf_timer){wake, resource->index});
    e->wake = wake;
}

void rf_schedule_next_step(rf_worker *w, const rf_resource *resource) {
    w->again = true;
    rf_queue_push(&w->scheduler->resumed, resource->index);
}

void rf_schedule_for_sweep(rf_worker *w, const rf_resource *resource) {
    w->again = true;
    rf_queue_push(&w->scheduler->swept, resource->index);
}

void rf_schedule_when_free(rf_worker *w, const rf_resource *resource, rf_concurrency_limit *limit) {
    entry *e = entry_of(w, resource);
    if (!e->queued)
        rf_concurrency_wait(w, limit, resource);
    e->queued = true;
    e->decided = false;
}

void rf_schedule_event(rf_worker *w, const rf_event *event, const rf_verdict *verdict) {
    if (!verdict->accepted)
        return;
    for (int32_t i = 0; event->type == RF_RESUMED && i < w->state->partition_count; i++)
        rf_schedule_partition(w, i);
    if (verdict->resource && rf_event_is_request(event->type) &&
        rf_assignment_owns(w, verdict->resource->partition))
        rf_reconcile_note_request(w, verdict->resource);
}

static bool wake_resource(void *context, const rf_resource *resource) {
    rf_schedule(context, resource);
    return true;
}

void rf_schedule_affected(rf_worker *w) {
    rf_graph_flush(w->graph, wake_resource, w);
}

void rf_schedule_covered(rf_worker *w) {
    scheduler *s = w->scheduler;
    while (s->uncovered.count) {
        const rf_resource *resource = pop(w, &s->uncovered);
        entry_of(w, resource)->uncovered = false;
        // rf_schedule ignores a resource whose partition this worker has lost. Its reconcile, or
        // the sweep's wait for it, must still end, so it goes through `resumed`.
        if (rf_reconcile_is_under_way(w, resource) || rf_sweep_awaits(w, resource))
            rf_queue_push(&s->resumed, resource->index);
        else
            rf_schedule(w, resource);
    }
}

static void fire_timers(rf_worker *w, int64_t *wake) {
    rf_timers *timers = &w->scheduler->timers;
    while (timers->count && rf_due_or_wake(w, timers->items[0].time, wake)) {
        rf_timer timer = rf_timers_pop(timers);
        const rf_resource *resource = w->state->resources[timer.item];
        entry *e = entry_of(w, resource);
        if (e->wake != timer.time) // the timer was replaced or cancelled
            continue;
        e->wake = 0;
        rf_schedule(w, resource);
    }
}

// A request that edits a composite's XRD or Composition may also pin the composite to a revision.
// The composite must not record a move to another revision before it has seen that part too.
static bool are_definitions_covered(const rf_worker *w, const rf_resource *resource) {
    const rf_uses *uses = rf_has_composite_status(resource) ? &rf_current(resource)->uses : NULL;
    for (size_t i = 0; uses && i < uses->count; i++) {
        const rf_resource *used = rf_resource_find(w->state, uses->items[i].resource);
        if (used && used->source > rf_follower_covered(w))
            return false;
    }
    return true;
}

// Whether the state has the whole of the last request for the resource, and of any that the
// resource has made for its children.
static bool is_covered(const rf_worker *w, const rf_resource *resource) {
    int64_t covered = rf_follower_covered(w);
    return resource->source <= covered && rf_reconcile_last_submitted(w, resource) <= covered &&
           are_definitions_covered(w, resource);
}

// A reconcile that is in the middle of a step is left alone: it comes back through `resumed`.
static void run(rf_worker *w, const rf_resource *resource) {
    entry *e = entry_of(w, resource);
    if (!rf_assignment_is_active(w, resource->partition)) {
        if (!rf_reconcile_is_mid_step(w, resource))
            rf_reconcile_end(w, resource);
    } else if (!is_covered(w, resource)) {
        if (!e->uncovered)
            rf_queue_push(&w->scheduler->uncovered, resource->index);
        e->uncovered = true;
    } else if (!rf_reconcile_is_mid_step(w, resource)) {
        e->decided = true;
        rf_reconcile_advance(w, resource);
    }
}

static void run_woken(rf_worker *w, const rf_resource *resource) {
    entry *e = entry_of(w, resource);
    e->queued = false;
    // If the resource has been decided since it was woken, that decision already saw the change.
    if (e->decided && !rf_reconcile_owes_read(w, resource) && !rf_sweep_awaits(w, resource))
        return;
    rf_reconcile_overtake_sweep(w, resource);
    run(w, resource);
}

// In the order of their priority.
typedef enum { RESUMED, LIMITED, WOKEN, SWEPT, NOTHING } source;

static source next_source(rf_worker *w) {
    const scheduler *s = w->scheduler;
    if (s->resumed.count)
        return RESUMED;
    if (rf_concurrency_find_runnable(w))
        return LIMITED;
    if (s->woken.count)
        return WOKEN;
    return s->swept.count && !rf_sweep_is_yielding(w) ? SWEPT : NOTHING;
}

static void run_one_from(rf_worker *w, source from) {
    scheduler *s = w->scheduler;
    switch (from) {
    case RESUMED:
        run(w, pop(w, &s->resumed));
        break;
    case LIMITED:
        run_woken(w, rf_concurrency_take_runnable(w));
        break;
    case WOKEN:
        run_woken(w, w->state->resources[rf_fair_queue_pop(&s->woken)]);
        break;
    case SWEPT:
        run(w, pop(w, &s->swept));
        break;
    case NOTHING:
        break;
    }
}

static bool may_decide(const rf_worker *w) {
    return w->acting && !w->stopping && rf_can_append(w);
}

// A worker that owns a quarter of the partitions may use a quarter of the cloud's rate limits.
static void share_rate_limits(rf_worker *w) {
    rf_cloud *cloud = w->options.cloud;
    int32_t owned = rf_assignment_count(w);
    if (owned && owned != w->scheduler->shared_for && cloud && cloud->ops->share)
        cloud->ops->share(cloud, (double)owned / w->state->partition_count);
    w->scheduler->shared_for = owned;
}

// Work that has begun must be brought to an end, even after the worker has lost its partitions.
static bool has_work_under_way(const rf_worker *w) {
    return rf_reconcile_count(w) || w->scheduler->resumed.count || w->scheduler->swept.count ||
           rf_concurrency_waiting(w);
}

void rf_scheduler_tick(rf_worker *w, int64_t *wake) {
    share_rate_limits(w);
    if (!may_decide(w) || (!rf_worker_has_partitions(w) && !has_work_under_way(w)))
        return;
    rf_schedule_affected(w);
    fire_timers(w, wake);
    source next = next_source(w);
    for (int taken = 0; next != NOTHING && taken < DECISIONS_PER_TICK && may_decide(w); taken++) {
        run_one_from(w, next);
        next = next_source(w);
    }
    w->again |= next != NOTHING;
    fire_timers(w, wake);
}

size_t rf_schedule_backlog(const rf_worker *w) {
    return w->scheduler->woken.count + w->scheduler->uncovered.count;
}

bool rf_schedule_idle(const rf_worker *w) {
    return !w->acting || (!has_work_under_way(w) && !w->scheduler->woken.count);
}
