// The next step of a Plan: a reviewed plan that admission has checked. It gives the approvals that
// the plan lists as each falls due, prunes once the rest is ready, and then deletes itself. Pure.
#ifndef ENGINE_COMPOSE_RUN_PLAN_H
#define ENGINE_COMPOSE_RUN_PLAN_H

#include "engine/decide/decide.h"

typedef rf_step rf_stepper(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                           const rf_local *local);

// The plan must exist, and not be deleting. `next_step` tells how far its resources have come.
rf_step rf_step_of_plan(rf_arena *arena, const rf_view *view, const rf_resource *plan,
                        const rf_local *local, rf_stepper *next_step);

#endif
