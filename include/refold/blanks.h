// Manifests from Crossplane have "" and [] for what isn't set, and many APIs refuse those.
#ifndef REFOLD_BLANKS_H
#define REFOLD_BLANKS_H

#include "refold/value.h"

// A copy of the value without the members that are "" or [], at any depth. 0 and false stay.
const rf_value *rf_without_blanks(rf_arena *arena, const rf_value *value);

#endif
