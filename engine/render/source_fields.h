// Reads a function's inline source, such as a Go template, KCL or Python, for the fields that it
// puts in a Secret or in connection details.
//
// It knows no one language. It follows names through assignments, and finds where a value ends by
// brackets and indentation.
#ifndef ENGINE_RENDER_SOURCE_FIELDS_H
#define ENGINE_RENDER_SOURCE_FIELDS_H

#include "refold/value.h"

// Reads every string in the inputs of a Composition's remote steps. The result is for the function
// below.
const rf_value *rf_source_fields_of(rf_arena *arena, const rf_value *composition);
// Whether the sources put the field in a secret place, and in no other. `path` has the form
// "/spec/db/password/".
bool rf_source_hides_field(const rf_value *fields, const char *path);

#endif
