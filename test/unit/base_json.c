// Printing and parsing JSON.
#include "refold/map.h"
#include "test/support/check.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *canonical(rf_arena *arena, const char *text) {
    return rf_json(arena, rf_json_read(arena, text));
}

static const char *refusal(rf_arena *arena, rf_bytes text) {
    rf_error err = {0};
    CHECK(!rf_json_parse(arena, text, &err));
    CHECK_INT(err.code, RF_BAD_INPUT);
    return rf_strdup(arena, err.text);
}

TEST(prints_canonically) {
    CHECK_STR(canonical(arena, " {\"b\": [1, true, null], \"a\": {}, \"B\": []}\r\n"),
              "{\"B\":[],\"a\":{},\"b\":[1,true,null]}");
    CHECK_STR(rf_json(arena, NULL), "");
    CHECK_STR(rf_text_of(arena, json(arena, "'a'")), "a");
    CHECK_STR(rf_text_of(arena, json(arena, "['a']")), "[\"a\"]");
}

TEST(prints_for_people) {
    CHECK_STR(rf_json_pretty(arena, json(arena, "{'a':[1,{}],'b':[]}")),
              "{\n    \"a\": [\n        1,\n        {}\n    ],\n    \"b\": []\n}");
}

TEST(escapes_only_what_it_must) {
    CHECK_STR(canonical(arena, "\"\\\"\\\\\\/\\n\\r\\t\\b\\u001f\\u00e9\\ud83d\\ude00\""),
              "\"\\\"\\\\/\\n\\r\\t\\u0008\\u001fé😀\"");
    CHECK_STR(rf_str(rf_json_read(arena, "\"\\\\u0000 \\\\users\"")), "\\u0000 \\users");
}

TEST(numbers_have_one_spelling) {
    CHECK_STR(canonical(arena, "[1.0,-0,1e3,1e15,9007199254740991,0.1,1e300,0.30000000000000004]"),
              "[1,0,1000,1000000000000000,9007199254740991,0.1,1e+300,0.30000000000000004]");
    CHECK_STR(rf_json(arena, rf_number(arena, INFINITY)), "null");
}

TEST(every_finite_number_survives_printing) {
    uint64_t seed = 1;
    for (int i = 0; i < 5000; i++) {
        uint64_t bits = rf_random(&seed);
        double number = 0;
        memcpy(&number, &bits, sizeof number);
        const rf_value *value = rf_number(arena, number);
        CHECK(!isfinite(number) || rf_equal(rf_json_read(arena, rf_json(arena, value)), value));
    }
}

TEST(refusals_name_their_cause) {
    static const char *const cases[][2] = {
        {"", "not empty"},          {"\"\xff\"", "UTF-8"},
        {"\"a\\u0000b\"", "NUL"},   {"{\"a\":1,\"b\":2,\"a\":3}", "\"a\" appears twice"},
        {"{} x", "at character 4"}, {"[1,]", "not valid JSON"},
        {" ", "not valid JSON"},    {"\"\\ud800\"", "not valid JSON"},
        {"1e999", "too large"},
    };
    for (size_t i = 0; i < RF_COUNT(cases); i++)
        CHECK_HAS(refusal(arena, rf_bytes_of(cases[i][0])), cases[i][1]);
    CHECK_HAS(refusal(arena, (rf_bytes){"1\0", 2}), "NUL");
}

TEST(a_bad_escape_does_not_cut_a_string_short) {
    CHECK_HAS(refusal(arena, rf_bytes_of("\"C:\\users\\me\"")), "not valid JSON at character 4");
    CHECK_HAS(refusal(arena, rf_bytes_of("[\"a\\u00zzb\"]")), "not valid JSON at character 4");
}

static rf_bytes nested(rf_arena *arena, size_t depth) {
    char *text = rf_alloc(arena, 2 * depth);
    memset(text, '[', depth);
    memset(text + depth, ']', depth);
    return (rf_bytes){text, 2 * depth};
}

TEST(limits_nesting) {
    rf_error err;
    CHECK(rf_json_parse(arena, nested(arena, RF_JSON_DEPTH), &err));
    CHECK_HAS(refusal(arena, nested(arena, RF_JSON_DEPTH + 1)), "more than 100 deep");
    refusal(arena, nested(arena, 1000000));
}

// The sanitizer can't see inside cJSON, so each prefix is put just before an unreadable page.
TEST(never_reads_past_the_text) {
    const char *text = "{\"a\":[1.5,true,\"\\u00e9\"],\"b\":{\"c\":null, \"d\":1}}";
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0);
    for (size_t size = 1; size < strlen(text); size++)
        refusal(arena, (rf_bytes){memcpy(pages + page - size, text, size), size});
    munmap(pages, 2 * page);
}
