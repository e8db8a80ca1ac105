// The warning for an adopted object's write-only fields, which refold can neither check nor set.
#ifndef ENGINE_DIFF_ADOPTION_H
#define ENGINE_DIFF_ADOPTION_H

#include "refold/kind.h"
#include "refold/state.h"

// Whether an object of this origin was created by someone other than this log.
bool rf_is_adoption(rf_origin origin);
// For an `Adopted` event of a resource with this manifest: a message that names the fields that no
// read shows, and says how to have them written. NULL if there are none.
const char *rf_unwritten_warning(rf_arena *arena, const rf_kind *kind, const char *manifest,
                                 const rf_event *adopted);

#endif
