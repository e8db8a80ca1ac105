// Waits until nothing is left to do for some resources, and says whether that counts as success.
#ifndef ENGINE_RUNTIME_WAIT_H
#define ENGINE_RUNTIME_WAIT_H

#include "engine/runtime/runtime.h"

// Where the resources stood when they were last checked, as rf_worker_progress gave it.
typedef struct {
    rf_arena arena;
    rf_progress *items;
    size_t count;
    size_t in_phase[RF_PHASE_DONE + 1];
} rf_wait_progress;

// How a wait keeps its user informed. Every member is required.
typedef struct {
    void *context;
    int64_t first_show, show_interval; // durations
    void (*show)(void *context, const rf_wait_progress *progress);
    void (*no_workers)(void *context); // a Kafka log's consumer group has turned out to be empty
} rf_wait_observer;

typedef struct {
    rf_runtime *runtime;
    rf_wait_observer observer;
    const char *const *keys; // as given to rf_wait_run
    size_t key_count;
    rf_wait_progress progress;

    // Private.
    rf_map stuck_before; // by key, the rf_cause of each hold when the wait began
    rf_arena causes;
    uint64_t events_seen;
    bool was_idle, stale; // stale: `progress` may be out of date
    int64_t last_event_at, checked_at;
    int64_t earliest_check, earliest_check_to_show, next_show;
    int64_t next_group_query, group_query_backoff;
    bool no_workers;
} rf_wait;

// Call it once the runtime has caught up, and before submitting anything: it notes which resources
// are stuck already, so that they aren't blamed on the request.
rf_wait rf_wait_new(rf_runtime *runtime, rf_wait_observer observer);
void rf_wait_free(rf_wait *wait);

// Waits for these resources and all that depend on them; NULL keys means every resource. The keys
// are borrowed. Unless the runtime breaks, wait->progress is up to date afterwards.
rf_run_result rf_wait_run(rf_wait *wait, const char *const *keys, size_t key_count);
// After a run that reached its goal: whether it left something undone that the user asked for, or
// made some other resource stuck.
bool rf_wait_has_failed(const rf_wait *wait);
// Asks Kafka whether the workers' consumer group is empty, at most every few seconds, and tells
// the observer when it becomes so. Returns the last answer.
bool rf_wait_check_no_workers(rf_wait *wait, rf_turn *turn);

// Whether the resource's own manifest pauses it, as opposed to `refold pause`.
bool rf_is_paused_by_manifest(const rf_resource *resource);

#endif
