// A Composition's transforms, patches and rendering.
#include "engine/patch/patch.h"
#include "engine/patch/transform.h"
#include "test/support/check.h"

// The result as JSON, or the error.
static const char *transformed(rf_arena *arena, const char *transform, const char *input) {
    rf_error err;
    const rf_value *value = rf_transform(&(rf_patching){arena, .err = &err}, json(arena, transform),
                                         json(arena, input));
    return rf_strdup(arena, value ? rf_json(arena, value) : err.text);
}

static const char *formatted(rf_arena *arena, const char *format, const char *values) {
    rf_error err;
    const rf_value *value = rf_go_format(arena, format, json(arena, values), &err);
    return rf_strdup(arena, value ? rf_str(value) : err.text);
}

static const char *as_string(rf_arena *arena, const char *settings, const char *input) {
    return transformed(arena, rf_format(arena, "{'type': 'string', 'string': %s}", settings),
                       input);
}

static const char *converted(rf_arena *arena, const char *how, const char *input) {
    return as_string(arena, rf_format(arena, "{'type': 'Convert', 'convert': '%s'}", how), input);
}

static const char *as_type(rf_arena *arena, const char *type, const char *format,
                           const char *input) {
    return transformed(arena,
                       rf_format(arena,
                                 "{'type': 'convert', 'convert': {'toType': '%s', 'format': '%s'}}",
                                 type, format),
                       input);
}

static const rf_value *patched(rf_arena *arena, const char *more, const char *value,
                               const char *target) {
    rf_error err;
    const rf_value *patch = rf_merge(
        arena, json(arena, "{'fromFieldPath': 'v', 'toFieldPath': 't'}"), json(arena, more));
    return rf_patch(&(rf_patching){arena, .err = &err}, patch,
                    rf_with(arena, NULL, "v", json(arena, value)), json(arena, target));
}

TEST(formats_as_go_does) {
    CHECK_STR(formatted(arena, "%s-%d%%", "['a', 7]"), "a-7%");
    CHECK_STR(formatted(arena, "%[2]s %[1]s %s", "['a', 'b']"), "b a b");
    CHECK_STR(formatted(arena, "%03d|%-4s|%4s|%+d|%04d", "[7, 'é', 'x', 1, -5]"),
              "007|é   |   x|+1|-005");
    CHECK_STR(formatted(arena, "%.2s %.1f %x %q %t", "['ééé', 2.25, 255, 'a', true]"),
              "éé 2.2 ff \"a\" true");
    CHECK_STR(formatted(arena, "%v %v", "[['a', 1], {'k': 'v'}]"), "[a 1] map[k:v]");
    CHECK_HAS(formatted(arena, "%d", "['a']"), "doesn't fit value 1");
    CHECK_HAS(formatted(arena, "%s%s", "['a']"), "more verbs than values");
    CHECK_HAS(formatted(arena, "%99999999999999999999s", "['a']"), "doesn't fit");
    CHECK_HAS(formatted(arena, "%n", "[1]"), "doesn't fit");
    CHECK_HAS(formatted(arena, "50%", "[1]"), "doesn't fit");
}

TEST(converts_strings) {
    CHECK_STR(converted(arena, "ToUpper", "'ab'"), "\"AB\"");
    CHECK_STR(converted(arena, "ToJson", "{'b': 1, 'a': 'x'}"),
              "\"{\\\"a\\\":\\\"x\\\",\\\"b\\\":1}\"");
    CHECK_HAS(converted(arena, "ToJson", "'a&b'"), "a\\\\u0026b");
    CHECK_STR(converted(arena, "ToBase64", "'abc'"), "\"YWJj\"");
    CHECK_STR(converted(arena, "FromBase64", "'YWJj'"), "\"abc\"");
    CHECK_HAS(converted(arena, "FromBase64", "'AP8='"), "not text");
    CHECK_STR(converted(arena, "ToSha1", "'abc'"), "\"a9993e364706816aba3e25717850c26c9cd0d89d\"");
    CHECK_HAS(converted(arena, "ToSha256", "'abc'"), "\"ba7816bf8f01cfea");
    CHECK_HAS(converted(arena, "ToSha512", "'abc'"), "\"ddaf35a193617aba");
    CHECK_STR(converted(arena, "ToAdler32", "'abc'"), "\"38600999\"");
}

TEST(cuts_and_joins_strings) {
    CHECK_STR(as_string(arena, "{'type': 'TrimPrefix', 'trim': 'a'}", "'aab'"), "\"ab\"");
    CHECK_STR(as_string(arena, "{'type': 'TrimSuffix', 'trim': 'abc'}", "'bc'"), "\"bc\"");
    const char *account = "{'type': 'Regexp', 'regexp': {'match': '::(\\\\d+):', 'group': 1}}";
    CHECK_STR(as_string(arena, account, "'arn:aws:iam::42:x'"), "\"42\"");
    CHECK_HAS(as_string(arena, account, "'x'"), "no match");
    CHECK_STR(as_string(arena, "{'type': 'Join', 'join': {'separator': ','}}", "['a', 1]"),
              "\"a,1\"");
    CHECK_STR(as_string(arena, "{'type': 'Replace', 'replace': {'search': '.'}}", "'a.b.c'"),
              "\"abc\"");
    const char *backtracks = "{'type': 'Regexp', 'regexp': {'match': '(a+)+$'}}";
    CHECK_HAS(as_string(arena, backtracks, "'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!'"),
              "no match");
    CHECK_HAS(as_string(arena, backtracks, "'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!a'"),
              "limit exceeded");
}

TEST(maps_matches_and_computes) {
    const char *plain = "{'type': 'match', 'match': {'patterns': [{'literal': 'a', 'result': 1},"
                        "{'type': 'regexp', 'regexp': '^b', 'result': [2]}]}}";
    const char *passing = "{'type': 'match', 'match': {'fallbackTo': 'Input'}}";
    CHECK_STR(transformed(arena, plain, "'a'"), "1");
    CHECK_STR(transformed(arena, plain, "'bc'"), "[2]");
    CHECK_STR(transformed(arena, plain, "'c'"), "null");
    CHECK_STR(transformed(arena, passing, "'c'"), "\"c\"");
    CHECK_STR(transformed(arena, "{'type': 'map', 'map': {'true': 'y'}}", "true"), "\"y\"");
    CHECK_STR(transformed(arena, "{'type': 'math', 'math': {'multiply': 3}}", "4"), "12");
    CHECK_STR(
        transformed(arena, "{'type': 'math', 'math': {'type': 'ClampMin', 'clampMin': 5}}", "4"),
        "5");
    CHECK_STR(
        transformed(arena, "{'type': 'math', 'math': {'type': 'ClampMax', 'clampMax': 5}}", "4"),
        "4");
    CHECK_HAS(transformed(arena, "{'type': 'math', 'math': {'multiply': 3}}", "'4'"),
              "not a number");
}

TEST(converts_types) {
    CHECK_STR(as_type(arena, "int", "none", "'12'"), "12");
    CHECK_STR(as_type(arena, "int64", "none", "2.9"), "2");
    CHECK_HAS(as_type(arena, "int", "none", "'2.9'"), "can't become int");
    CHECK_STR(as_type(arena, "float64", "quantity", "'2Ki'"), "2048");
    CHECK_STR(as_type(arena, "float64", "quantity", "'250m'"), "0.25");
    CHECK_STR(as_type(arena, "bool", "none", "'TRUE'"), "true");
    CHECK_STR(as_type(arena, "string", "none", "12"), "\"12\"");
    CHECK_STR(as_type(arena, "array", "json", "'[1]'"), "[1]");
    CHECK_HAS(as_type(arena, "object", "json", "'[1]'"), "can't become object");
}

TEST(a_secret_stays_whole_or_is_refused) {
    CHECK_STR(as_string(arena, "{'fmt': 'u:%s@h'}", "'${sealed:k:h:QQ==}'"),
              "\"u:${sealed:k:h:QQ==}@h\"");
    CHECK_HAS(as_string(arena, "{'fmt': '%.9s'}", "'${sealed:k:h:QQ==}'"), "doesn't fit");
    CHECK_HAS(converted(arena, "ToBase64", "'${sealed:k:h:QQ==}'"), "is a secret");
}

TEST(merges_by_policy) {
    static const char *const cases[][2] = {
        {"{}", "{'a': 2, 'l': [1, 2]}"},
        {"{'toFieldPath': 'MergeObjects'}", "{'a': 1, 'b': 1, 'l': [1]}"},
        {"{'toFieldPath': 'MergeObjectsAppendArrays'}", "{'a': 1, 'b': 1, 'l': [1, 1, 2]}"},
        {"{'toFieldPath': 'ForceMergeObjects'}", "{'a': 2, 'b': 1, 'l': [1, 2]}"},
        {"{'mergeOptions': {'keepMapValues': true}}", "{'a': 1, 'b': 1, 'l': [1]}"},
    };
    for (size_t i = 0; i < RF_COUNT(cases); i++)
        CHECK_JSON(rf_get(patched(arena, rf_format(arena, "{'policy': %s}", cases[i][0]),
                                  "{'a': 2, 'l': [1, 2]}", "{'t': {'a': 1, 'b': 1, 'l': [1]}}"),
                          "t"),
                   cases[i][1]);
    CHECK_JSON(
        patched(arena, "{'policy': {'mergeOptions': {'appendSlice': true}}}", "[3]", "{'t': [1]}"),
        "{'t': [1, 3]}");
}

TEST(a_merge_keeps_a_scalar_that_is_set) {
    const char *keeps = "{'policy': {'toFieldPath': 'MergeObjects'}}";
    CHECK_JSON(patched(arena, keeps, "2", "{'t': 1}"), "{'t': 1}");
    CHECK_JSON(patched(arena, keeps, "'b'", "{'t': ''}"), "{'t': 'b'}");
    CHECK_JSON(patched(arena, "{'policy': {'toFieldPath': 'ForceMergeObjects'}}", "2", "{'t': 1}"),
               "{'t': 2}");
}

TEST(a_wildcard_patches_only_what_is_there) {
    const char *each = "{'toFieldPath': 't[*].x'}";
    CHECK_JSON(patched(arena, each, "1", "{'t': [{'x': 0}, {'y': 2}]}"),
               "{'t': [{'x': 1}, {'y': 2}]}");
    CHECK_JSON(patched(arena, each, "1", "{'t': {'a.b': {'x': 0}}}"), "{'t': {'a.b': {'x': 1}}}");
    CHECK_JSON(patched(arena, "{'toFieldPath': 't[*][*]'}", "1", "{'t': [[0, 0], []]}"),
               "{'t': [[1, 1], []]}");
    CHECK(!patched(arena, each, "1", "{'t': [{'y': 2}]}"));
    CHECK(!patched(arena, each, "1", "{}"));
}

TEST(a_path_never_overwrites_another_shape) {
    CHECK(!patched(arena, "{'toFieldPath': 't.x'}", "1", "{'t': [{'y': 2}]}"));
    CHECK(!patched(arena, "{'toFieldPath': 't[0].x'}", "1", "{'t': {'y': 2}}"));
    CHECK_JSON(patched(arena, "{'toFieldPath': 't[1].x'}", "1", "{}"), "{'t': [null, {'x': 1}]}");
}

TEST(text_and_numbers_are_as_in_go) {
    CHECK_STR(converted(arena, "ToUpper", "'café ßÿ𐐨'"), "\"CAFÉ ßŸ𐐀\"");
    CHECK_STR(converted(arena, "ToLower", "'ÉΩ'"), "\"éω\"");
    CHECK_STR(converted(arena, "ToBase64", "['a', 'b']"), "\"W2EgYl0=\"");
    CHECK_STR(as_string(arena, "{'type': 'TrimPrefix', 'trim': 'map'}", "{'k': 1}"), "\"[k:1]\"");
    CHECK_STR(as_type(arena, "int64", "none", "'9007199254740993'"), "\"9007199254740993\"");
    CHECK_HAS(as_type(arena, "int64", "none", "'9223372036854775808'"), "can't become");
    CHECK_STR(formatted(arena, "%d", "['9007199254740993']"), "9007199254740993");
    CHECK_STR(as_type(arena, "string", "none", "0.000015"), "\"0.000015\"");
    CHECK_STR(
        transformed(arena, "{'type': 'math', 'math': {'type': 'ClampMax', 'clampMax': 5}}", "5.5"),
        "5.5");
}

TEST(a_path_takes_either_shape_of_an_object) {
    CHECK_JSON(rf_patch_read(json(arena, "{'a': {'b': 1}}"), "a[0].b"), "1");
    CHECK_JSON(rf_patch_read(json(arena, "{'a': [{'b': 1}]}"), "a.b"), "1");
    CHECK(!rf_patch_read(json(arena, "{'a': [null]}"), "a[0]"));
}

TEST(a_value_that_doubles_is_stopped) {
    rf_value *transforms = rf_list(arena);
    for (int i = 0; i < 60; i++)
        rf_push(arena, transforms,
                json(arena, "{'type': 'string', 'string': {'fmt': '%[1]s%[1]s'}}"));
    CHECK(!patched(arena, rf_json(arena, rf_with(arena, NULL, "transforms", transforms)), "'x'",
                   "{}"));
}
