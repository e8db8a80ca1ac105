// Reading producers' Avro requests, and the limits on the size of records.
#include "engine/admission/envelope.h"
#include "engine/worker/status/publish.h"
#include "test/support/journal.h"

#include <string.h>

#define BYTES(literal) ((rf_bytes){literal, sizeof(literal) - 1})

// Opens a record whose first field has this type, and whose second is the manifest "m".
static const char *skipping(rf_arena *arena, const char *type, rf_bytes field) {
    rf_writer_schema schema = {
        .json = rf_format(arena,
                          "{\"type\":\"record\",\"name\":\"R\",\"fields\":[{\"name\":\"x\","
                          "\"type\":%s},{\"name\":\"manifest\",\"type\":\"string\"}]}",
                          type)};
    rf_buf value = {.arena = arena};
    rf_buf_add(&value, "\0\0\0\0\1", 5);
    rf_buf_add(&value, field.data, field.size);
    rf_buf_str(&value, "\2m");
    rf_envelope got;
    const char *why = rf_envelope_open(arena, (rf_bytes){value.data, value.size}, &schema, &got);
    return why ? why : rf_strndup(arena, got.manifest.data, got.manifest.size);
}

TEST(a_block_with_its_size_is_skipped) {
    CHECK_STR(skipping(arena, "{\"type\":\"array\",\"items\":\"int\"}", BYTES("\3\4\2\2\0")), "m");
}

TEST(work_is_bounded_whatever_a_value_claims) {
    CHECK_HAS(skipping(arena, "{\"type\":\"array\",\"items\":\"null\"}",
                       BYTES("\xFE\xFF\xFF\xFF\xFF\xFF\x7F\0")),
              "1000000 values");
    CHECK_HAS(skipping(arena, "\"R\"", BYTES("")), "64 levels");
    CHECK_HAS(skipping(arena, "\"string\"", BYTES("\xFE\xFF\xFF\xFF\x7F")), "cut short");
    CHECK_HAS(skipping(arena, "\"string\"", BYTES("\1")), "cut short");
    CHECK_HAS(skipping(arena, "[\"null\"]", BYTES("\2")), "out of range");
    CHECK_HAS(skipping(arena, "\"Elsewhere\"", BYTES("")), "doesn't define the type \"Elsewhere\"");
}

TEST(a_value_past_the_limit_is_refused_unread) {
    char *text = memset(rf_alloc(arena, RF_LARGEST_REQUEST + 1), ' ', RF_LARGEST_REQUEST + 1);
    rf_envelope got;
    CHECK(!rf_envelope_open(arena, (rf_bytes){text, RF_LARGEST_REQUEST}, NULL, &got));
    CHECK_HAS(rf_envelope_open(arena, (rf_bytes){text, RF_LARGEST_REQUEST + 1}, NULL, &got),
              "the limit is 1048576");
}

TEST(a_status_too_large_for_a_record_loses_only_what_the_cloud_said) {
    JOURNAL(j);
    ACCEPT(j, RF_APPLIED, .applied.manifest = "{}", .request_id = "r1");
    journal_create(&j, "vpc-1");
    rf_resource large = *j.resource;
    rf_object_state object = *large.objects;
    object.observation.fields = rf_format(arena, "{\"a\":\"%*s\"}", RF_LARGEST_RECORD, "");
    large.objects = &object;
    rf_bytes value = rf_status_value(arena, &large);
    const rf_value *status = rf_get(rf_json_read(arena, value.data), "status");
    CHECK(value.size < 2000 && rf_true(rf_get(status, "truncated")));
    CHECK_STR(rf_get_str(status, "requestId"), "r1");
    CHECK(!strstr(rf_status_value(arena, j.resource).data, "truncated"));
}
