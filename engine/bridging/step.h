// Takes the step that engine/bridge gives for one object.
#ifndef ENGINE_BRIDGING_STEP_H
#define ENGINE_BRIDGING_STEP_H

#include "engine/bridging/objects.h"

// The object exists, and its kind's view is up to date.
void rf_watched_step(rf_watched *watched);

#endif
