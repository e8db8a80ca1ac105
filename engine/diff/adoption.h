// What an adoption leaves unwritten.
#ifndef ENGINE_DIFF_ADOPTION_H
#define ENGINE_DIFF_ADOPTION_H

#include "refold/kind.h"
#include "refold/state.h"

// Whether the object was made by someone else than this log.
bool rf_is_adoption(rf_origin origin);
// For an `Adopted` of a resource with this manifest: a line on the fields that no read shows, and
// how to have them written. NULL if there are none.
const char *rf_tell_unwritten(rf_arena *arena, const rf_kind *kind, const char *manifest,
                              const rf_event *adopted);

#endif
