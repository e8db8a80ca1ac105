// A resource as patches and functions read it. Crossplane writes what a reference or a selector
// resolved to into the spec, and templates look for it there.
#ifndef ENGINE_PIPELINE_RESOLVED_STATUS_H
#define ENGINE_PIPELINE_RESOLVED_STATUS_H

#include "refold/kind.h"
#include "refold/state.h"

// rf_sealed_status, with the recorded value of each reference and selector, such as `vpcId`, and
// with each selector's choice, such as `vpcIdRef`.
const rf_value *rf_resolved_status(rf_arena *arena, const rf_catalog *catalog,
                                   const rf_resource *resource);

#endif
