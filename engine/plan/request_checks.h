// Checks that a client makes before it submits a request that would be valid but useless.
#ifndef ENGINE_PLAN_REQUEST_CHECKS_H
#define ENGINE_PLAN_REQUEST_CHECKS_H

#include "refold/manifest.h"
#include "refold/state.h"

// False if nothing is under way that could need this resource's approval. An approval given at such
// a time would stay on record, and could allow a later replacement that nobody has reviewed.
bool rf_may_need_approval(const rf_state *state, const rf_resource *resource);
// A list of warnings: one for each manifest that edits a composed resource directly, since its
// claim or composite would undo the edit.
const rf_value *rf_composed_edit_warnings(const rf_manifests *set, const rf_state *state);

#endif
