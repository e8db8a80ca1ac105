// Fields that exclude or imply each other, and lists that differ.
#include "adapters/aws/hooks/hooks.h"

void rf_hide_implied(rf_operation *op, rf_value *fields, const char *one, const char *other) {
    const rf_value *a = rf_get(op->task->inputs, one), *b = rf_get(op->task->inputs, other);
    if (a && b && rf_is_zero(a) != rf_is_zero(b))
        rf_set(op->arena, fields, rf_is_zero(a) ? one : other, NULL);
}

const rf_value *rf_strings_without(rf_arena *arena, const rf_value *list, const rf_value *others) {
    rf_value *rest = rf_list(arena);
    RF_EACH(item, list)
        if (!rf_has_str(others, rf_str(item->value)))
            rf_push(arena, rest, item->value);
    return rest;
}
