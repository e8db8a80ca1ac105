// What the replay page says of an event beyond its resource's fields: who caused it, what the
// resource waits for, and whether it needs a person.
#ifndef ENGINE_REPORT_NOTES_H
#define ENGINE_REPORT_NOTES_H

#include "refold/kind.h"
#include "refold/state.h"

// An object that page/model.js describes. Call it right after the fold that gave the verdict.
const rf_value *rf_event_notes(rf_arena *arena, const rf_catalog *catalog, int64_t offset,
                               const rf_event *event, const rf_verdict *verdict);
// The key of the resource that holds this one up, which may not exist. NULL if there is none.
const char *rf_blocker_key(const rf_catalog *catalog, const rf_resource *resource);
// The keys that the manifest's references name, as a list.
const rf_value *rf_referenced_keys(rf_arena *arena, const rf_catalog *catalog,
                                   const rf_resource *resource);

#endif
