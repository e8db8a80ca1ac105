// A namespaced resource reads and writes Secrets only in its own namespace.
#ifndef ENGINE_SPEC_ISOLATION_H
#define ENGINE_SPEC_ISOLATION_H

#include "engine/spec/spec.h"

// If the manifest names a Secret outside its namespace, one line that says where. Else NULL.
// A ProviderConfig never does: as upstream, its secretRef always means its own namespace.
const char *rf_foreign_secret(rf_arena *arena, const rf_kind *kind, const rf_value *manifest);
// Whether a resource may take that value from the resource with this key: a secret one must come
// from its own namespace.
bool rf_may_take(const rf_spec *spec, const char *source_key, const rf_value *value);

#endif
