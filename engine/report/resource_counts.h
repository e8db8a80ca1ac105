// Counts resources by their Ready and Synced conditions. The counts are updated event by event, so
// that serving /metrics never walks the state. Zero-initialise to start with none.
#ifndef ENGINE_REPORT_RESOURCE_COUNTS_H
#define ENGINE_REPORT_RESOURCE_COUNTS_H

#include "refold/status.h"

typedef struct {
    const char *condition;
    bool status;
    const char *reason;
} rf_condition_class;

enum { RF_CONDITION_CLASSES = 12 };
// Every resource that exists is counted twice: in one class for Ready, and in one for Synced.
extern const rf_condition_class rf_condition_classes[RF_CONDITION_CLASSES];

typedef struct {
    size_t by_class[RF_CONDITION_CLASSES];
    rf_map writing;                      // the resources with an open intent, by key
    struct rf_counted_resource *entries; // by resource index
    size_t capacity;
} rf_resource_counts;

// Call it once for each resource, and again whenever that resource may have changed. If the
// resource has just become Ready, returns how long it was not Ready; otherwise RF_NONE.
int64_t rf_resource_counts_update(rf_resource_counts *counts, const rf_resource *resource);
// When the oldest open intent was made, or RF_NEVER. Costs a step for each open intent.
int64_t rf_resource_counts_oldest_intent(const rf_resource_counts *counts);
void rf_resource_counts_free(rf_resource_counts *counts);

#endif
