// Tells which stated fields of an object someone else has changed. Pure.
//
// Comparing values isn't enough: the apiserver respells quantities, drops zeros and runs webhooks.
// But it takes a field from its manager when anyone else changes or removes it. So a stated field
// is intact if the manager still has it in metadata.managedFields, or else if it has the stated
// value.
#ifndef ADAPTERS_KUBERNETES_DRIFT_H
#define ADAPTERS_KUBERNETES_DRIFT_H

#include "refold/value.h"

enum { RF_MOST_DRIFTED_PATHS = 20 };

// A list of paths. The object's status is ignored.
rf_value *rf_kube_lost_fields(rf_arena *arena, const rf_value *stated, const rf_value *live,
                              const char *manager);

#endif
