// Fields that exclude or imply each other, and lists that differ.
#include "adapters/aws/hooks/hooks.h"

void rf_hide_implied(rf_operation *op, rf_value *fields, const char *one, const char *other) {
    const rf_value *a = rf_get(op->task->inputs, one), *b = rf_get(op->task->inputs, other);
    if (a && b && rf_is_zero(a) != rf_is_zero(b))
        rf_set(op->arena, fields, rf_is_zero(a) ? one : other, NULL);
}
