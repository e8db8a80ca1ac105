// Validates an event's bytes and fills in its struct, in one pass over the schema's layout.
#include "engine/event/avro_layout.h"

#include "refold/varint.h"

#include <string.h>

typedef struct {
    const unsigned char *at, *end;
    const char *field, *problem;
    rf_arena *arena;
    const unsigned char *start;
    char *copy; // a copy of the input, in which each string is NUL-terminated in place
} cursor;

static bool refuse(cursor *c, const char *problem) {
    c->problem = problem;
    return false;
}

static inline bool take_long(cursor *c, int64_t *number) {
    rf_bytes rest = {(const char *)c->at, (size_t)(c->end - c->at)};
    rf_varint_status status = rf_varint_read(&rest, number);
    c->at = (const unsigned char *)rest.data;
    return status == RF_VARINT_OK ||
           refuse(c, status == RF_VARINT_TOO_LONG ? "is too large a number" : "is cut short");
}

static inline bool take_between(cursor *c, int64_t least, int64_t most, int64_t *number) {
    return take_long(c, number) &&
           ((*number >= least && *number <= most) || refuse(c, "is out of range"));
}

// Whether every byte is ASCII and not NUL, as nearly all of a journal's text is. It tests eight
// bytes at a time.
static bool is_plain(const unsigned char *text, size_t size) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    uint64_t seen = 0, word = 0;
    for (size_t at = 0; size >= sizeof word && at < size; at += sizeof word) {
        memcpy(&word, text + (at + sizeof word < size ? at : size - sizeof word), sizeof word);
        seen |= word | (word - ones);
    }
    for (size_t at = 0; size < sizeof word && at < size; at++)
        seen |= text[at] | (text[at] - UINT64_C(1));
    return !(seen & ones << 7);
}

static bool take_string(cursor *c, const char **slot) {
    int64_t size = 0;
    if (!take_long(c, &size))
        return false;
    if (size < 0 || size > c->end - c->at)
        return refuse(c, "is cut short");
    const unsigned char *text = c->at;
    c->at += size;
    *slot = c->copy + (text - c->start);
    c->copy[c->at - c->start] = '\0';
    if (is_plain(text, (size_t)size))
        return true;
    if (memchr(text, 0, (size_t)size))
        return refuse(c, "holds a NUL character");
    return rf_is_utf8((rf_bytes){(const char *)text, (size_t)size}) || refuse(c, "is not UTF-8");
}

static bool take_record(cursor *c, const rf_avro_field *record, char *base);

static bool take_item(cursor *c, const rf_avro_field *array, rf_buf *items) {
    rf_buf_add(items, rf_alloc(c->arena, array->item_size), array->item_size);
    return take_record(c, array, items->data + items->size - array->item_size);
}

// Every item takes at least one byte, so even a huge count stops at the end of the input.
static bool take_array(cursor *c, const rf_avro_field *array, char *base) {
    rf_buf items = {.arena = c->arena};
    for (int64_t count = 0, block_size = 0; take_long(c, &count);) {
        if (count == 0) {
            *(const void **)(base + array->offset) = items.data;
            *(size_t *)(base + array->count_offset) = items.size / array->item_size;
            return true;
        }
        if (count < 0 && !take_between(c, 0, c->end - c->at, &block_size))
            return false;
        for (int64_t step = count < 0 ? 1 : -1; count; count += step)
            if (!take_item(c, array, &items))
                return false;
    }
    return false;
}

static bool take_int(cursor *c, int64_t least, int64_t most, int32_t *slot) {
    int64_t number = 0;
    bool taken = take_between(c, least, most, &number);
    *slot = (int32_t)number;
    return taken;
}

static bool take_field(cursor *c, const rf_avro_field *field, char *base) {
    char *member = base + field->offset;
    c->field = field->name;
    switch (field->type) {
    case RF_AVRO_STRING:
        return take_string(c, (const char **)member);
    case RF_AVRO_LONG:
        return take_long(c, (int64_t *)member);
    case RF_AVRO_INT:
        return take_int(c, INT32_MIN, INT32_MAX, (int32_t *)member);
    case RF_AVRO_BOOLEAN:
        if (c->at == c->end)
            return refuse(c, "is cut short");
        *(bool *)member = *c->at;
        return *c->at++ <= 1 || refuse(c, "is out of range");
    case RF_AVRO_ENUM:
        return take_int(c, 0, (int64_t)rf_count(field->symbols) - 1, (int32_t *)member);
    case RF_AVRO_RECORD:
        return take_record(c, field, member);
    case RF_AVRO_ARRAY:
        return take_array(c, field, base);
    }
    return false;
}

static bool take_record(cursor *c, const rf_avro_field *record, char *base) {
    for (size_t i = 0; i < record->field_count; i++)
        if (!take_field(c, &record->fields[i], base))
            return false;
    return true;
}

bool rf_avro_decode(const rf_avro_layout *layout, rf_arena *arena, rf_bytes body, rf_event *event,
                    rf_error *err) {
    const unsigned char *start = (const unsigned char *)body.data;
    cursor c = {.at = start, .end = start + body.size, .arena = arena, .start = start};
    c.copy = memcpy(rf_alloc(arena, body.size + 1), body.data, body.size);
    if (!take_record(&c, &layout->record, (char *)event))
        return rf_fail(err, RF_FATAL, "%s %s", c.field, c.problem);
    return c.at == c.end || rf_fail(err, RF_FATAL, "bytes follow its last field");
}
