// What the hooks for a bucket's encryption and lifecycle rules share.
#ifndef ADAPTERS_AWS_HOOKS_S3_SETTINGS_H
#define ADAPTERS_AWS_HOOKS_S3_SETTINGS_H

#include "adapters/aws/hooks/hooks.h"

// The value without members that are zero, at any depth. Tags are left as they are.
const rf_value *rf_s3_without_zeros(rf_arena *arena, const rf_value *value);

#endif
