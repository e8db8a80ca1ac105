// Counts of the state's resources, kept up to date event by event so that reading them never walks
// the state. Zero-initialise to get an empty one.
#ifndef ENGINE_REPORT_CENSUS_H
#define ENGINE_REPORT_CENSUS_H

#include "refold/status.h"

typedef struct {
    const char *condition;
    bool status;
    const char *reason;
} rf_census_class;

enum { RF_CENSUS_CLASSES = 12 };
// Every resource that exists is in one class of Ready and one of Synced.
extern const rf_census_class rf_census_classes[RF_CENSUS_CLASSES];

typedef struct {
    size_t counts[RF_CENSUS_CLASSES];
    rf_map writing;                  // the resources with an open intent, by key
    struct rf_census_entry *entries; // by resource index
    size_t capacity;
} rf_census;

// Call it once for each resource, and again whenever one may have changed. If the resource has
// just become Ready, gives how long it had not been; otherwise RF_NONE.
int64_t rf_census_update(rf_census *census, const rf_resource *resource);
// When the oldest open intent was made, or RF_NEVER. Costs a step for each open intent.
int64_t rf_census_oldest_intent(const rf_census *census);
void rf_census_free(rf_census *census);

#endif
