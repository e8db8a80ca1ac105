// The encodings of a record's value on the desired topic: plain YAML or JSON, Avro's single-object
// encoding, or Avro in the Confluent wire format.
#ifndef ENGINE_ADMISSION_ENVELOPE_H
#define ENGINE_ADMISSION_ENVELOPE_H

#include "refold/request.h"

// Borrows from the record's value. A member that the value lacks has NULL data.
typedef struct {
    rf_bytes manifest, actor, request_id;
} rf_envelope;

// Returns why the value is refused, or NULL. `schema` is as for rf_decode.
const char *rf_envelope_open(rf_arena *arena, rf_bytes value, const rf_writer_schema *schema,
                             rf_envelope *envelope);

#endif
