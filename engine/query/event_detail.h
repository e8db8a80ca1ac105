// An event in words, in the light of its resource's past. Nothing here is yet safe for a terminal.
#ifndef ENGINE_QUERY_EVENT_DETAIL_H
#define ENGINE_QUERY_EVENT_DETAIL_H

#include "refold/kind.h"
#include "refold/state.h"

// An event just folded, with what the fold has overwritten or never kept.
typedef struct {
    const rf_catalog *catalog;
    int64_t offset;
    const rf_event *event;
    const rf_verdict *verdict;
    const char *manifest, *fields; // as last applied and last read before it; blank if unknown
    const char *token;             // of the write that it belongs to, or NULL
    int64_t took;                  // since the attempt that it answers, or RF_NONE
    int64_t waited;                // since the request that it fulfils, or RF_NONE
    bool drift;
} cli_scene;

// For a request or a read, what it changed: a list of {"field", "from", "to"}. Else NULL.
const rf_value *cli_scene_changes(rf_arena *arena, const cli_scene *scene);
const char *cli_narrate(rf_arena *arena, const cli_scene *scene);
// The lines that go under that one.
const rf_value *cli_narrate_details(rf_arena *arena, const cli_scene *scene);

#endif
