// The form `keepFields`: an update whose call replaces all of its fields, as a put does. It sends
// the present values of those that the manifest doesn't manage, so that they survive.
#include "adapters/cloud/forms/write_forms.h"

// Whether the manifest manages the field's member through another field, even as an empty one.
static bool has_a_twin(const rf_operation *op, const rf_mapping *mapping) {
    const char *member = mapping->member[RF_IN_UPDATE];
    RF_EACH_OF(other, op->table->mappings)
        if (rf_has_str(mapping->field->gives_way_to, other->field->name) && member &&
            rf_eq(other->member[RF_IN_UPDATE], member) &&
            rf_get(op->task->inputs, other->field->name))
            return true;
    return false;
}

const rf_value *rf_with_kept_fields(rf_operation *op, const rf_value *inputs,
                                    const rf_value *shown) {
    rf_value *all = rf_edit(op->arena, inputs);
    RF_EACH_OF(mapping, op->table->mappings) {
        const rf_field *field = mapping->field;
        const rf_value *value = rf_get(inputs, field->name);
        if (!value && !rf_get(op->task->changes, field->name) &&
            !rf_op_any_set(op, field->gives_way_to) && !has_a_twin(op, mapping))
            value = rf_get(shown, field->name);
        // Such a call clears a field that it isn't given, and may refuse an empty one.
        bool empty = rf_is_zero(value) && !rf_is(value, RF_BOOL) && !rf_is(value, RF_NUMBER);
        rf_set(op->arena, all, field->name, empty ? NULL : value);
    }
    return all;
}
