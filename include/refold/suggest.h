// Spelling suggestions, for "did you mean ...?".
#ifndef REFOLD_SUGGEST_H
#define REFOLD_SUGGEST_H

#include "refold/value.h"

// The candidate (from a list of strings) that `word` is probably a misspelling of, or NULL.
const char *rf_suggest(const char *word, const rf_value *candidates);
// A stricter test: whether the words differ by at most one edit, ignoring case.
bool rf_is_typo(const char *word, const char *meant);

#endif
