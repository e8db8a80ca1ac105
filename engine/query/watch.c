// Tracks what `get --watch` has shown, by a hash for each resource.
#include "engine/query/watch.h"

#include "refold/status.h"

#include <inttypes.h>

// 0 if the resource is not to be shown, and never 0 otherwise.
static uint64_t hash_of(const rf_watch *watch, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    if (!rf_exists(resource) || !rf_search_matches_labels(watch->search, resource))
        return 0;
    if (watch->any_field)
        return rf_hash(rf_json(&scratch, rf_status_object(&scratch, resource))) | 1;
    const rf_object_state *object = rf_current(resource);
    rf_condition ready = rf_ready_condition(resource), synced = rf_synced_condition(resource);
    const char *columns =
        rf_format(&scratch, "%" PRId64 " %d %d %s %s %s", resource->generation, ready.status,
                  synced.status, ready.reason, synced.message, object ? object->identity.id : "");
    return rf_hash(columns) | 1;
}

// Returns whether the resource has changed since it was last marked.
static bool mark_shown(rf_watch *watch, const rf_resource *resource) {
    uint64_t hash = hash_of(watch, resource), *shown = rf_map_get(&watch->shown, resource->key);
    if (!shown) {
        shown = RF_NEW(watch->search->arena, uint64_t, 1);
        rf_map_put(&watch->shown, resource->key, shown);
    }
    bool differs = *shown != hash;
    *shown = hash;
    return differs;
}

static void on_event(void *context, int32_t partition, int64_t offset, const rf_event *event,
                     const rf_verdict *verdict) {
    rf_watch *watch = context;
    (void)partition, (void)offset, (void)event;
    if (verdict->resource && rf_search_may_match(watch->search, verdict->resource->key))
        rf_map_put(&watch->touched, verdict->resource->key, verdict->resource);
}

rf_worker_hooks rf_watch_start(rf_watch *watch, const rf_matches *shown) {
    for (size_t i = 0; i < shown->count; i++)
        (void)mark_shown(watch, shown->resources[i]);
    return (rf_worker_hooks){.context = watch, .event = on_event};
}

rf_matches rf_watch_changes(rf_arena *arena, rf_watch *watch) {
    rf_matches changed = {.resources =
                              RF_NEW(arena, const rf_resource *, watch->touched.count + 1)};
    size_t cursor = 0;
    for (const rf_resource *resource; (resource = rf_map_next(&watch->touched, &cursor));)
        if (mark_shown(watch, resource))
            changed.resources[changed.count++] = resource;
    rf_map_free(&watch->touched);
    watch->touched = (rf_map){0};
    return changed;
}

void rf_watch_free(rf_watch *watch) {
    rf_map_free(&watch->shown);
    rf_map_free(&watch->touched);
}
