// Finds which of a search's resources have changed since they were last shown, for `get --watch`.
#ifndef ENGINE_QUERY_WATCH_H
#define ENGINE_QUERY_WATCH_H

#include "engine/query/search.h"
#include "refold/worker.h"

// Set the first two and zero the rest.
typedef struct {
    const rf_search *search;
    // Any change counts. Otherwise only a change of generation, conditions or external name does.
    bool any_field;
    rf_map shown;   // by key: the hash of what was last shown, or 0
    rf_map touched; // the resources that have had events since then
} rf_watch;

// Notes `shown` as already shown, and returns the hooks that follow the events from now on.
rf_worker_hooks rf_watch_start(rf_watch *watch, const rf_matches *shown);
// The resources that have changed since the last call. One that is deleted, or no longer matches
// the selector, is returned one last time.
rf_matches rf_watch_changes(rf_arena *arena, rf_watch *watch);
void rf_watch_free(rf_watch *watch);

#endif
