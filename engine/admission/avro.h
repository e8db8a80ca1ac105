// Reads untrusted Avro data with an untrusted schema. Avro-C is not used here, because it allocates
// whatever a length prefix asks for and follows nesting to any depth.
#ifndef ENGINE_ADMISSION_AVRO_H
#define ENGINE_ADMISSION_AVRO_H

#include "refold/text.h"

enum { RF_LARGEST_SCHEMA = 64 << 10, RF_DEEPEST_DATUM = 64, RF_MOST_DATUM_VALUES = 1000000 };

typedef enum {
    RF_DATUM_NULL,
    RF_DATUM_BOOLEAN,
    RF_DATUM_INT,
    RF_DATUM_LONG,
    RF_DATUM_FLOAT,
    RF_DATUM_DOUBLE,
    RF_DATUM_BYTES,
    RF_DATUM_STRING,
    RF_DATUM_RECORD, // from here on, a type needs more than its name to describe it
    RF_DATUM_ENUM,
    RF_DATUM_FIXED,
    RF_DATUM_ARRAY,
    RF_DATUM_MAP,
    RF_DATUM_UNION,
} rf_datum_kind;

typedef struct rf_datum_type {
    rf_datum_kind kind;
    size_t count; // of parts, of an enum's symbols, or of a fixed's bytes
    // A record's fields, a union's branches, or the one type of an array's or a map's items.
    struct rf_datum_part {
        const char *name;
        const struct rf_datum_type *type;
    } * parts;
} rf_datum_type;

// A field as it was written, with a union resolved to its branch.
typedef struct {
    rf_datum_kind kind;
    rf_bytes bytes; // of a string or bytes: borrowed, and not checked to be UTF-8
} rf_datum;

// The schema must be a record's.
const rf_datum_type *rf_datum_schema(rf_arena *arena, rf_bytes json, rf_error *err);
// One datum for each of the record's fields. The body must hold exactly one record.
const rf_datum *rf_datum_fields(rf_arena *arena, const rf_datum_type *record, rf_bytes body,
                                rf_error *err);

#endif
