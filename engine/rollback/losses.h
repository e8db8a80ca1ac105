// What a rollback can't bring back, as far as the log shows. For this folder's files only.
#ifndef ENGINE_ROLLBACK_LOSSES_H
#define ENGINE_ROLLBACK_LOSSES_H

#include "engine/rollback/rollback.h"

// Adds an entry to `losses` or to `kept`.
void rf_rollback_remark(const rf_rollback *rollback, const rf_state *state, rf_value *list,
                        const char *key, const char *message);
// `covered` has the keys of the users' resources that are rolled back. What those are composed of
// is checked too.
void rf_find_losses(const rf_rollback *rollback, const rf_state *state, const rf_map *covered);

#endif
