// The patterns in kinds' files: regular expressions that must match a whole text.
#ifndef REFOLD_WHOLE_MATCH_H
#define REFOLD_WHOLE_MATCH_H

#include "refold/value.h"

// Whether the pattern compiles, and has every group that `replacement` names. That may be NULL.
bool rf_match_valid(const char *pattern, const char *replacement);
// The whole text and then each group's, with "" for a group that took no part. NULL if the text is
// NULL, doesn't match, or is past the limits of rf_pattern_groups.
const rf_value *rf_whole_match(rf_arena *arena, const char *pattern, const char *text);
// The last group of the first pattern in a list that matches the text, or NULL.
const char *rf_match_part(rf_arena *arena, const rf_value *patterns, const char *text);
// The replacement, with the groups in place of \0 to \9.
const char *rf_match_fill(rf_arena *arena, const char *replacement, const rf_value *groups);

#endif
