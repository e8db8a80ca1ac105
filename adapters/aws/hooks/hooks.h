// What AWS's hooks share. Hooks are the C functions for what a kind's call table can't express.
#ifndef ADAPTERS_AWS_HOOKS_HOOKS_H
#define ADAPTERS_AWS_HOOKS_HOOKS_H

#include "adapters/cloud/interpreter/interpreter.h"

// Deletes the object versions, given as [{Key, VersionId}], from the task's bucket.
bool rf_s3_delete_versions(rf_operation *op, const rf_value *versions, bool bypass_governance,
                           bool last);
// The versions and delete markers on a page of ListObjectVersions.
const rf_value *rf_s3_versions(rf_operation *op, const rf_value *page);
// A copy of the value without its zero members, at any depth. `Tags` is left unchanged.
const rf_value *rf_s3_without_zeros(rf_arena *arena, const rf_value *value);

#endif
