// Reads an Avro record's fields without allocating memory for any length that the data states.
#include "engine/admission/avro.h"

#include "refold/varint.h"

typedef struct {
    rf_bytes rest;
    size_t values; // a null takes no bytes, so the size alone doesn't bound the work
    rf_error *err;
} reader;

static bool read_raw(reader *r, int64_t size, rf_bytes *bytes) {
    if (size < 0 || (uint64_t)size > r->rest.size)
        return rf_fail(r->err, RF_BAD_INPUT, "it is cut short");
    *bytes = (rf_bytes){r->rest.data, (size_t)size};
    r->rest = (rf_bytes){r->rest.data + size, r->rest.size - (size_t)size};
    return true;
}

static bool read_number(reader *r, int64_t *number) {
    rf_varint_status status = rf_varint_read(&r->rest, number);
    return status == RF_VARINT_OK ||
           rf_fail(r->err, RF_BAD_INPUT,
                   status == RF_VARINT_TOO_LONG ? "a number is too long" : "it is cut short");
}

static bool read_sized(reader *r, rf_bytes *bytes) {
    int64_t size = 0;
    return read_number(r, &size) && read_raw(r, size, bytes);
}

static bool read_index(reader *r, const rf_datum_type *type, int64_t *index) {
    return read_number(r, index) &&
           ((uint64_t)*index < type->count ||
            rf_fail(r->err, RF_BAD_INPUT, "a union or an enum is out of range"));
}

static bool read_datum(reader *r, const rf_datum_type *type, int depth, rf_datum *datum);

static bool skip_blocks(reader *r, const rf_datum_type *type, int depth) {
    rf_datum item;
    for (int64_t count = 0; read_number(r, &count);) {
        if (!count)
            return true;
        // A negative count is followed by the block's size.
        if (count < 0 && !read_sized(r, &item.bytes))
            return false;
        for (; count > 0; count--)
            if ((type->kind == RF_DATUM_MAP && !read_sized(r, &item.bytes)) ||
                !read_datum(r, type->parts->type, depth, &item))
                return false;
    }
    return false;
}

static bool skip_fields(reader *r, const rf_datum_type *type, int depth) {
    rf_datum field;
    for (size_t i = 0; i < type->count; i++)
        if (!read_datum(r, type->parts[i].type, depth, &field))
            return false;
    return true;
}

static bool read_datum(reader *r, const rf_datum_type *type, int depth, rf_datum *datum) {
    if (depth > RF_DEEPEST_DATUM || ++r->values > RF_MOST_DATUM_VALUES)
        return rf_fail(r->err, RF_BAD_INPUT, "it has more than %d levels or %d values",
                       RF_DEEPEST_DATUM, RF_MOST_DATUM_VALUES);
    int64_t number = 0;
    rf_bytes skipped;
    *datum = (rf_datum){.kind = type->kind};
    switch (type->kind) {
    case RF_DATUM_NULL:
        return true;
    case RF_DATUM_BOOLEAN:
        return read_raw(r, 1, &skipped);
    case RF_DATUM_INT:
    case RF_DATUM_LONG:
        return read_number(r, &number);
    case RF_DATUM_FLOAT:
        return read_raw(r, 4, &skipped);
    case RF_DATUM_DOUBLE:
        return read_raw(r, 8, &skipped);
    case RF_DATUM_BYTES:
    case RF_DATUM_STRING:
        return read_sized(r, &datum->bytes);
    case RF_DATUM_RECORD:
        return skip_fields(r, type, depth + 1);
    case RF_DATUM_ENUM:
        return read_index(r, type, &number);
    case RF_DATUM_FIXED:
        return read_raw(r, (int64_t)type->count, &skipped);
    case RF_DATUM_ARRAY:
    case RF_DATUM_MAP:
        return skip_blocks(r, type, depth + 1);
    case RF_DATUM_UNION:
        break;
    }
    return read_index(r, type, &number) &&
           read_datum(r, type->parts[number].type, depth + 1, datum);
}

const rf_datum *rf_datum_fields(rf_arena *arena, const rf_datum_type *record, rf_bytes body,
                                rf_error *err) {
    reader r = {.rest = body, .err = err};
    rf_datum *fields = RF_NEW(arena, rf_datum, record->count + 1);
    for (size_t i = 0; i < record->count; i++)
        if (!read_datum(&r, record->parts[i].type, 1, &fields[i]))
            return NULL;
    if (!r.rest.size)
        return fields;
    rf_fail(err, RF_BAD_INPUT, "bytes follow its last field");
    return NULL;
}
