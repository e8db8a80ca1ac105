// Fetches the Avro schemas of requests from the schema registry, one at a time, and caches them.
#ifndef ENGINE_WORKER_ADMISSION_SCHEMAS_H
#define ENGINE_WORKER_ADMISSION_SCHEMAS_H

#include "engine/worker/common/context.h"

typedef struct {
    uint32_t id;
    const char *team;        // whose record it is; blank for the administrators
    int64_t offset, read_to; // of the record on P.desired, and how far that has been read
} rf_schema_question;

// The writer's schema for a record. It is valid until the next tick. NULL while the registry is
// being asked: try again in a later tick.
const rf_writer_schema *rf_schema_for(rf_worker *w, rf_schema_question question, int64_t *wake);
void rf_schemas_tick(rf_worker *w, int64_t *wake);
void rf_schemas_free(rf_worker *w);

#endif
