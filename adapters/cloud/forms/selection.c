// Chooses entries from a list by the values that they hold.
#include "adapters/cloud/forms/selection.h"

rf_selection rf_selection_parse(rf_section *keys) {
    return (rf_selection){.items = rf_key_paths(keys, "items"),
                          .only = rf_key_template(keys, "only"),
                          .except = rf_key_template(keys, "except")};
}

void rf_selection_check(rf_table_checker *checker, const rf_selection *selection,
                        const rf_call_spec *request) {
    RF_EACH(path, selection->items)
        rf_check_path(checker, request->where, request->call, RF_API_REPLY, rf_str(path->value));
    RF_EACH(test, selection->only)
        rf_check_item_path(checker, request, selection->items, test->key);
    RF_EACH(test, selection->except)
        rf_check_item_path(checker, request, selection->items, test->key);
}

static bool is_accepted(const rf_value *value, const rf_value *accepted) {
    return rf_is(accepted, RF_LIST) ? rf_has_str(accepted, rf_str(value))
                                    : rf_equal(value, accepted);
}

static bool passes(rf_operation *op, const rf_value *entry, const rf_value *tests) {
    RF_EACH(test, rf_op_fill(op, tests))
        RF_EACH(value, rf_op_items(op, entry, rf_string(op->arena, test->key)))
            if (is_accepted(value->value, test->value))
                return true;
    return false;
}

const rf_value *rf_select(rf_operation *op, const rf_selection *selection, const rf_value *from) {
    rf_value *chosen = rf_list(op->arena);
    RF_EACH(entry, rf_op_items(op, from, selection->items))
        if ((!selection->only || passes(op, entry->value, selection->only)) &&
            !(selection->except && passes(op, entry->value, selection->except)))
            rf_push(op->arena, chosen, entry->value);
    return chosen;
}
