// What `refold wait --for` waits for: `create`, `delete`, `condition=TYPE[=STATUS]` or
// `jsonpath=PATH[=VALUE]`.
#ifndef ENGINE_QUERY_GOAL_H
#define ENGINE_QUERY_GOAL_H

#include "engine/query/jsonpath/jsonpath.h"
#include "refold/kind.h"
#include "refold/state.h"

typedef enum { RF_GOAL_CREATE, RF_GOAL_DELETE, RF_GOAL_CONDITION, RF_GOAL_JSONPATH } rf_goal_type;

typedef struct {
    rf_goal_type type;
    const char *text;      // as it was given
    const char *condition; // in lower case
    const rf_jsonpath *path;
    const char *value; // the condition's status, or the path's value; NULL for any value
} rf_goal;

RF_MUST_CHECK bool rf_goal_parse(rf_arena *arena, const char *text, rf_goal *goal, rf_error *err);
// Fails if the goal is a condition that no resource of this kind can have. The kind may be NULL.
RF_MUST_CHECK bool rf_goal_fits(const rf_goal *goal, const rf_kind *kind, rf_error *err);
// How a resource that exists falls short of the goal, in words. NULL if it meets the goal.
const char *rf_goal_shortfall(rf_arena *arena, const rf_goal *goal, const rf_resource *resource);

#endif
