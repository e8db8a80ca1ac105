// Works out what a patch sends.
#include "adapters/cloud/forms/patch.h"

// A block whose reset only blanks its members, such as {logBucket: ""}, is removed altogether.
static bool removes_block(const rf_field *field, const rf_value *value) {
    if (!value || field->type != RF_FIELD_OBJECT || !rf_equal(value, field->reset))
        return false;
    RF_EACH(member, value)
        if (!rf_is_zero(member->value))
            return false;
    return true;
}

const rf_value *rf_patch_values(const rf_operation *op) {
    rf_value *values = rf_object(op->arena);
    RF_EACH_OF(mapping, op->table->mappings) {
        const rf_field *field = mapping->field;
        const rf_value *value = rf_get(rf_get(op->task->changes, field->name), "to");
        rf_set(op->arena, values, field->name, removes_block(field, value) ? rf_null() : value);
    }
    return values;
}

const char *rf_patch_mask(const rf_operation *op, const rf_value *values) {
    rf_buf mask = {.arena = op->arena};
    RF_EACH_OF(mapping, op->table->mappings) {
        const char *member = mapping->member[RF_IN_UPDATE];
        if (member && rf_eq(mapping->field->update, op->task->call) &&
            rf_get(values, mapping->field->name))
            rf_buf_format(&mask, "%s%s", mask.size ? "," : "", member);
    }
    return rf_buf_text(&mask);
}
