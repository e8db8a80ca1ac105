// Runs the loop until resources have settled. Checking their progress costs a decision for each
// resource, so most of this file is about how seldom to check.
#include "engine/runtime/wait.h"

#include "engine/state/composite.h"
#include "refold/cluster_object.h"

#define ENVIRONMENT_CONFIG_ID "environmentconfig.apiextensions.crossplane.io"
#define LONGEST_UNSHOWN (2 * RF_SECOND)
#define TIME_TO_SERVE_A_CRD (2 * RF_SECOND)
#define GROUP_QUERY_INTERVAL (2 * RF_SECOND)

rf_wait rf_wait_new(rf_runtime *runtime, rf_wait_observer observer) {
    rf_wait wait = {runtime, observer, .stale = true,
                    .next_show = runtime->now + observer.first_show};
    for (size_t i = 0; i < runtime->state->resource_count; i++) {
        rf_resource *resource = runtime->state->resources[i];
        const rf_hold *hold = resource->hold;
        if (rf_failure_of(resource) ||
            (hold && (hold->needs_person || hold->why == RF_CAUSE_READ_FAILED))) {
            rf_cause *cause = RF_NEW(&wait.causes, rf_cause, 1);
            *cause = hold ? hold->why : RF_CAUSE_UNSTATED;
            rf_map_put(&wait.stuck_before, resource->key, cause);
        }
    }
    return wait;
}

void rf_wait_free(rf_wait *wait) {
    rf_arena_free(&wait->progress.arena);
    rf_map_free(&wait->stuck_before);
    rf_arena_free(&wait->causes);
}

// Spaces out the checks of progress, so that they take at most a tenth of the elapsed time. Checks
// made only to update the display aim for a hundredth.
static void space_out_checks(rf_wait *wait, int64_t cost) {
    bool counts = cost > 1; // one millisecond may be just rounding
    int64_t pause = counts ? 99 * cost : 0;
    wait->earliest_check = counts ? wait->checked_at + 9 * cost : 0;
    wait->earliest_check_to_show =
        wait->checked_at + (pause < LONGEST_UNSHOWN ? pause : LONGEST_UNSHOWN);
}

// An error that should pass is waited for until the time-out, unless it is an old one of a resource
// that the user didn't name. A function that is down is not what made a composite stuck before.
static bool is_worth_waiting_for(const rf_wait *wait, const rf_progress *item) {
    const rf_hold *hold = item->resource->hold;
    bool is_old = rf_map_get(&wait->stuck_before, item->resource->key) &&
                  !(hold && hold->why == RF_CAUSE_FUNCTION_DOWN);
    return item->may_pass && (item->asked || !wait->keys || !is_old);
}

// The failure of a create for which the cluster lacks something, such as a CRD or a namespace.
static const rf_failure *lack_in_cluster(const rf_wait *wait, const rf_resource *resource) {
    const rf_failure *failure = resource->failure;
    if (!failure || failure->verb != RF_CREATE || failure->fault != RF_FAULT_NOT_YET ||
        failure->offset < resource->requested)
        return NULL;
    const rf_kind *kind = rf_kind_of_key(wait->runtime->options.catalog, resource->key);
    return kind && rf_is_cluster_kind(kind) ? failure : NULL;
}

// When the last of the other resources got ready, or RF_NEVER if one is still at work.
static int64_t end_of_other_work(const rf_wait *wait) {
    int64_t end = 0;
    for (size_t i = 0; i < wait->progress.count; i++) {
        const rf_progress *item = &wait->progress.items[i];
        const rf_resource *resource = item->resource;
        const rf_object_state *object = rf_current(resource);
        if (lack_in_cluster(wait, resource) || rf_has_composite_status(resource))
            continue;
        if (item->phase == RF_PHASE_BUSY && !resource->settled)
            return RF_NEVER;
        if (object && object->written > end)
            end = object->written;
        if (object && resource->ready_changed > end)
            end = resource->ready_changed;
    }
    return end;
}

// What a cluster lacks may come from any other resource, such as a Helm release. Once those are
// done it is most likely a typo, so the wait ends. A worker goes on trying.
static void give_up_on_lacks(rf_wait *wait) {
    int64_t end = end_of_other_work(wait);
    for (size_t i = 0; end != RF_NEVER && i < wait->progress.count; i++) {
        rf_progress *item = &wait->progress.items[i];
        const rf_failure *failure = lack_in_cluster(wait, item->resource);
        if (failure && item->phase == RF_PHASE_BUSY &&
            failure->time >= (failure->since > end ? failure->since : end) + TIME_TO_SERVE_A_CRD)
            item->phase = RF_PHASE_STUCK;
    }
}

static void check_progress(rf_wait *wait) {
    rf_wait_progress *progress = &wait->progress;
    int64_t began = rf_clock_now();
    bool first = !wait->checked_at;
    rf_arena_free(&progress->arena);
    *progress = (rf_wait_progress){0};
    progress->items = rf_worker_progress(wait->runtime->worker, &progress->arena, wait->keys,
                                         wait->key_count, &progress->count);
    for (size_t i = 0; i < progress->count; i++)
        if (is_worth_waiting_for(wait, &progress->items[i]))
            progress->items[i].phase = RF_PHASE_BUSY;
    give_up_on_lacks(wait);
    for (size_t i = 0; i < progress->count; i++)
        progress->in_phase[progress->items[i].phase]++;
    wait->stale = false;
    wait->checked_at = rf_clock_now();
    // The first check also builds the reference graph, so its cost says nothing about the next.
    space_out_checks(wait, first ? 0 : wait->checked_at - began);
}

bool rf_wait_check_no_workers(rf_wait *wait, rf_turn *turn) {
    RF_SCRATCH(scratch);
    const rf_runtime *runtime = wait->runtime;
    rf_log *log = runtime->log;
    if (log->embedded || !log->ops->group || rf_worker_has_partitions(runtime->worker) ||
        rf_worker_trouble(runtime->worker) || !rf_turn_reached(turn, wait->next_group_query))
        return wait->no_workers;
    rf_group workers;
    rf_error err;
    bool known = log->ops->group(log, &scratch, &workers, &err);
    // The query blocks the loop, so it backs off when it fails.
    wait->group_query_backoff = known ? 0 : 4 * wait->group_query_backoff + GROUP_QUERY_INTERVAL;
    wait->next_group_query =
        rf_clock_now() + (known ? GROUP_QUERY_INTERVAL : wait->group_query_backoff);
    rf_turn_reached(turn, wait->next_group_query);
    bool none = known && !workers.count;
    if (none && !wait->no_workers)
        wait->observer.no_workers(wait->observer.context);
    return wait->no_workers = none;
}

// Time alone can change a decision, so progress also goes stale after a second.
static void note_changes(rf_wait *wait, bool idle, rf_turn *turn) {
    bool new_events = wait->runtime->events != wait->events_seen;
    if (new_events || idle != wait->was_idle || rf_turn_reached(turn, wait->checked_at + RF_SECOND))
        wait->stale = true;
    if (new_events || !wait->last_event_at)
        wait->last_event_at = turn->now;
    wait->events_seen = wait->runtime->events;
    wait->was_idle = idle;
}

static void show_if_due(rf_wait *wait, rf_turn *turn) {
    if (!wait->progress.count || !rf_turn_reached(turn, wait->next_show))
        return;
    wait->next_show = turn->now + wait->observer.show_interval;
    rf_turn_reached(turn, wait->next_show);
    wait->observer.show(wait->observer.context, &wait->progress);
}

static bool check_settled(void *context, rf_turn *turn) {
    rf_wait *wait = context;
    const rf_worker *worker = wait->runtime->worker;
    // After an apply, a worker re-reads the objects to find drift. No event records a read that
    // finds none, so if this process is that worker, the wait also lasts until it is idle.
    bool idle = !rf_worker_has_partitions(worker) || rf_worker_idle(worker);
    note_changes(wait, idle, turn);
    bool check_wanted = idle || (rf_turn_reached(turn, wait->next_show) &&
                                 rf_turn_reached(turn, wait->earliest_check_to_show));
    if (wait->stale && check_wanted && rf_turn_reached(turn, wait->earliest_check))
        check_progress(wait);
    if (idle && !wait->stale && !wait->progress.in_phase[RF_PHASE_BUSY])
        return true;
    if (rf_turn_reached(turn, wait->last_event_at + GROUP_QUERY_INTERVAL))
        rf_wait_check_no_workers(wait, turn);
    show_if_due(wait, turn);
    return false;
}

rf_run_result rf_wait_run(rf_wait *wait, const char *const *keys, size_t key_count) {
    wait->keys = keys;
    wait->key_count = key_count;
    rf_run_result result = rf_runtime_run(wait->runtime, check_settled, wait);
    if (result == RF_RUN_TIMED_OUT || result == RF_RUN_INTERRUPTED)
        check_progress(wait);
    return result;
}

bool rf_is_paused_by_manifest(const rf_resource *resource) {
    return resource->hold && resource->hold->why == RF_CAUSE_PAUSED;
}

static bool names_input_of_composites(const rf_wait *wait) {
    for (size_t i = 0; wait->keys && i < wait->key_count; i++)
        if (rf_starts(wait->keys[i], RF_COMPOSITION_ID "/") ||
            rf_starts(wait->keys[i], ENVIRONMENT_CONFIG_ID "/"))
            return true;
    return false;
}

// Whether a change that a Composition or an EnvironmentConfig makes to this resource is forbidden
// or awaits approval. Their apply then fails, even if the resource was already held before it.
static bool blocks_composed_change(const rf_resource *resource) {
    const rf_hold *hold = resource->hold;
    return hold && (rf_cause_is_approvable(hold->why) || hold->why == RF_CAUSE_FORBIDDEN) &&
           (resource->side_effect || rf_has_composite_status(resource));
}

// A composite whose hold has changed its cause is not stuck as it was: the edit that was meant to
// free it has a mistake of its own.
static bool is_newly_stuck(const rf_wait *wait, const rf_resource *resource) {
    const rf_cause *before = rf_map_get(&wait->stuck_before, resource->key);
    return !before || (rf_has_composite_status(resource) && resource->hold &&
                       *before != RF_CAUSE_UNSTATED && resource->hold->why != *before);
}

bool rf_wait_has_failed(const rf_wait *wait) {
    bool composes = names_input_of_composites(wait);
    for (size_t i = 0; i < wait->progress.count; i++) {
        const rf_progress *item = &wait->progress.items[i];
        bool asked = item->asked || !wait->keys;
        if (item->phase == RF_PHASE_WAITING && asked)
            return true;
        // A manifest that pauses its own resource has got what it asked for. Any other pause
        // leaves the request undone.
        if (item->phase == RF_PHASE_PAUSED && wait->keys && item->asked &&
            (item->resource->deleting || !rf_is_paused_by_manifest(item->resource)))
            return true;
        if (item->phase == RF_PHASE_STUCK && (asked || is_newly_stuck(wait, item->resource) ||
                                              (composes && blocks_composed_change(item->resource))))
            return true;
    }
    return false;
}
