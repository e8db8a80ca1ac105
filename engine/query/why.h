// Picks the events that `refold why` starts from; causes.h leads on from them. Both need a history
// that has every event, with traces.
#ifndef ENGINE_QUERY_WHY_H
#define ENGINE_QUERY_WHY_H

#include "engine/query/history.h"

typedef struct {
    const rf_history_entry *const *items;
    size_t count;
} rf_history_entries;

// The events that explain a resource: what holds it now, what was last done to it, and any later
// request.
rf_history_entries rf_why_resource(rf_arena *arena, const rf_history *history,
                                   const rf_resource *resource);
// The events that an identifier stands for. It may be a token or a User-Agent that has one, a
// request id, a cloud object's id or ARN, a uid, or PARTITION:OFFSET.
rf_history_entries rf_why_identifier(rf_arena *arena, const rf_history *history, const char *word);
// The error line for an identifier that stands for no event.
const char *rf_why_not_found(rf_arena *arena, const rf_history *history, const char *word);
// What came of a cloud write, newest first: its replies, its retries, and the read that settled it.
rf_history_entries rf_write_outcomes(rf_arena *arena, const rf_history *history,
                                     const rf_history_entry *intent);
const char *rf_entry_position(rf_arena *arena, const rf_history_entry *entry); // "PARTITION:OFFSET"
// The resource that this one's hold waits for, if that is unready or in trouble itself; else NULL.
// Following these links may lead round in a circle.
const rf_resource *rf_why_blocker(const rf_state *state, const rf_resource *resource);

#endif
