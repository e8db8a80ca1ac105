// What was added outside refold to a managed object, such as a rule in a security group. A kind
// names the kinds to look for in `discover.additions`. Nothing here writes or appends.
#ifndef ENGINE_DISCOVERING_ADDITIONS_H
#define ENGINE_DISCOVERING_ADDITIONS_H

#include "engine/runtime/runtime.h"

// All of it lives in the arena, and borrows nothing from the state.
typedef struct {
    const rf_value *parents;  // {KEY: the id of the object that was checked}
    const rf_value *found;    // {KEY: [words, ...]}
    const rf_value *failures; // a list of lines
} rf_additions;

// Reads the cloud for the resources with these keys, and for those below the composites among
// them. Makes no call if none of their kinds has additions.
rf_additions rf_find_additions(rf_arena *arena, const rf_state *state, const rf_value *keys,
                               const rf_runtime_options *options);
// `planned` is the state after a dry run that adopted something, and `before` is from before that
// run. Drops the additions that were adopted, and adds those of the adopted parents.
rf_additions rf_additions_after_adoption(rf_arena *arena, const rf_state *planned,
                                         const rf_value *keys, const rf_runtime_options *options,
                                         rf_additions before);
// A plan's report, with the member `additions` and a note for each failure.
const rf_value *rf_with_additions(rf_arena *arena, const rf_value *report, const rf_state *state,
                                  const rf_catalog *catalog, rf_additions additions);

#endif
