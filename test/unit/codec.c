// Encoding and decoding events as Avro.
#include "refold/codec.h"
#include "engine/event/avro_layout.h"
#include "refold/map.h"
#include "test/support/check.h"

#include <string.h>

static const char *random_text(rf_arena *arena, uint64_t *seed) {
    static const char *const pieces[] = {"a", "é", "\n", "{\"k\":1}", "𝄞", "0123456789abcdef"};
    rf_buf text = {.arena = arena};
    for (uint64_t n = rf_random(seed) % 12; n; n--)
        rf_buf_str(&text, pieces[rf_random(seed) % RF_COUNT(pieces)]);
    return text.data; // NULL when empty
}

static void randomise(rf_arena *arena, const rf_avro_field *record, char *base, uint64_t *seed) {
    for (const rf_avro_field *f = record->fields; f < record->fields + record->field_count; f++) {
        char *member = base + f->offset;
        int64_t number = (int64_t)rf_random(seed) >> rf_random(seed) % 64;
        if (f->type == RF_AVRO_STRING)
            *(const char **)member = random_text(arena, seed);
        if (f->type == RF_AVRO_LONG)
            *(int64_t *)member = number;
        if (f->type == RF_AVRO_INT)
            *(int32_t *)member = (int32_t)number;
        if (f->type == RF_AVRO_BOOLEAN)
            *(bool *)member = number & 1;
        if (f->type == RF_AVRO_ENUM)
            *(int *)member = (int)(rf_random(seed) % rf_count(f->symbols));
        if (f->type == RF_AVRO_RECORD)
            randomise(arena, f, member, seed);
        if (f->type != RF_AVRO_ARRAY)
            continue;
        size_t count = *(size_t *)(base + f->count_offset) = rf_random(seed) % 20;
        char *items = *(char **)member = rf_alloc(arena, count * f->item_size);
        for (size_t i = 0; i < count; i++)
            randomise(arena, f, items + i * f->item_size, seed);
    }
}

static rf_bytes encoded(rf_codec *codec, rf_arena *arena, const rf_event *event) {
    rf_error err;
    rf_bytes bytes = {0};
    CHECK(rf_event_encode(codec, arena, event, &bytes, &err));
    return bytes;
}

TEST(every_type_survives_a_round_trip_and_no_prefix_decodes) {
    rf_error err;
    rf_codec *codec = rf_codec_new(&err);
    uint64_t seed = 1;
    for (int round = 0; round < 40 * RF_EVENT_TYPES; round++) {
        rf_event event = {.type = (rf_event_type)(round % RF_EVENT_TYPES)}, back;
        const rf_avro_layout *layout = rf_avro_layout_for(arena, event.type, &err);
        CHECK(layout);
        randomise(arena, &layout->record, (char *)&event, &seed);
        rf_bytes bytes = encoded(codec, arena, &event);
        CHECK(rf_event_decode(codec, arena, bytes, &back, &err));
        CHECK_INT(back.type, event.type);
        CHECK(rf_equal(rf_event_value(codec, arena, &back), rf_event_value(codec, arena, &event)));
        CHECK_STR(rf_hex(arena, encoded(codec, arena, &back)), rf_hex(arena, bytes));
        bytes.size = rf_random(&seed) % bytes.size;
        CHECK(!rf_event_decode(codec, arena, bytes, &back, &err));
        CHECK_INT(err.code, RF_FATAL);
    }
    rf_codec_free(codec);
}

// Why a body is refused under the header of this type.
static const char *refusal(rf_arena *arena, rf_event_type type, const char *body, size_t size) {
    rf_error err = {0};
    rf_codec *codec = rf_codec_new(&err);
    rf_event event = {.type = type};
    rf_buf bytes = {.arena = arena};
    rf_buf_add(&bytes, encoded(codec, arena, &event).data, 10);
    rf_buf_add(&bytes, body, size);
    bool decoded = rf_event_decode(codec, arena, (rf_bytes){bytes.data, bytes.size}, &event, &err);
    rf_codec_free(codec);
    return decoded ? "accepted" : rf_strdup(arena, err.text);
}
#define REFUSAL(type, body) refusal(arena, type, body, sizeof(body) - 1)

TEST(refuses_what_avro_c_lets_through) {
    CHECK_STR(REFUSAL(RF_MOVED, "\0\2a\0"), "accepted");
    CHECK_STR(REFUSAL(RF_MOVED, "\0\2a\0\0"), "damaged Moved event: bytes follow its last field");
    CHECK_HAS(REFUSAL(RF_MOVED, "\0\2\377\0"), "actor is not UTF-8");
    CHECK_HAS(REFUSAL(RF_MOVED, "\0\2\0\0"), "actor holds a NUL");
    CHECK_HAS(REFUSAL(RF_MOVED, "\0\22abc\0efghi\0"), "actor holds a NUL");
    CHECK_HAS(REFUSAL(RF_MOVED, "\0\22abc\200efghi\0"), "actor is not UTF-8");
    CHECK_HAS(REFUSAL(RF_MOVED, "\0\200\200\200\200\10"), "actor is cut short");
    CHECK_HAS(REFUSAL(RF_MOVED, "\0\1\0"), "actor is cut short");
    CHECK_HAS(REFUSAL(RF_MOVED, "\377\377\377\377\377\377\377\377\377\2\0\0"), "time is too large");
    CHECK_HAS(REFUSAL(RF_CREATED, "\0\0\200\200\200\200\20\0"), "partitions is out of range");
    CHECK_HAS(REFUSAL(RF_RESPONDED, "\0\0\0\0\0\10"), "outcome is out of range");
    CHECK_HAS(REFUSAL(RF_APPLIED, "\0\0\0\0\0\0\0\0\0\0\0\0\2\0"), "protect is out of range");
    CHECK_HAS(REFUSAL(RF_ADMITTED, "\0\0\0\0\0\0\376\377\377\377\17\0\0\0"), "cut short");
    CHECK_STR(REFUSAL(RF_ADMITTED, "\0\0\0\0\0\0\1\6\0\0\0\0\0"),
              "accepted"); // a block with its size
}

TEST(names_an_unknown_schema) {
    rf_error err;
    rf_event event;
    rf_codec *codec = rf_codec_new(&err);
    CHECK(!rf_event_decode(codec, arena, rf_bytes_of("\303\1abcdefgh"), &event, &err));
    CHECK_HAS(err.text, "unknown event schema 6867666564636261");
    CHECK(!rf_event_decode(codec, arena, (rf_bytes){0}, &event, &err));
    CHECK_HAS(err.text, "not an event");
    rf_codec_free(codec);
}

TEST(never_writes_what_it_cannot_read) {
    rf_error err;
    rf_bytes bytes;
    rf_codec *codec = rf_codec_new(&err);
    CHECK(
        !rf_event_encode(codec, arena, &(rf_event){RF_HELD, .held.message = "\377"}, &bytes, &err));
    CHECK_STR(err.text, "cannot record the Held event: message is not UTF-8");
    rf_codec_free(codec);
}

TEST(shows_fields_under_their_avro_names) {
    rf_error err;
    rf_codec *codec = rf_codec_new(&err);
    rf_event event = {RF_RESPONDED, .time = 1500, .request_id = "r",
                      .responded.fault = RF_FAULT_NOT_YET,
                      .responded.identity = {.locator = "{\"a\":1}"}};
    const rf_value *value = rf_event_value(codec, arena, &event);
    rf_codec_free(codec);
    CHECK_JSON(value, "{'time':'1970-01-01T00:00:01.500Z','resource':'','worker':'','intent':0,"
                      "'attempt':0,'outcome':'done','fault':'not_yet','call':'','code':'',"
                      "'message':'','requestId':'r','identity':{'config':'','account':'',"
                      "'region':'','key':'','id':'','locator':{'a':1}},'birth':''}");
}
