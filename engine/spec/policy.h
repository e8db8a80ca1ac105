// The annotations and policies that are in force for a resource: its own, and those of the claim
// and the composites above it, which count from the moment that they are admitted.
#ifndef ENGINE_SPEC_POLICY_H
#define ENGINE_SPEC_POLICY_H

#include "engine/spec/spec.h"
#include "refold/state.h"

// Adds to the spec what the resource's ancestors impose: protection, a pause, Orphan, and the
// annotations that allow replacement and deletion.
void rf_inherit_policies(rf_arena *arena, const rf_state *state, const rf_catalog *catalog,
                         rf_spec *spec);
// The spec of the resource's newest manifest, with its inherited policies. The resource's kind must
// be in the catalogue.
rf_spec rf_spec_in_force(rf_arena *arena, const rf_state *state, const rf_catalog *catalog,
                         const rf_resource *resource);

#endif
