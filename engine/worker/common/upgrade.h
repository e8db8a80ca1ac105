// Raises the format of a journal that an earlier release began, by appending a new `Created` event
// to each partition. Workers of the earlier release stop when they read that event, so they never
// reach the newer events, which they couldn't decode.
#ifndef ENGINE_WORKER_COMMON_UPGRADE_H
#define ENGINE_WORKER_COMMON_UPGRADE_H

#include "engine/worker/common/context.h"

void rf_upgrade_init(rf_worker *w);
void rf_upgrade_free(rf_worker *w);

// While this is true, the worker may append no other event, and calls rf_upgrade_tick instead.
bool rf_upgrade_is_needed(const rf_worker *w);
void rf_upgrade_tick(rf_worker *w, int64_t *wake);

#endif
