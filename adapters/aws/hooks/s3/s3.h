// What S3's hooks share.
#ifndef ADAPTERS_AWS_HOOKS_S3_S3_H
#define ADAPTERS_AWS_HOOKS_S3_S3_H

#include "adapters/aws/hooks/hooks.h"

// Deletes the object versions, given as [{Key, VersionId}], from the task's bucket.
bool rf_s3_delete_versions(rf_operation *op, const rf_value *versions, bool bypass_governance,
                           bool last);
// The versions and delete markers on a page of ListObjectVersions.
const rf_value *rf_s3_versions(rf_operation *op, const rf_value *page);
// A copy of the value without its zero members, at any depth. `Tags` is left unchanged.
const rf_value *rf_s3_without_zeros(rf_arena *arena, const rf_value *value);

#endif
