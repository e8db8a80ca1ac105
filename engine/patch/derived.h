// Transforms of sealed values. A rendering has no keys, so it writes what is to be done into a
// token, `${sealed:derived:HASH:BASE64}`. Admission does it, and seals the result.
#ifndef ENGINE_PATCH_DERIVED_H
#define ENGINE_PATCH_DERIVED_H

#include "refold/secret.h"

#define RF_DERIVED RF_SEALED "derived:"

// The token for a `string` transform with these settings. `inputs` is a list: one value, or all
// those of a Format.
const rf_value *rf_derive(rf_arena *arena, const rf_value *settings, const rf_value *inputs);
// The value with each such token replaced by an ordinary one. NULL on failure.
const rf_value *rf_seal_derived(rf_arena *arena, rf_keys *keys, const rf_value *value,
                                rf_error *err);

#endif
