// Works out what led to an event. It needs a history that has every event, with traces.
#ifndef ENGINE_QUERY_CAUSES_H
#define ENGINE_QUERY_CAUSES_H

#include "engine/query/history.h"

typedef struct {
    const rf_history_entry *entry;
    // If the cause is another resource's event: the field that takes its value from that resource.
    // Else NULL.
    const char *field;
} rf_entry_cause;

typedef struct {
    const rf_entry_cause *items;
    size_t count;
} rf_entry_causes;

// The direct causes only. A user's request has none, and nor has drift.
rf_entry_causes rf_causes_of(rf_arena *arena, const rf_history *history,
                             const rf_history_entry *entry);

// Whether the event is a cloud write, an adoption, the decision to delete an object and make it
// again, or the cancelling of a deletion.
bool rf_entry_is_action(const rf_history_entry *entry);
// Whether the event is a user's request that changed something.
bool rf_entry_is_change_request(const rf_history_entry *entry);
// The newest of the resource's events that passes the test, going back from `entry` itself; or
// NULL.
const rf_history_entry *rf_latest_entry(const rf_history_entry *entry,
                                        bool (*passes)(const rf_history_entry *));

#endif
