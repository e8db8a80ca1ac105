// The YAML reader.
#include "refold/yaml.h"
#include "refold/manifest.h"
#include "refold/map.h"
#include "test/support/check.h"

static const rf_value *parsed(rf_arena *arena, const char *text) {
    rf_error err = {0};
    const rf_value *value = rf_yaml_parse(arena, "f", rf_bytes_of(text), &err);
    CHECK_STR(err.text, "");
    return value;
}

static const char *refusal(rf_arena *arena, const char *text) {
    rf_error err = {0};
    CHECK(!rf_yaml_parse(arena, "f", rf_bytes_of(text), &err));
    return rf_strdup(arena, err.text);
}

static const char *repeated(rf_arena *arena, const char *text, int times) {
    rf_buf all = {.arena = arena};
    while (times--)
        rf_buf_str(&all, text);
    return all.data;
}

TEST(types_scalars_as_yaml_1_2) {
    CHECK_JSON(parsed(arena, "- [no, True, ~, 1.5, '1', !!str 2, 2001-01-01, 1.2.3]\n-\n"),
               "[['no',true,null,1.5,'1','2','2001-01-01','1.2.3'],null]");
}

TEST(follows_anchors_and_merge_keys) {
    CHECK_JSON(parsed(arena, "- &a {x: 1, y: 1}\n- &b {y: 2, z: 2}\n- {<<: [*a, *b], x: 3}\n"
                             "- {z: 4, <<: *b}\n- {'<<': *a}\n- *a"),
               "[{'x':1,'y':1},{'y':2,'z':2},{'x':3,'y':1,'z':2},{'y':2,'z':4},"
               "{'<<':{'x':1,'y':1}},{'x':1,'y':1}]");
}

TEST(reads_json_that_is_not_yaml) {
    CHECK_STR(rf_get_str(parsed(arena, "\t{\r\n\t\"a\"\n:\"\\ud83d\\ude00\\/\\\\\"}\t"), "a"),
              "\xF0\x9F\x98\x80/\\");
}

TEST(errors_name_their_lines) {
    static const char *const cases[][2] = {
        {"a: 1\nb: 2\n'a': 3", "f:3: a: duplicate key, on lines 1 and 3"},
        {"{\"a\": 1,\n\"\\u0061\": 2}", "f:2: a: duplicate key, on lines 1 and 2"},
        {"a:\n\tb: 1", "f:2: not valid YAML"},
        {"a:\n  b: 1\n\tc: 1", "line 3 is indented with a tab"},
        {"```yaml\na: 1\n```", "line 1 is a Markdown code fence"},
        {"a:\xC2\xA0x\nb: 1", "line 1 has a no-break space"},
        {"{\n\"a\": 1\n\"b\": 2}", "f:3: not valid JSON: expected a comma or }"},
        {"a: 1\nb: \xFF", "f:2: not text"},
        {"a: \"\\0\"", "NUL"},
        {"{\"a\": \"\\u0000\"}", "NUL"},
        {"a: &x [*x]", "an alias has no anchor"},
        {"a: !Ref b", "unknown YAML tag"},
        {"a: {{ .Values.a }}", "a key must be text"},
        {"<<: 1", "<<: expected a mapping"},
        {"a: 1\n---\nb: 2", "f:3: expected only one document"},
    };
    for (size_t i = 0; i < RF_COUNT(cases); i++)
        CHECK_HAS(refusal(arena, cases[i][0]), cases[i][1]);
}

TEST(finds_a_duplicate_among_many_keys) {
    rf_buf text = {.arena = arena};
    for (int i = 1; i <= 40; i++)
        rf_buf_format(&text, "k%d: 0\n", i);
    for (int i = 1; i <= 40; i++)
        CHECK_HAS(refusal(arena, rf_format(arena, "%sk%d: 1", text.data, i)),
                  rf_format(arena, "on lines %d and 41", i));
}

TEST(refuses_deep_nesting_and_alias_bombs) {
    CHECK_HAS(refusal(arena, repeated(arena, "[", 100000)), "nested more than 64 deep");
    CHECK_HAS(refusal(arena, repeated(arena, "- ", 100000)), "nested more than 64 deep");
    rf_buf wide = {.arena = arena}, deep = {.arena = arena};
    rf_buf_str(&wide, "- &a0 x\n");
    rf_buf_str(&deep, "- &a0 x\n");
    for (int i = 0; i < 80; i++) {
        rf_buf_format(&wide, "- &a%d [*a%d, *a%d, *a%d]\n", i + 1, i, i, i);
        rf_buf_format(&deep, "- &a%d [*a%d]\n", i + 1, i);
    }
    CHECK_HAS(refusal(arena, wide.data), "aliases expand to too much");
    CHECK_HAS(refusal(arena, deep.data), "nested more than 64 deep");
}

TEST(quotes_what_any_yaml_would_retype) {
    CHECK_STR(rf_yaml(arena, json(arena, "{'on':['No','0750','1:30','2001-01-01','10.0.0.0/8',''],"
                                         "'t':'a\\nb\\n','x':[1e30,true,null,{},[]]}")),
              "\"on\":\n- \"No\"\n- \"0750\"\n- \"1:30\"\n- \"2001-01-01\"\n- 10.0.0.0/8\n- \"\"\n"
              "t: |\n  a\n  b\nx:\n- 1.0e+30\n- true\n- null\n- {}\n- []\n");
}

TEST(written_text_reads_back) {
    static const char *const pieces[] = {" ", "\n", "\t", "\r",  "a",    "1",  ":",        "#",
                                         "-", "'",  "\"", "\\",  "null", "<<", "e",        ".",
                                         "[", "*",  "!",  "---", "\033", "é",  "\xC2\x85", "~"};
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        rf_buf text = {.arena = arena};
        for (uint64_t left = rf_random(&seed) % 5; left; left--)
            rf_buf_str(&text, pieces[rf_random(&seed) % RF_COUNT(pieces)]);
        rf_value *object = rf_object(arena);
        rf_set_str(arena, object, rf_buf_text(&text), rf_buf_text(&text));
        CHECK_STR(rf_json(arena, parsed(arena, rf_yaml(arena, object))), rf_json(arena, object));
    }
}
