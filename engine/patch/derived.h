// Transforms of sealed (encrypted) values. Rendering is pure and has no keys, so it can't transform
// a secret. Instead it writes the transform and its sealed inputs into a token,
// `${sealed:derived:HASH:BASE64}`. Admission, which has the keys, runs the transform and seals the
// result.
#ifndef ENGINE_PATCH_DERIVED_H
#define ENGINE_PATCH_DERIVED_H

#include "refold/secret.h"

#define RF_DERIVED RF_SEALED "derived:"

// The token for a `string` transform with these settings. `inputs` is a list: one value, or all
// those of a Format.
const rf_value *rf_derive(rf_arena *arena, const rf_value *settings, const rf_value *inputs);
// Runs the transform of each derived token in the value, and puts an ordinary sealed token in its
// place. NULL on failure.
const rf_value *rf_seal_derived(rf_arena *arena, rf_keys *keys, const rf_value *value,
                                rf_error *err);

#endif
