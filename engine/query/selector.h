// Kubernetes label selectors: `a=b`, `a==b`, `a!=b`, `a in (b,c)`, `a notin (b,c)`, `a`, `!a`,
// `a>1` and `a<1`, joined by commas.
#ifndef ENGINE_QUERY_SELECTOR_H
#define ENGINE_QUERY_SELECTOR_H

#include "refold/value.h"

typedef struct cli_selector cli_selector;

const cli_selector *cli_selector_parse(rf_arena *arena, const char *text, rf_error *err);
// A NULL selector matches everything.
bool cli_selector_matches(const cli_selector *selector, const rf_value *labels);

#endif
