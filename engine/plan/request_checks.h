#ifndef ENGINE_PLAN_REQUEST_CHECKS_H
#define ENGINE_PLAN_REQUEST_CHECKS_H

#include "refold/state.h"

// False if nothing is under way that an approval could be for. One that was recorded then would
// stay, and allow some later replacement that nobody has seen.
bool cli_may_need_approval(const rf_state *state, const rf_resource *resource);

#endif
