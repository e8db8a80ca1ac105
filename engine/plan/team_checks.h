// Finds what is valid in a Team, but probably not meant, given the rest of the log.
#ifndef ENGINE_PLAN_TEAM_CHECKS_H
#define ENGINE_PLAN_TEAM_CHECKS_H

#include "refold/manifest.h"
#include "refold/state.h"

// A list of warnings about the set's Teams: an approver or a config that doesn't exist, and a
// namespace in which another team needs no approval.
const rf_value *rf_team_warnings(const rf_manifests *set, const rf_state *state);

#endif
