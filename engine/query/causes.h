// What led to an event, worked out from a story that has every event and its trace.
#ifndef ENGINE_QUERY_CAUSES_H
#define ENGINE_QUERY_CAUSES_H

#include "engine/query/history.h"

typedef struct {
    const cli_entry *entry;
    const char *field; // that takes a value from the entry's resource, or NULL
} cli_cause;

typedef struct {
    const cli_cause *items;
    size_t count;
} cli_causes;

// The direct causes. A user's request and drift have none.
cli_causes cli_causes_of(rf_arena *arena, const cli_story *story, const cli_entry *entry);

// A write, an adoption, or the decision to delete and make again or to call a deletion off.
bool cli_is_action(const cli_entry *entry);
// A request that changed something.
bool cli_is_demand(const cli_entry *entry);
// The first that passes, from `entry` backwards; or NULL.
const cli_entry *cli_latest(const cli_entry *entry, bool (*passes)(const cli_entry *));

#endif
