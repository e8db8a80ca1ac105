// Tells whether a plain Kubernetes object works, by the rules of function-auto-ready. Most such
// objects have no Ready condition.
#ifndef ENGINE_BUILTIN_HEALTH_H
#define ENGINE_BUILTIN_HEALTH_H

#include "refold/value.h"

// `object` is as the API server gives it, with its status. False for NULL, and for a kind that has
// no rule of its own: only its Ready condition can tell.
bool rf_is_healthy(const rf_value *object);

#endif
