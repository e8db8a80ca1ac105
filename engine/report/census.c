#include "engine/report/census.h"

#include <stdlib.h>
#include <string.h>

enum { AVAILABLE, FIRST_SYNCED = 4 };

// A reason that isn't listed, as from a newer release, falls to its condition's last class.
const rf_census_class rf_census_classes[RF_CENSUS_CLASSES] = {
    [AVAILABLE] = {"Ready", true, "Available"},
    {"Ready", false, "Creating"},
    {"Ready", false, "Deleting"},
    {"Ready", false, "Unavailable"},
    [FIRST_SYNCED] = {"Synced", true, "ReconcileSuccess"},
    {"Synced", false, "ReconcileError"},
    {"Synced", false, "ReconcilePaused"},
    {"Synced", false, "Conflict"},
    {"Synced", false, "WaitingForReference"},
    {"Synced", false, "NeedsApproval"},
    {"Synced", false, "InUse"},
    {"Synced", false, "Other"},
};

typedef struct rf_census_entry {
    int64_t ready_changed;
    uint8_t ready, synced; // classes
    bool counted;
} entry;

static uint8_t class_of(rf_condition condition, uint8_t first, uint8_t end) {
    while (first < end - 1 && !rf_eq(rf_census_classes[first].reason, condition.reason))
        first++;
    return first;
}

static entry *entry_of(rf_census *census, const rf_resource *resource) {
    if (resource->index >= census->capacity) {
        size_t old = census->capacity;
        census->capacity = 2 * (size_t)resource->index + 1;
        census->entries = rf_heap_resize(census->entries, census->capacity * sizeof(entry));
        memset(census->entries + old, 0, (census->capacity - old) * sizeof(entry));
    }
    return &census->entries[resource->index];
}

int64_t rf_census_update(rf_census *census, const rf_resource *resource) {
    entry *kept = entry_of(census, resource), was = *kept;
    *kept = (entry){
        .ready_changed = resource->ready_changed,
        .ready = class_of(rf_ready_condition(resource), AVAILABLE, FIRST_SYNCED),
        .synced = class_of(rf_synced_condition(resource), FIRST_SYNCED, RF_CENSUS_CLASSES),
        .counted = rf_exists(resource),
    };
    census->counts[was.ready] -= was.counted;
    census->counts[was.synced] -= was.counted;
    census->counts[kept->ready] += kept->counted;
    census->counts[kept->synced] += kept->counted;
    if (resource->intent)
        rf_map_put(&census->writing, resource->key, (void *)resource);
    else
        rf_map_remove(&census->writing, resource->key);
    if (!was.counted || was.ready == AVAILABLE || kept->ready != AVAILABLE)
        return RF_NONE;
    // The two times may come from different machines' clocks.
    return kept->ready_changed > was.ready_changed ? kept->ready_changed - was.ready_changed : 0;
}

int64_t rf_census_oldest_intent(const rf_census *census) {
    int64_t oldest = RF_NEVER;
    size_t cursor = 0;
    for (const rf_resource *resource; (resource = rf_map_next(&census->writing, &cursor));)
        oldest = resource->intent->time < oldest ? resource->intent->time : oldest;
    return oldest;
}

void rf_census_free(rf_census *census) {
    rf_map_free(&census->writing);
    free(census->entries);
}
