// Publishes on P.status the status of each resource that changes in this worker's partitions.
#ifndef ENGINE_WORKER_STATUS_PUBLISH_H
#define ENGINE_WORKER_STATUS_PUBLISH_H

#include "engine/worker/common/context.h"

void rf_publisher_init(rf_worker *w);
void rf_publisher_free(rf_worker *w);
// Also runs the repair of P.status, if the worker has that option.
void rf_publish_tick(rf_worker *w, int64_t *wake);

// Call after each event has been folded.
void rf_publish_event(rf_worker *w, int32_t partition, const rf_verdict *verdict);
// Queues the resource's status, if its partition is active.
void rf_publish_soon(rf_worker *w, const rf_resource *resource);
bool rf_publish_has_backlog(const rf_worker *w);
// Whether a status of the resource is queued, or appended and not yet acknowledged.
bool rf_publish_is_pending(const rf_worker *w, const rf_resource *resource);

// The value of the resource's record, which always fits. NULL data is a deleted resource's
// tombstone.
rf_bytes rf_status_value(rf_arena *arena, const rf_resource *resource);

#endif
