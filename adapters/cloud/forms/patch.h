// The form `patch`: an update sends only the fields that differ, and may name them in a mask.
#ifndef ADAPTERS_CLOUD_FORMS_PATCH_H
#define ADAPTERS_CLOUD_FORMS_PATCH_H

#include "adapters/cloud/table/operation.h"

// The new values of the fields that the task changes. A block that is to be removed is null.
const rf_value *rf_patch_values(const rf_operation *op);
// The members that hold those fields, between commas: "displayName,description".
const char *rf_patch_mask(const rf_operation *op, const rf_value *values);

#endif
