// Finds CompositionRevisions, and counts the composites that follow them.
#ifndef ENGINE_QUERY_REVISIONS_H
#define ENGINE_QUERY_REVISIONS_H

#include "engine/query/search.h"

// {REVISION NAME: how many composites follow it}, without the revisions that none follows.
const rf_value *rf_revision_followers(rf_arena *arena, const rf_state *state);

// A list of the revisions with the search's names and labels, as manifests with secrets redacted.
// Each has status.composites, the number of composites that follow it. They come in the order of
// the names, or else by Composition and number. `missing` gets an error line for each unknown name.
const rf_value *rf_find_revisions(const rf_search *search, const rf_state *state,
                                  rf_value *missing);

#endif
