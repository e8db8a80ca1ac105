// What the hooks that change a function's policy share.
#ifndef ADAPTERS_AWS_HOOKS_LAMBDA_PERMISSION_H
#define ADAPTERS_AWS_HOOKS_LAMBDA_PERMISSION_H

#include "adapters/aws/hooks/hooks.h"

// Lambda can lose one of two changes that reach a function's policy together, so they take turns.
bool rf_lambda_take_turn(rf_operation *op);
// Makes a read about `functionName` and, if there is one, `qualifier`.
const rf_reply *rf_lambda_try(rf_operation *op, const char *call);
// The statements of that policy. Leaves *statements NULL if there is no policy.
bool rf_lambda_statements(rf_operation *op, const rf_value **statements);

#endif
