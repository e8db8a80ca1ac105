// The journal partitions that the consumer group has assigned to this worker.
//
// A partition is *owned* from its assignment, and *active* once the worker has also folded what the
// previous owner wrote. The worker takes steps only for resources in active partitions.
#ifndef ENGINE_WORKER_COMMON_ASSIGNMENT_H
#define ENGINE_WORKER_COMMON_ASSIGNMENT_H

#include "engine/worker/common/context.h"

void rf_assignment_init(rf_worker *w);
void rf_assignment_free(rf_worker *w);

// Takes the group's whole new assignment, which has an entry for each partition.
void rf_assignment_set(rf_worker *w, const bool *owned);
// Makes an owned partition active if the fold has caught up. Returns whether this call did so.
bool rf_assignment_activate(rf_worker *w, int32_t partition);

bool rf_assignment_owns(const rf_worker *w, int32_t partition);
bool rf_assignment_is_active(const rf_worker *w, int32_t partition);
int32_t rf_assignment_count(const rf_worker *w); // of owned partitions
// Whether the worker owns at least one partition, and all that it owns are active.
bool rf_assignment_is_ready(const rf_worker *w);

#endif
