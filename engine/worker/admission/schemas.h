// Fetches the Avro schemas of requests from the schema registry, one at a time, and caches them.
#ifndef ENGINE_WORKER_ADMISSION_SCHEMAS_H
#define ENGINE_WORKER_ADMISSION_SCHEMAS_H

#include "engine/worker/common/context.h"

// The writer's schema for the record at `offset` of P.desired, which has been read up to `read_to`.
// It is valid until the next tick. NULL while the registry is being asked: try again in a later
// tick.
const rf_writer_schema *rf_schema_for(rf_worker *w, uint32_t id, int64_t offset, int64_t read_to,
                                      int64_t *wake);
void rf_schemas_tick(rf_worker *w, int64_t *wake);
void rf_schemas_free(rf_worker *w);

#endif
