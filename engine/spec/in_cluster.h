// Reads the manifest of a kind that has `in_cluster` as the spec of an Object.
#ifndef ENGINE_SPEC_IN_CLUSTER_H
#define ENGINE_SPEC_IN_CLUSTER_H

#include "engine/spec/spec.h"

// Corrects a spec that was read as if its manifest were a managed resource's.
void rf_read_as_object(rf_arena *arena, rf_spec *spec);
// The field of kind->references that has this key as its Ref or its Selector, or NULL.
const rf_field *rf_reference_with_key(const rf_kind *kind, const char *key);

#endif
