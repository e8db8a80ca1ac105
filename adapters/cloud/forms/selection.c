// Chooses entries from a list by the values that they hold.
#include "adapters/cloud/forms/selection.h"
#include "refold/whole_match.h"

// One test, or a list of tests.
static const rf_value *parse_tests(rf_section *keys, const char *key) {
    const rf_value *tests = rf_key_any(keys, key);
    if (tests && !rf_is(tests, RF_LIST))
        tests = rf_with(keys->reader->arena, NULL, "[0]", tests);
    rf_section_check_template(keys, key, tests);
    RF_EACH(test, tests) {
        rf_section_insist(keys, rf_is(test->value, RF_OBJECT), key, "expected a mapping");
        RF_EACH(path, test->value)
            rf_section_insist(keys,
                              !rf_is(path->value, RF_OBJECT) ||
                                  (rf_count(path->value) == 1 &&
                                   rf_match_valid(rf_get_str(path->value, "matches"), NULL)),
                              key, "expected values or {matches: PATTERN} under %s", path->key);
    }
    return tests;
}

rf_selection rf_selection_parse(rf_section *keys) {
    return (rf_selection){.items = rf_key_paths(keys, "items"),
                          .only = parse_tests(keys, "only"),
                          .except = parse_tests(keys, "except")};
}

void rf_selection_check(rf_table_checker *checker, const rf_selection *selection,
                        const rf_call_spec *request) {
    RF_EACH(path, selection->items)
        rf_check_path(checker, request->where, request->call, RF_API_REPLY, rf_str(path->value));
    RF_EACH(test, selection->only)
        RF_EACH(path, test->value)
            rf_check_item_path(checker, request, selection->items, path->key);
    RF_EACH(test, selection->except)
        RF_EACH(path, test->value)
            rf_check_item_path(checker, request, selection->items, path->key);
}

static bool is_accepted(rf_arena *arena, const rf_value *value, const rf_value *accepted) {
    if (rf_is(accepted, RF_OBJECT))
        return rf_whole_match(arena, rf_get_str(accepted, "matches"), rf_str(value)) != NULL;
    return rf_is(accepted, RF_LIST) ? rf_has_str(accepted, rf_str(value))
                                    : rf_equal(value, accepted);
}

static bool passes_test(rf_operation *op, const rf_value *entry, const rf_value *test) {
    RF_EACH(path, rf_op_fill(op, test))
        RF_EACH(value, rf_op_items(op, entry, rf_string(op->arena, path->key)))
            if (is_accepted(op->arena, value->value, path->value))
                return true;
    return false;
}

static bool passes(rf_operation *op, const rf_value *entry, const rf_value *tests) {
    RF_EACH(test, tests)
        if (!passes_test(op, entry, test->value))
            return false;
    return true;
}

const rf_value *rf_select(rf_operation *op, const rf_selection *selection, const rf_value *from) {
    rf_value *chosen = rf_list(op->arena);
    RF_EACH(entry, rf_op_items(op, from, selection->items))
        if ((!selection->only || passes(op, entry->value, selection->only)) &&
            !(selection->except && passes(op, entry->value, selection->except)))
            rf_push(op->arena, chosen, entry->value);
    return chosen;
}
