// Keeps a task's secrets out of its result.
#ifndef ADAPTERS_SECRETS_RESULTS_H
#define ADAPTERS_SECRETS_RESULTS_H

#include "refold/secret.h"

// Text that only looks like a token, because someone has put it in a tag or the like, must not be
// opened when it flows on: it may be a copy of another's secret from the journal. So its `$`
// becomes `?`. The copy borrows from the result.
rf_result rf_without_false_tokens(rf_arena *arena, const rf_result *result);
// Seals the secrets in the result's fields, and redacts those in its message. `task` is the one
// that the engine gave, still sealed. After a failure the result holds no fields.
RF_MUST_CHECK bool rf_seal_result(rf_arena *arena, rf_keys *keys, const rf_task *task,
                                  rf_result *result, rf_error *err);

#endif
