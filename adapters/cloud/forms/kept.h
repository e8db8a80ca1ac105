// The form `delete.keptBy`: a delete that leaves the object in the cloud. From then on the
// resource's reads report the object as absent.
#ifndef ADAPTERS_CLOUD_FORMS_KEPT_H
#define ADAPTERS_CLOUD_FORMS_KEPT_H

#include "adapters/cloud/table/operation.h"
#include "adapters/cloud/table/section.h"

// Gives a list of inputs, true, or {unless: a list of inputs}.
const rf_value *rf_kept_parse(rf_section *step);
bool rf_op_is_kept(const rf_operation *op);
// Ends a delete as done, with the object left. Always true.
bool rf_op_keep(rf_operation *op);

#endif
