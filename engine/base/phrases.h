// Small pieces of text that messages for people share.
#ifndef ENGINE_BASE_PHRASES_H
#define ENGINE_BASE_PHRASES_H

#include "refold/value.h"

#define RF_LONGEST_LINE 2000 // in bytes

// The text as one line that is safe to write to a terminal, as rf_one_line makes it.
const char *rf_safe_line(rf_arena *arena, const char *text);
// "did you mean X?" if one of the candidates is close to the word, and else `otherwise`.
const char *rf_did_you_mean(rf_arena *arena, const char *word, const rf_value *candidates,
                            const char *otherwise);
const char *rf_joined(rf_arena *arena, const rf_value *list, const char *between); // "a, b, c"
const char *rf_counted(rf_arena *arena, size_t count, const char *noun);           // "2 resources"
const char *rf_age_text(rf_arena *arena, int64_t duration);                        // "5m12s", "3d"

#endif
