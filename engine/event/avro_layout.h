// A layout says which member of rf_event holds each field of an event's schema. It is worked out
// once, from the schema's text.
#ifndef ENGINE_EVENT_AVRO_LAYOUT_H
#define ENGINE_EVENT_AVRO_LAYOUT_H

#include "refold/event.h"

typedef enum {
    RF_AVRO_STRING,
    RF_AVRO_LONG,
    RF_AVRO_INT,
    RF_AVRO_BOOLEAN,
    RF_AVRO_ENUM,
    RF_AVRO_RECORD,
    RF_AVRO_ARRAY, // of records
} rf_avro_type;

typedef struct rf_avro_field {
    const char *name;
    rf_avro_type type;
    bool is_time, is_json;
    size_t offset;                  // of the member, in the enclosing struct
    size_t count_offset, item_size; // for an array
    const rf_value *symbols;        // for an enum
    // A record's fields, or those of an array's items.
    const struct rf_avro_field *fields;
    size_t field_count;
} rf_avro_field;

typedef struct {
    rf_event_type type;
    int32_t version; // as in rf_event
    rf_bytes schema;
    uint64_t fingerprint; // CRC-64-AVRO of the parsing canonical form
    rf_avro_field record;
} rf_avro_layout;

// Schemas are numbered: each type's newest has the type's own number, and the older ones follow.
enum { RF_OLDER_SCHEMAS = 9, RF_EVENT_SCHEMAS = RF_EVENT_TYPES + RF_OLDER_SCHEMAS };
size_t rf_schema_number(const rf_event *event);
const rf_avro_layout *rf_avro_layout_for(rf_arena *arena, size_t number, rf_error *err);

// Decodes an event's body into the members that the layout names. Any bytes are safe to pass.
// Avro-C's reader is not used, because it allocates whatever a length asks for, and accepts invalid
// text and enums.
RF_MUST_CHECK bool rf_avro_decode(const rf_avro_layout *layout, rf_arena *arena, rf_bytes body,
                                  rf_event *event, rf_error *err);

#endif
