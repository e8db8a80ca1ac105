// Turns a live object into an observation. Pure.
#ifndef ADAPTERS_KUBERNETES_OBSERVE_H
#define ADAPTERS_KUBERNETES_OBSERVE_H

#include "refold/event.h"
#include "refold/value.h"

// The fields are `manifest`, which is the live object, and `drift`, the paths at which that differs
// from `stated`. `stated` may be NULL.
rf_observation rf_kube_observe(rf_arena *arena, const rf_value *stated, const rf_value *live);

#endif
