// One patch of a Composition: it reads values from one object, transforms them, and writes the
// result into another object.
#ifndef ENGINE_PATCH_PATCH_H
#define ENGINE_PATCH_PATCH_H

#include "engine/patch/templates.h"
#include "engine/patch/transform.h"

// The first path that the patch reads and the source lacks, or NULL.
const char *rf_patch_lacks(rf_arena *arena, const rf_value *patch, const rf_value *source);
// Returns the patched target, or NULL on failure. Check first with rf_patch_lacks that the source
// has every path.
const rf_value *rf_patch(rf_patching *p, const rf_value *patch, const rf_value *source,
                         const rf_value *target);
// As rf_at, except that a null counts as missing, and an object is treated the same as a list that
// has only that object.
const rf_value *rf_patch_read(const rf_value *source, const char *path);
// For a Secret, moves the sealed entries of stringData to data, where a sealed token stands for the
// decoded bytes. Any other manifest is returned as it is.
const rf_value *rf_with_sealed_data(rf_patching *p, const rf_value *manifest);

// For patch.c and patch_target.c only. rf_patch_charge adds a value's size to p->spent, and fails
// past a limit.
RF_MUST_CHECK bool rf_patch_charge(rf_patching *p, const rf_value *value);
const rf_value *rf_patch_write(rf_patching *p, const rf_value *patch, const rf_value *value,
                               const rf_value *target);

#endif
