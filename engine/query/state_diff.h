// Compares resources between two moments, field by field.
#ifndef ENGINE_QUERY_STATE_DIFF_H
#define ENGINE_QUERY_STATE_DIFF_H

#include "engine/query/search.h"

// An object with the JSON text of each resource that exists, by key. It outlives the state.
const rf_value *rf_comparable_resources(rf_arena *arena, const rf_matches *found);
// The differences between two such texts, as a list of {"field", "from", "to"}. NULL stands for a
// resource that doesn't exist.
const rf_value *rf_changed_fields(rf_arena *arena, const char *from, const char *to);
// Of those changes, the ones that tell a person something: edits of the manifest, a new object, a
// condition that has turned, and a settable field that has changed without an edit. The kind may be
// NULL.
const rf_value *rf_telling_fields(rf_arena *arena, const rf_kind *kind, const rf_value *changes);

#endif
