// The mappings of a field whose value has another shape in the API: `as`, `switchedBy`, `keyedBy`,
// and `prefix` on a link.
#ifndef ADAPTERS_CLOUD_TABLE_RESHAPE_H
#define ADAPTERS_CLOUD_TABLE_RESHAPE_H

#include "adapters/cloud/table/operation.h"

// Both take a value whose members have the API's names.
const rf_value *rf_reshape_for_api(rf_operation *op, const rf_mapping *mapping,
                                   const rf_value *value);
// Takes NULL, and gives NULL if the field counts as unset.
const rf_value *rf_reshape_from_api(rf_operation *op, const rf_mapping *mapping,
                                    const rf_value *value);

// The path of a Compute Engine object from "projects/" on, given its URL or the end of that path.
// `prefix` is the path of the collection that a bare name is in.
const char *rf_link_path(rf_arena *arena, const char *prefix, const char *link);
// Whether two texts, or maps of texts, list the same things between their commas.
bool rf_same_commas(rf_arena *arena, const rf_value *a, const rf_value *b);

#endif
