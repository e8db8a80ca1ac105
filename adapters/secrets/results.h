// Keeps a task's secrets out of its result.
#ifndef ADAPTERS_SECRETS_RESULTS_H
#define ADAPTERS_SECRETS_RESULTS_H

#include "refold/secret.h"

// Seals the secrets in the result's fields, and redacts those in its message. `task` is the one
// that the engine gave, still sealed. After a failure the result holds no fields.
RF_MUST_CHECK bool rf_seal_result(rf_arena *arena, rf_keys *keys, const rf_task *task,
                                  rf_result *result, rf_error *err);

#endif
