// One patch: takes values from an object, transforms them, and puts the result in another.
#ifndef ENGINE_PATCH_PATCH_H
#define ENGINE_PATCH_PATCH_H

#include "engine/patch/recipe.h"
#include "engine/patch/transform.h"

// The first path that the patch reads and the source lacks, or NULL.
const char *rf_patch_lacks(rf_arena *arena, const rf_value *patch, const rf_value *source);
// The target, patched from a source that lacks nothing. NULL on failure.
const rf_value *rf_patch(rf_patching *p, const rf_value *patch, const rf_value *source,
                         const rf_value *target);
// As rf_at, but a null is no value, and an object is the same as a list of that one object.
const rf_value *rf_patch_read(const rf_value *source, const char *path);
// A Secret with its sealed stringData moved to data, where a token stands for the bytes that it
// opens to. Any other manifest is returned as it is.
const rf_value *rf_with_sealed_data(rf_patching *p, const rf_value *manifest);

// For patch*.c alone.
RF_MUST_CHECK bool rf_afford(rf_patching *p, const rf_value *value);
const rf_value *rf_patch_write(rf_patching *p, const rf_value *patch, const rf_value *value,
                               const rf_value *target);

#endif
