// What AWS's hooks share. Hooks are the C functions for what a kind's call table can't express.
#ifndef ADAPTERS_AWS_HOOKS_HOOKS_H
#define ADAPTERS_AWS_HOOKS_HOOKS_H

#include "adapters/cloud/interpreter/interpreter.h"

// Whether a manifest names a KMS key by an alias, or by an alias's ARN.
bool rf_kms_is_alias(const char *given);
// Whether `given` is the id of the key that a service shows by its ARN, or is an alias. An alias
// can't be checked without KMS, so it passes for any key. False if either is NULL.
bool rf_kms_may_name(rf_arena *arena, const char *given, const char *arn);

#endif
