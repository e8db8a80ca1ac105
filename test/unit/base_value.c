// JSON values in memory: lists and objects.
#include "refold/map.h"
#include "test/support/check.h"

TEST(readers_accept_null_and_the_wrong_type) {
    const rf_value *wrong[] = {NULL, rf_null(), rf_bool(false)};
    for (size_t i = 0; i < RF_COUNT(wrong); i++) {
        const rf_value *value = wrong[i];
        CHECK(!rf_get(value, "a") && !rf_item(value, 0) && !rf_str(value) && !rf_true(value));
        CHECK(rf_num(value) == 0 && rf_count(value) == 0 && rf_begin(value) == rf_end(value));
        CHECK(!rf_get_str(value, "a") && !rf_has_str(value, "a"));
    }
    CHECK(!rf_get(json(arena, "['a']"), "a"));
    CHECK(!rf_item(json(arena, "{'a':1}"), 0));
    CHECK(!rf_get(json(arena, "{'':1}"), NULL));
    CHECK(!rf_string(arena, NULL));
}

TEST(lists_keep_their_order) {
    rf_value *list = rf_list(arena);
    for (int i = 0; i < 100; i++) {
        rf_push(arena, list, rf_number(arena, i));
        rf_push(arena, list, NULL);
    }
    int next = 0;
    RF_EACH(item, list) {
        CHECK(!item->key);
        CHECK_INT(rf_num(item->value), next++);
    }
    CHECK_INT(next, 100);
    CHECK(!rf_item(list, 100));
}

TEST(each_evaluates_its_container_once) {
    const rf_value *lists[] = {json(arena, "[1,2]"), json(arena, "[3]")};
    size_t evaluations = 0;
    double sum = 0;
    RF_EACH(item, lists[evaluations++]) {
        sum += rf_num(item->value);
    }
    CHECK_INT(evaluations, 1);
    CHECK_INT(sum, 3);
}

TEST(objects_agree_with_a_model) {
    enum { KEYS = 40 };
    const rf_value *model[KEYS] = {0};
    const char *keys[KEYS];
    for (int i = 0; i < KEYS; i++)
        keys[i] = rf_format(arena, "k%02d", i);
    rf_value *object = rf_object(arena);
    uint64_t seed = 1;
    for (int step = 0; step < 2000; step++) {
        size_t key = rf_random(&seed) % KEYS, present = 0;
        model[key] = rf_random(&seed) % 3 ? rf_number(arena, step) : NULL;
        rf_set(arena, object, keys[key], model[key]);
        for (size_t i = 0; i < KEYS; i++) {
            CHECK(rf_get(object, keys[i]) == model[i]);
            if (model[i])
                CHECK_STR(rf_begin(object)[present++].key, keys[i]);
        }
        CHECK_INT(rf_count(object), present);
    }
}

TEST(sorting_keys_finds_a_repeat) {
    rf_value *object = rf_object(arena);
    rf_add_unsorted(arena, object, "b", rf_bool(true));
    rf_add_unsorted(arena, object, "a", rf_null());
    CHECK_STR(rf_sort_keys(object), NULL);
    CHECK_STR(rf_json(arena, object), "{\"a\":null,\"b\":true}");
    rf_add_unsorted(arena, object, "b", rf_null());
    CHECK_STR(rf_sort_keys(object), "b");
}

TEST(editing_leaves_the_original) {
    const rf_value *original = json(arena, "{'a':1,'b':2}");
    rf_value *edited = rf_edit(arena, original);
    rf_set(arena, edited, "a", NULL);
    rf_set_str(arena, edited, "c", "x");
    CHECK_JSON(edited, "{'b':2,'c':'x'}");
    CHECK_JSON(original, "{'a':1,'b':2}");
    CHECK_JSON(rf_edit(arena, json(arena, "[1]")), "[1]");
    CHECK_JSON(rf_edit(arena, json(arena, "'text'")), "{}");
}

TEST(a_copy_outlives_its_original) {
    const char *text = "{'a':['x',1,true,null,[]],'b':{'c':'y','d':{}}}";
    rf_arena first = {0};
    const rf_value *copy = rf_copy(arena, json(&first, text));
    rf_arena_free(&first);
    CHECK_JSON(copy, text);
}

TEST(merging_is_deep_for_objects_only) {
    const rf_value *base = json(arena, "{'a':{'x':1,'y':2},'c':[1,2],'d':{'x':1},'e':1,'z':0}");
    const rf_value *top = json(arena, "{'a':{'y':3},'b':1,'c':[3],'d':null,'e':{'x':1}}");
    CHECK_JSON(rf_merge(arena, base, top),
               "{'a':{'x':1,'y':3},'b':1,'c':[3],'d':null,'e':{'x':1},'z':0}");
    CHECK_JSON(rf_get(base, "a"), "{'x':1,'y':2}");
    CHECK(rf_equal(rf_merge(arena, base, NULL), base));
    CHECK(rf_equal(rf_merge(arena, json(arena, "[1]"), top), top));
    CHECK_JSON(rf_merge(arena, NULL, json(arena, "[1]")), "{}");
}

TEST(zero_values) {
    RF_EACH(zero, json(arena, "[null,false,0,'',[],{}]")) {
        CHECK(rf_is_zero(zero->value));
    }
    RF_EACH(other, json(arena, "[true,-0.5,'0',[null],{'a':null}]")) {
        CHECK(!rf_is_zero(other->value));
    }
    CHECK(rf_is_zero(NULL));
}

TEST(finds_a_string_in_a_list) {
    const rf_value *list = json(arena, "[1,'a',null]");
    CHECK(rf_has_str(list, "a"));
    CHECK(!rf_has_str(list, "1") && !rf_has_str(list, ""));
}

TEST(comparison_is_a_total_order) {
    const char *ascending = "[null,false,true,-1,0,9007199254740990,9007199254740991,'','a','b',"
                            "[],[1],[1,0],[2],{},{'a':1},{'a':1,'b':0},{'a':2},{'b':0}]";
    const rf_value *left = json(arena, ascending), *right = json(arena, ascending);
    for (size_t i = 0; i < rf_count(left); i++) {
        CHECK(rf_compare(NULL, rf_item(left, i)) < 0);
        for (size_t j = 0; j < rf_count(right); j++) {
            int order = rf_compare(rf_item(left, i), rf_item(right, j));
            CHECK_INT((order > 0) - (order < 0), (i > j) - (i < j));
        }
    }
    CHECK(rf_equal(NULL, NULL));
}
