// What must hold for any event in any state. For unit tests and fuzz targets alike.
#ifndef TEST_FOLD_RULES_H
#define TEST_FOLD_RULES_H

#include "refold/state.h"

// Folds the event. Returns the text of the rule that the fold broke, the fold's own error, or "".
const char *fold_by_the_rules(rf_state *state, int32_t partition, int64_t offset,
                              const rf_event *event, rf_verdict *verdict);

// A copy of the event in which the fields that refer to the resource's state, if they are zero,
// have the resource's current values.
rf_event up_to_date(const rf_state *state, rf_event event);

#endif
