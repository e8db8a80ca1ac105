// Keeps P.status equal to the fold, whatever a crashed or outdated worker left there. A worker
// reads its own partitions of the topic, from the start and then as they grow, and publishes again
// only the statuses that differ.
#ifndef ENGINE_WORKER_STATUS_REPAIR_H
#define ENGINE_WORKER_STATUS_REPAIR_H

#include "engine/worker/common/context.h"

void rf_repairer_init(rf_worker *w);
void rf_repairer_free(rf_worker *w);
void rf_repair_tick(rf_worker *w, int64_t *wake);

// Takes a record that was read from P.status.
void rf_repair_record(rf_worker *w, const rf_record *record);
// Call when the log has acknowledged this worker's own record of the resource.
void rf_repair_note_published(rf_worker *w, const rf_resource *resource, int64_t offset);
// Stops reading a partition. If it is or becomes active, it is read again from the start.
void rf_repair_stop(rf_worker *w, int32_t partition);
// Whether every active partition has been read and compared.
bool rf_repair_idle(const rf_worker *w);

#endif
