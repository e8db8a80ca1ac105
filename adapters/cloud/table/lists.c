// Searches and builds the lists in replies and requests.
#include "adapters/cloud/table/operation.h"

const rf_value *rf_first_with(const rf_value *list, const char *path, const rf_value *value) {
    RF_EACH(entry, list)
        if (rf_equal(rf_at(entry->value, path), value))
            return entry->value;
    return NULL;
}

rf_value *rf_op_all_with(rf_operation *op, const rf_value *list, const char *path,
                         const char *text) {
    const rf_value *paths = rf_string(op->arena, path);
    rf_value *matches = rf_list(op->arena);
    RF_EACH(entry, list)
        if (rf_has_str(rf_op_items(op, entry->value, paths), text))
            rf_push(op->arena, matches, entry->value);
    return matches;
}

const rf_value *rf_sorted_strings(rf_arena *arena, const rf_value *list, const char *path) {
    rf_value *strings = rf_list(arena);
    RF_EACH(group, rf_group_by(arena, list, path))
        rf_push(arena, strings, rf_string(arena, group->key));
    return strings;
}

const rf_value *rf_strings_without(rf_arena *arena, const rf_value *list, const rf_value *others) {
    rf_value *rest = rf_list(arena);
    RF_EACH(item, list)
        if (!rf_has_str(others, rf_str(item->value)) && !rf_has_str(rest, rf_str(item->value)))
            rf_push(arena, rest, item->value);
    return rest;
}

void rf_push_under(rf_arena *arena, rf_value *object, const char *key, const rf_value *entry) {
    const rf_value *so_far = rf_get(object, key);
    rf_value *list = so_far ? rf_edit(arena, so_far) : rf_list(arena);
    rf_push(arena, list, entry);
    rf_set(arena, object, key, list);
}
