// Reading and writing values by field path.
#include "test/support/check.h"

TEST(reads_paths) {
    const rf_value *root = json(arena, "{'a':{'b':[{'c':1},[2]]},'labels':{'x.io/y':3,'0':4}}");
    CHECK_JSON(rf_at(root, "a.b[0].c"), "1");
    CHECK_JSON(rf_at(root, "a.b[1][0]"), "2");
    CHECK_JSON(rf_at(root, "labels[x.io/y]"), "3");
    CHECK_JSON(rf_at(root, "labels['x.io/y']"), "3");
    CHECK_JSON(rf_at(root, "labels[\"x.io/y\"]"), "3");
    CHECK_JSON(rf_at(root, "labels[0]"), "4");
    const char *absent[] = {"z",        "a.b[2]",     "a.b.c",
                            "a.b['0']", "a.b[0].c.d", "a.b[18446744073709551616]"};
    for (size_t i = 0; i < RF_COUNT(absent); i++)
        CHECK(rf_path_valid(absent[i]) && !rf_at(root, absent[i]));
}

TEST(refuses_malformed_paths) {
    const rf_value *root = json(arena, "{'a':{'b':1}}");
    const char *bad[] = {".", ".a", "a.", "a..b", "a[", "a[b", "a[]", "a]", "a[b]c", "a[b]."};
    for (size_t i = 0; i < RF_COUNT(bad); i++) {
        CHECK(!rf_path_valid(bad[i]));
        CHECK(!rf_at(root, bad[i]));
        CHECK(!rf_with(arena, root, bad[i], rf_null()));
    }
    CHECK(!rf_path_valid("") && !rf_path_valid(NULL));
}

TEST(limits_depth_key_length_and_new_indexes) {
    rf_buf path = {.arena = arena};
    for (int depth = 0; depth < RF_JSON_DEPTH; depth++)
        rf_buf_str(&path, "[a]");
    CHECK(rf_path_valid(path.data));
    rf_buf_str(&path, "[a]");
    CHECK(!rf_path_valid(path.data));
    CHECK(rf_path_valid(rf_format(arena, "%0511d", 0)));
    CHECK(!rf_path_valid(rf_format(arena, "%0512d", 0)));
    CHECK_INT(rf_count(rf_with(arena, NULL, "[1024]", rf_null())), 1025);
    CHECK(!rf_with(arena, NULL, "a[1025]", rf_null()));
}

TEST(writing_makes_what_is_missing) {
    const rf_value *leaf = rf_bool(true);
    CHECK_JSON(rf_with(arena, NULL, "a.b[1].c", leaf), "{'a':{'b':[null,{'c':true}]}}");
    CHECK_JSON(rf_with(arena, json(arena, "{'a':1}"), "a[x.y]", leaf), "{'a':{'x.y':true}}");
    CHECK_JSON(rf_with(arena, json(arena, "{'a':{}}"), "a[0]", leaf), "{'a':{'0':true}}");
}

TEST(writing_leaves_the_original) {
    const rf_value *root = json(arena, "{'a':[{'b':1},2],'c':3}");
    CHECK_JSON(rf_with(arena, root, "a[0].b", rf_null()), "{'a':[{'b':null},2],'c':3}");
    CHECK_JSON(rf_with(arena, root, "a[0].b", NULL), "{'a':[{},2],'c':3}");
    CHECK_JSON(root, "{'a':[{'b':1},2],'c':3}");
}
