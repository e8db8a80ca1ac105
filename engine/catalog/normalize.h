// The part of the `normalize` section that takes effect when a manifest is validated.
#ifndef ENGINE_CATALOG_NORMALIZE_H
#define ENGINE_CATALOG_NORMALIZE_H

#include "refold/kind.h"

// Refuses a value that its `format` can't normalize, such as a GCP project number, which refold
// can't convert to the project's id. On failure *field is the value's path.
bool rf_check_formats(const rf_kind *kind, const rf_value *for_provider, const char **field,
                      rf_error *err);

#endif
