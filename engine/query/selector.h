// Kubernetes label selectors: `a=b`, `a==b`, `a!=b`, `a in (b,c)`, `a notin (b,c)`, `a`, `!a`,
// `a>1` and `a<1`, joined by commas.
#ifndef ENGINE_QUERY_SELECTOR_H
#define ENGINE_QUERY_SELECTOR_H

#include "refold/value.h"

typedef struct rf_selector rf_selector;

const rf_selector *rf_selector_parse(rf_arena *arena, const char *text, rf_error *err);
// A NULL selector matches everything.
bool rf_selector_matches(const rf_selector *selector, const rf_value *labels);

#endif
