// Keeps the counts of resources by condition.
#include "engine/report/resource_counts.h"

#include <stdlib.h>
#include <string.h>

enum { AVAILABLE, FIRST_SYNCED = 4 };

// A reason that isn't listed, such as one from a newer release, counts in its condition's last
// class.
const rf_condition_class rf_condition_classes[RF_CONDITION_CLASSES] = {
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

typedef struct rf_counted_resource {
    int64_t ready_changed;
    uint8_t ready, synced; // indexes into rf_condition_classes
    bool counted;
} entry;

static uint8_t class_of(rf_condition condition, uint8_t first, uint8_t end) {
    while (first < end - 1 && !rf_eq(rf_condition_classes[first].reason, condition.reason))
        first++;
    return first;
}

static entry *entry_of(rf_resource_counts *counts, const rf_resource *resource) {
    if (resource->index >= counts->capacity) {
        size_t old = counts->capacity;
        counts->capacity = 2 * (size_t)resource->index + 1;
        counts->entries = rf_heap_resize(counts->entries, counts->capacity * sizeof(entry));
        memset(counts->entries + old, 0, (counts->capacity - old) * sizeof(entry));
    }
    return &counts->entries[resource->index];
}

int64_t rf_resource_counts_update(rf_resource_counts *counts, const rf_resource *resource) {
    entry *kept = entry_of(counts, resource), was = *kept;
    *kept = (entry){
        .ready_changed = resource->ready_changed,
        .ready = class_of(rf_ready_condition(resource), AVAILABLE, FIRST_SYNCED),
        .synced = class_of(rf_synced_condition(resource), FIRST_SYNCED, RF_CONDITION_CLASSES),
        .counted = rf_exists(resource),
    };
    counts->by_class[was.ready] -= was.counted;
    counts->by_class[was.synced] -= was.counted;
    counts->by_class[kept->ready] += kept->counted;
    counts->by_class[kept->synced] += kept->counted;
    if (resource->intent)
        rf_map_put(&counts->writing, resource->key, (void *)resource);
    else
        rf_map_remove(&counts->writing, resource->key);
    if (!was.counted || was.ready == AVAILABLE || kept->ready != AVAILABLE)
        return RF_NONE;
    // The two times may come from different machines' clocks.
    return kept->ready_changed > was.ready_changed ? kept->ready_changed - was.ready_changed : 0;
}

int64_t rf_resource_counts_oldest_intent(const rf_resource_counts *counts) {
    int64_t oldest = RF_NEVER;
    size_t cursor = 0;
    for (const rf_resource *resource; (resource = rf_map_next(&counts->writing, &cursor));)
        oldest = resource->intent->time < oldest ? resource->intent->time : oldest;
    return oldest;
}

void rf_resource_counts_free(rf_resource_counts *counts) {
    rf_map_free(&counts->writing);
    free(counts->entries);
}
