// Events and resources in words. No phrase names the resource itself, and none is yet safe for a
// terminal.
#ifndef ENGINE_QUERY_EVENT_TEXT_H
#define ENGINE_QUERY_EVENT_TEXT_H

#include "refold/kind.h"
#include "refold/state.h"

// What an event says. Call it right after the fold that gave the verdict.
const char *cli_tell(rf_arena *arena, const rf_catalog *catalog, int64_t offset,
                     const rf_event *event, const rf_verdict *verdict);
// "created", "configured" or "unchanged", for an accepted `Applied`.
const char *cli_tell_applied(int64_t offset, const rf_verdict *verdict);
const char *cli_tell_intent(rf_arena *arena, const rf_intent *intent);
// What is wrong with it, with the way out; NULL if nothing is.
const char *cli_tell_trouble(const rf_resource *resource);
// Its trouble, or else what is being done for it.
const char *cli_tell_activity(rf_arena *arena, const rf_resource *resource);

#define CLI_COMPOSING "waiting for the resources that it is made of"

#endif
