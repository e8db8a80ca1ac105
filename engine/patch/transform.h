// The transforms of a patch, with the meaning that function-patch-and-transform gives them. Each
// gives NULL on failure, and no error quotes a secret.
#ifndef ENGINE_PATCH_TRANSFORM_H
#define ENGINE_PATCH_TRANSFORM_H

#include "refold/value.h"

// Starts a plan's stand-in for a value that the cloud has yet to choose. Transforms pass it on.
#define RF_UNKNOWN_VALUE "refold0unknown"

// The patching of one composite. Set the first two and zero the rest.
typedef struct {
    rf_arena *arena;
    rf_error *err;
    size_t spent;   // bounds the bytes that it makes
    bool derives;   // the result goes to admission, which can transform a secret: see derived.h
    bool as_in_0_1; // to find what that release made of the same inputs
    bool corrected; // it has met a case where that release differed from Crossplane
} rf_patching;

// Call it in such a case. False where the result of 0.1 is wanted.
bool rf_takes_correction(rf_patching *p);

const rf_value *rf_transform(rf_patching *p, const rf_value *transform, const rf_value *input);
// The type `string`, given its settings.
const rf_value *rf_transform_string(rf_patching *p, const rf_value *settings,
                                    const rf_value *input);
// The same with the type Format, for a list of values.
const rf_value *rf_transform_format(rf_patching *p, const rf_value *settings,
                                    const rf_value *values);
// Go's %v.
const char *rf_go_text(rf_arena *arena, const rf_value *value);
// Go's Sprintf, for the verbs s, v, q, t, d, x, X, o, f, e and g. `values` is a list.
const rf_value *rf_go_format(rf_arena *arena, const char *format, const rf_value *values,
                             rf_error *err);
// Fills the error, and gives NULL.
const rf_value *rf_no_value(rf_error *err, const char *format, ...) RF_PRINTF(2);

#endif
