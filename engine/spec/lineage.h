// How a composed resource names the claim or composite that it belongs to.
#ifndef ENGINE_SPEC_LINEAGE_H
#define ENGINE_SPEC_LINEAGE_H

#include "refold/kind.h"

// The annotation that says which of a Composition's resources it is.
#define RF_TEMPLATE_NAME "crossplane.io/composition-resource-name"

#define RF_MOST_ANCESTORS 12 // a claim, and more composites than may be nested

// The entry of ownerReferences that controls it, or NULL.
const rf_value *rf_controlling_owner(const rf_value *manifest);
// NULL unless its controller, or its claimRef, is of a kind that an XRD defines.
const char *rf_parent_key(rf_arena *arena, const rf_catalog *catalog, const rf_value *manifest);
// As much of a manifest as names it.
const rf_value *rf_naming_part(rf_arena *arena, const rf_value *manifest);
// The prefix, cut to leave room, and five characters that follow from it and the seed.
const char *rf_generated_name(rf_arena *arena, const char *prefix, const char *seed);

// The graph's topics, and queries' scopes, for a resource's children and for the Compositions of a
// kind, which is given by its id or as a compositeTypeRef.
const char *rf_children_set(rf_arena *arena, const char *parent_key);
const char *rf_compositions_set(rf_arena *arena, const char *kind_id);
const char *rf_type_id(rf_arena *arena, const rf_value *type_ref);

#endif
