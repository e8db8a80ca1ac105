// Regular expressions, in the syntax that XRDs and Compositions use. Pure.
#ifndef REFOLD_PATTERN_H
#define REFOLD_PATTERN_H

#include "refold/value.h"

// The groups of the first match as a list of strings, with the whole match first; or an empty list.
// NULL if the pattern is invalid, or takes too long on this text.
const rf_value *rf_pattern_groups(rf_arena *arena, const char *pattern, const char *text,
                                  rf_error *err);
// The first match at or after the offset `from`, as a part of `text`; match->data is NULL if there
// is none. Fails as rf_pattern_groups does. The text is checked to be UTF-8 only if `from` is 0, so
// start there. *work is about how many of the pattern's items were tried, and is always set.
RF_MUST_CHECK bool rf_pattern_find(const char *pattern, rf_bytes text, size_t from, rf_bytes *match,
                                   size_t *work, rf_error *err);

#endif
