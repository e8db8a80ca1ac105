// Encodes events with Avro-C, finds the schema of an encoded event, and converts events to JSON.
#include "refold/codec.h"

#include "engine/event/avro_layout.h"
#include "refold/varint.h"

#include <avro.h>
#include <endian.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Avro's single-object encoding starts with this marker and the schema's little-endian fingerprint.
static const char marker[] = {(char)0xC3, 0x01};
enum { HEADER_SIZE = sizeof marker + sizeof(uint64_t) };

// Avro-C writes events, from a generic value. decode.c reads them.
typedef struct {
    const rf_avro_layout *layout;
    avro_value_t value;
} schema;

struct rf_codec {
    rf_arena arena;
    schema schemas[RF_EVENT_SCHEMAS]; // each layout and value is made when first needed
    avro_writer_t writer;
};

static bool avro_failed(rf_error *err) {
    return rf_fail(err, RF_FATAL, "the Avro library failed: %s", avro_strerror());
}

rf_codec *rf_codec_new(rf_error *err) {
    rf_codec *codec = rf_heap_alloc(sizeof *codec);
    codec->writer = avro_writer_memory(NULL, 0);
    if (codec->writer)
        return codec;
    avro_failed(err);
    rf_codec_free(codec);
    return NULL;
}

void rf_codec_free(rf_codec *codec) {
    if (!codec)
        return;
    for (size_t i = 0; i < RF_EVENT_SCHEMAS; i++)
        if (codec->schemas[i].value.self)
            avro_value_decref(&codec->schemas[i].value);
    if (codec->writer)
        avro_writer_free(codec->writer);
    rf_arena_free(&codec->arena);
    free(codec);
}

static const rf_avro_layout *layout_of(rf_codec *codec, size_t number, rf_error *err) {
    schema *s = &codec->schemas[number];
    if (!s->layout)
        s->layout = rf_avro_layout_for(&codec->arena, number, err);
    return s->layout;
}

static bool make_value(schema *s, rf_error *err) {
    if (s->value.self)
        return true;
    avro_schema_t parsed = NULL;
    if (avro_schema_from_json_length(s->layout->schema.data, s->layout->schema.size, &parsed))
        return avro_failed(err);
    avro_value_iface_t *class = avro_generic_class_from_schema(parsed);
    avro_schema_decref(parsed);
    if (!class)
        return avro_failed(err);
    int failure = avro_generic_value_new(class, &s->value);
    avro_value_iface_decref(class);
    return !failure || avro_failed(err);
}

static const char *text_at(const char *member) {
    const char *text = *(const char *const *)member;
    return text ? text : "";
}

static size_t item_count(const rf_avro_field *array, const char *base) {
    return *(const size_t *)(base + array->count_offset);
}

static const char *item_at(const rf_avro_field *array, const char *base, size_t index) {
    return *(const char *const *)(base + array->offset) + index * array->item_size;
}

// The fill_* functions return what Avro-C does: 0, or an errno.
static int fill_record(const rf_avro_field *record, const char *base, avro_value_t *value);

static int fill_field(const rf_avro_field *field, const char *base, avro_value_t *value) {
    const char *member = base + field->offset;
    switch (field->type) {
    case RF_AVRO_STRING: {
        avro_wrapped_buffer_t lent = {.buf = text_at(member), .size = strlen(text_at(member)) + 1};
        return avro_value_give_string_len(value, &lent);
    }
    case RF_AVRO_LONG:
        return avro_value_set_long(value, *(const int64_t *)member);
    case RF_AVRO_INT:
        return avro_value_set_int(value, *(const int32_t *)member);
    case RF_AVRO_BOOLEAN:
        return avro_value_set_boolean(value, *(const bool *)member);
    case RF_AVRO_ENUM:
        return avro_value_set_enum(value, *(const int *)member);
    case RF_AVRO_RECORD:
        return fill_record(field, member, value);
    case RF_AVRO_ARRAY:
        break;
    }
    int failure = 0;
    for (size_t i = 0; !failure && i < item_count(field, base); i++) {
        avro_value_t item;
        failure = avro_value_append(value, &item, NULL);
        failure = failure ? failure : fill_record(field, item_at(field, base, i), &item);
    }
    return failure;
}

static int fill_record(const rf_avro_field *record, const char *base, avro_value_t *value) {
    int failure = 0;
    for (size_t i = 0; !failure && i < record->field_count; i++) {
        avro_value_t child;
        failure = avro_value_get_by_index(value, i, &child, NULL);
        failure = failure ? failure : fill_field(&record->fields[i], base, &child);
    }
    return failure;
}

bool rf_event_encode(rf_codec *codec, rf_arena *arena, const rf_event *event, rf_bytes *out,
                     rf_error *err) {
    size_t number = rf_schema_number(event);
    schema *s = &codec->schemas[number];
    if (!layout_of(codec, number, err) || !make_value(s, err))
        return false;
    size_t size = 0;
    if (avro_value_reset(&s->value) ||
        fill_record(&s->layout->record, (const char *)event, &s->value) ||
        avro_value_sizeof(&s->value, &size))
        return avro_failed(err);
    char *bytes = rf_alloc(arena, HEADER_SIZE + size);
    uint64_t fingerprint = htole64(s->layout->fingerprint);
    memcpy(bytes, marker, sizeof marker);
    memcpy(bytes + sizeof marker, &fingerprint, sizeof fingerprint);
    avro_writer_memory_set_dest(codec->writer, bytes + HEADER_SIZE, (int64_t)size);
    if (avro_value_write(codec->writer, &s->value))
        return avro_failed(err);
    // Decode the event before returning it, because one unreadable record would stop every reader
    // of the journal for good.
    RF_SCRATCH(scratch);
    if (!rf_avro_decode(s->layout, &scratch, (rf_bytes){bytes + HEADER_SIZE, size}, &(rf_event){0},
                        err))
        return rf_fail(err, RF_BAD_INPUT, "cannot record the %s event: %s",
                       rf_event_name(event->type), err->text);
    *out = (rf_bytes){bytes, HEADER_SIZE + size};
    return true;
}

static bool find_layout(rf_codec *codec, rf_bytes bytes, const rf_avro_layout **layout,
                        rf_error *err) {
    if (bytes.size < HEADER_SIZE || memcmp(bytes.data, marker, sizeof marker) != 0)
        return rf_fail(err, RF_FATAL, "not an event: it lacks Avro's single-object header");
    uint64_t fingerprint = 0;
    memcpy(&fingerprint, bytes.data + sizeof marker, sizeof fingerprint);
    fingerprint = le64toh(fingerprint);
    for (size_t number = 0; number < RF_EVENT_SCHEMAS; number++) {
        *layout = layout_of(codec, number, err);
        if (!*layout || (*layout)->fingerprint == fingerprint)
            return *layout != NULL;
    }
    return rf_fail(err, RF_FATAL,
                   "unknown event schema %016" PRIx64 "; if a newer refold wrote it, upgrade",
                   fingerprint);
}

bool rf_event_decode(rf_codec *codec, rf_arena *arena, rf_bytes bytes, rf_event *event,
                     rf_error *err) {
    const rf_avro_layout *layout = NULL;
    if (!find_layout(codec, bytes, &layout, err) || !layout)
        return false;
    rf_bytes body = {bytes.data + HEADER_SIZE, bytes.size - HEADER_SIZE};
    *event = (rf_event){.type = layout->type, .version = layout->version};
    return rf_avro_decode(layout, arena, body, event, err) ||
           rf_wrap(err, "damaged %s event", rf_event_name(layout->type));
}

int64_t rf_event_time(rf_bytes bytes) {
    if (bytes.size < HEADER_SIZE)
        return INT64_MIN;
    rf_bytes body = {bytes.data + HEADER_SIZE, bytes.size - HEADER_SIZE};
    int64_t time = 0;
    return rf_varint_read(&body, &time) == RF_VARINT_OK ? time : INT64_MIN;
}

static rf_value *record_value(rf_arena *arena, const rf_avro_field *record, const char *base);

static const rf_value *text_value(rf_arena *arena, const rf_avro_field *field, const char *text) {
    if (field->is_json && rf_blank(text))
        return NULL;
    const rf_value *held = field->is_json ? rf_json_read(arena, text) : NULL;
    return held ? held : rf_string(arena, rf_strdup(arena, text));
}

static const rf_value *field_value(rf_arena *arena, const rf_avro_field *field, const char *base) {
    const char *member = base + field->offset;
    switch (field->type) {
    case RF_AVRO_STRING:
        return text_value(arena, field, text_at(member));
    case RF_AVRO_LONG:
        if (field->is_time)
            return rf_string(arena, rf_time_text(arena, *(const int64_t *)member, true));
        return rf_number(arena, (double)*(const int64_t *)member);
    case RF_AVRO_INT:
        return rf_number(arena, *(const int32_t *)member);
    case RF_AVRO_BOOLEAN:
        return rf_bool(*(const bool *)member);
    case RF_AVRO_ENUM:
        return rf_copy(arena, rf_item(field->symbols, *(const unsigned *)member));
    case RF_AVRO_RECORD:
        return record_value(arena, field, member);
    case RF_AVRO_ARRAY:
        break;
    }
    rf_value *list = rf_list(arena);
    for (size_t i = 0; i < item_count(field, base); i++)
        rf_push(arena, list, record_value(arena, field, item_at(field, base, i)));
    return list;
}

static rf_value *record_value(rf_arena *arena, const rf_avro_field *record, const char *base) {
    rf_value *object = rf_object(arena);
    for (size_t i = 0; i < record->field_count; i++)
        rf_set(arena, object, record->fields[i].name, field_value(arena, &record->fields[i], base));
    return object;
}

rf_value *rf_event_value(rf_codec *codec, rf_arena *arena, const rf_event *event) {
    rf_error ignored; // can't fail: the schemas are compiled in, and the tests lay out each
    const rf_avro_layout *layout = layout_of(codec, rf_schema_number(event), &ignored);
    return layout ? record_value(arena, &layout->record, (const char *)event) : rf_object(arena);
}
