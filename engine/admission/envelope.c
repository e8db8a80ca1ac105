// Unwraps the manifest from a record's value.
#include "engine/admission/envelope.h"

#include "engine/admission/avro.h"
#include "refold/files.h"

#include <endian.h>
#include <inttypes.h>
#include <string.h>

#define OWN_SCHEMA "events/Desired.v1.avsc"

// Avro's single-object marker, then OWN_SCHEMA's fingerprint. A YAML or JSON manifest can't start
// with this marker or with Confluent's zero byte, so the encodings can't be confused.
static const char own_header[] = "\xC3\x01\x1D\xC6\xF2\x5B\x1C\x55\xF0\x39";
enum { MARKER_SIZE = 2, OWN_HEADER_SIZE = sizeof own_header - 1, CONFLUENT_HEADER_SIZE = 5 };

bool rf_request_schema_id(rf_bytes value, uint32_t *id) {
    if (value.size < CONFLUENT_HEADER_SIZE || value.size > RF_LARGEST_REQUEST || value.data[0])
        return false;
    memcpy(id, value.data + 1, sizeof *id);
    *id = be32toh(*id);
    return true;
}

static rf_bytes *member_for(rf_envelope *envelope, const char *field) {
    return rf_eq(field, "manifest")    ? &envelope->manifest
           : rf_eq(field, "actor")     ? &envelope->actor
           : rf_eq(field, "requestId") ? &envelope->request_id
                                       : NULL;
}

// Fields are matched by name and the rest are skipped, as in Avro's schema resolution.
static const char *read_avro(rf_arena *arena, rf_bytes schema, rf_bytes body,
                             rf_envelope *envelope) {
    rf_error err;
    const rf_datum_type *record = rf_datum_schema(arena, schema, &err);
    if (!record)
        return rf_format(arena, "the writer's schema is unusable (%s); use " OWN_SCHEMA, err.text);
    const rf_datum *fields = rf_datum_fields(arena, record, body, &err);
    if (!fields)
        return rf_format(arena, "the Avro value doesn't fit its schema: %s", err.text);
    const char *refusal = NULL;
    for (size_t i = 0; i < record->count; i++) {
        const char *name = record->parts[i].name;
        rf_bytes *member = member_for(envelope, name);
        if (member && (fields[i].bytes.data || fields[i].kind == RF_DATUM_NULL))
            *member = fields[i].bytes;
        else if (member)
            refusal = rf_format(arena, "Avro field %s: expected a string", name);
        else if (rf_eq(name, "op")) // ignoring the field could turn a delete into an apply
            refusal = "Avro field op: only the header op is read; remove the field";
    }
    return refusal || envelope->manifest.data
               ? refusal
               : "Avro field manifest: missing or null; see " OWN_SCHEMA;
}

static rf_bytes after(rf_bytes value, size_t header) {
    return (rf_bytes){value.data + header, value.size - header};
}

const char *rf_envelope_open(rf_arena *arena, rf_bytes value, const rf_writer_schema *schema,
                             rf_envelope *envelope) {
    uint32_t id = 0;
    *envelope = (rf_envelope){0};
    if (value.size > RF_LARGEST_REQUEST)
        return rf_format(arena, "the value has %zu bytes, and the limit is %d; send a smaller one",
                         value.size, RF_LARGEST_REQUEST);
    if (rf_request_schema_id(value, &id)) {
        if (schema && schema->json)
            return read_avro(arena, rf_bytes_of(schema->json), after(value, CONFLUENT_HEADER_SIZE),
                             envelope);
        return rf_format(arena, "the value names schema id %" PRIu32 ", but %s", id,
                         schema ? schema->refusal
                                : "the worker has no --schema-registry; set it, and send again");
    }
    if (value.size < MARKER_SIZE || memcmp(value.data, own_header, MARKER_SIZE) != 0) {
        envelope->manifest = value;
        return NULL;
    }
    if (value.size < OWN_HEADER_SIZE || memcmp(value.data, own_header, OWN_HEADER_SIZE) != 0)
        return "the Avro value has an unknown schema fingerprint; write it with " OWN_SCHEMA;
    return read_avro(arena, rf_file_find(OWN_SCHEMA), after(value, OWN_HEADER_SIZE), envelope);
}
