// A Composition's resources in one form, whether it lists them itself or in a pipeline.
#ifndef ENGINE_PATCH_RECIPE_H
#define ENGINE_PATCH_RECIPE_H

#include "refold/value.h"

#define RF_PATCHING_GROUP "pt.fn.crossplane.io"

// A list of {name, base, patches, connectionDetails, readinessChecks}, with patch sets written out.
// NULL on failure.
const rf_value *rf_recipe_of(rf_arena *arena, const rf_value *composition, rf_error *err);
// Finds what would make every rendering fail. Rendering takes only a Composition that has passed.
RF_MUST_CHECK bool rf_recipe_check(rf_arena *arena, const rf_value *composition, rf_error *err);

// Of a patch.
bool rf_writes_composite(const rf_value *patch);
const rf_value *rf_patch_sources(rf_arena *arena, const rf_value *patch); // a list of paths
const char *rf_patch_target(const rf_value *patch);

#endif
