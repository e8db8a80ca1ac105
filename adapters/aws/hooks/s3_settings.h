// What the kinds that set one thing on a bucket share.
#ifndef ADAPTERS_AWS_HOOKS_S3_SETTINGS_H
#define ADAPTERS_AWS_HOOKS_S3_SETTINGS_H

#include "adapters/aws/hooks/hooks.h"

// Sets the variable `owner`: expectedBucketOwner, or else the account.
bool rf_s3_expect_owner(rf_operation *op);
// The value without members that are zero, at any depth. Tags are left as they are.
const rf_value *rf_s3_without_zeros(rf_arena *arena, const rf_value *value);

#endif
