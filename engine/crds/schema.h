// The OpenAPI schemas of CRDs. They give types and descriptions, and leave every other rule to
// admission, which all clients meet. They prune no field and give no default.
#ifndef ENGINE_CRDS_SCHEMA_H
#define ENGINE_CRDS_SCHEMA_H

#include "refold/kind.h"

// The next two give the properties of a manifest, apart from apiVersion, kind and metadata.

// For a kind that comes from a file. `parts` is schemas/crds/parts.yaml.
rf_value *rf_crd_properties(rf_arena *arena, const rf_kind *kind, const rf_value *parts);
// For one item of an XRD's spec.versions. `status` has the XRD's own fields, without their types.
rf_value *rf_crd_xrd_properties(rf_arena *arena, const rf_value *xrd, const rf_value *version,
                                bool claim);

// A schema that keeps unknown fields. The type and the properties may be NULL.
rf_value *rf_crd_open_schema(rf_arena *arena, const char *type, const rf_value *properties);

#endif
