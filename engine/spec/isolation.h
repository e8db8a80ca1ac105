// A namespaced resource reads and writes Secrets only in its own namespace.
#ifndef ENGINE_SPEC_ISOLATION_H
#define ENGINE_SPEC_ISOLATION_H

#include "engine/spec/spec.h"

// An error message if the manifest names a Secret outside its namespace, or else NULL. A
// ProviderConfig passes: as in Crossplane, its secretRef always means its own namespace.
const char *rf_foreign_secret(rf_arena *arena, const rf_kind *kind, const rf_value *manifest);
// Whether the resource with this spec may take the value from that source. A value that holds a
// secret must come from the resource's own namespace.
bool rf_may_take(const rf_spec *spec, const char *source_key, const rf_value *value);

#endif
