// Kubernetes label selectors: `a=b`, `a==b`, `a!=b`, `a in (b,c)`, `a notin (b,c)`, `a`, `!a`,
// `a>1` and `a<1`, joined by commas.
#ifndef ENGINE_QUERY_SELECTOR_H
#define ENGINE_QUERY_SELECTOR_H

#include "refold/value.h"

typedef struct rf_selector rf_selector;

const rf_selector *rf_selector_parse(rf_arena *arena, const char *text, rf_error *err);
// A NULL selector matches everything.
bool rf_selector_matches(const rf_selector *selector, const rf_value *labels);

// Whether the selector is safe to delete by. A term such as `env!=prd` or `!kep` holds for nearly
// everything if it is mistyped. So some term must ask for a label, and each negative term must rule
// out one of `all_labels`, a list of the labels of every resource.
RF_MUST_CHECK bool rf_selector_check_narrow(const rf_selector *selector, const rf_value *all_labels,
                                            rf_error *err);

#endif
