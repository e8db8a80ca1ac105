// Refuses the moments that are more likely a typo than a moment to roll back to.
#ifndef ENGINE_ROLLBACK_TARGET_H
#define ENGINE_ROLLBACK_TARGET_H

#include "engine/query/moment.h"
#include "engine/rollback/past.h"

// Before the log is read. `text` is the moment as it was typed.
RF_MUST_CHECK bool rf_check_rollback_moment(const rf_moment *moment, const char *text, int64_t now,
                                            rf_error *err);
// The moment must not be from before the log began.
RF_MUST_CHECK bool rf_check_rollback_start(const rf_past *past, rf_error *err);
// A time that is weeks ago must be confirmed, by giving it as a position.
RF_MUST_CHECK bool rf_check_rollback_age(const rf_moment *moment, const rf_past *past, int64_t now,
                                         rf_error *err);

#endif
