// Deep copies, for borrowed data that must outlive the next fold or the callback that lent it.
#ifndef ENGINE_WORKER_COMMON_COPY_H
#define ENGINE_WORKER_COMMON_COPY_H

#include "refold/cloud.h"

rf_identity rf_identity_copy(rf_arena *arena, const rf_identity *from);
rf_observation rf_observation_copy(rf_arena *arena, const rf_observation *from);
// Copies the fields that an event from `decide` may have borrowed from the state.
rf_event rf_decided_event_copy(rf_arena *arena, const rf_event *from);
rf_task rf_task_copy(rf_arena *arena, const rf_task *from);
rf_result rf_result_copy(rf_arena *arena, const rf_result *from);

#endif
