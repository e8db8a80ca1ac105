// An object's recorded inputs: what refold last wrote to it, which the next diff starts from.
#ifndef ENGINE_RESOLVE_RECORDED_H
#define ENGINE_RESOLVE_RECORDED_H

#include "refold/state.h"

// Recorded for a write-only field whose value in the cloud is in doubt. It equals no input.
#define RF_IN_DOUBT "$unknown"

// A member of an object's recorded inputs: {PATH: GENERATION} for each path that the manifest
// stopped setting in that generation, and that refold didn't reset. An entry stays until a manifest
// sets the path again.
#define RF_UNMANAGED "_unmanaged"

// The inputs as last written, or else as they were at adoption.
const char *rf_recorded_text(const rf_object_state *object);
// The same, parsed and without RF_UNMANAGED.
const rf_value *rf_recorded_inputs(rf_arena *arena, const rf_object_state *object);

#endif
