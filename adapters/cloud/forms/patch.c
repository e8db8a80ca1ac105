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

// Without a mask, the cloud merges a map into the one that it has. Only null removes a key.
static const rf_value *with_nulls(rf_arena *arena, const rf_field *field, const rf_value *from,
                                  const rf_value *to) {
    if (!field || !rf_is(to, RF_OBJECT))
        return to;
    rf_value *patch = rf_edit(arena, to);
    RF_EACH(old, rf_is(from, RF_OBJECT) ? from : NULL) {
        const rf_value *new = rf_get(to, old->key);
        if (field->type == RF_FIELD_OBJECT)
            new = with_nulls(arena, rf_field_named(field, old->key), old->value, new);
        else if (field->type == RF_FIELD_MAP && !new)
            new = rf_null();
        rf_set(arena, patch, old->key, new);
    }
    return patch;
}

static bool merges(const rf_operation *op) {
    RF_EACH_OF(step, op->table->updates)
        if (rf_eq(step->name, op->task->call))
            return !step->mask;
    return false;
}

const rf_value *rf_patch_values(const rf_operation *op) {
    rf_value *values = rf_object(op->arena);
    RF_EACH_OF(mapping, op->table->mappings) {
        const rf_field *field = mapping->field;
        const rf_value *change = rf_get(op->task->changes, field->name);
        const rf_value *value = rf_get(change, "to");
        if (removes_block(field, value))
            value = rf_null();
        else if (merges(op))
            value = with_nulls(op->arena, field, rf_get(change, "from"), value);
        rf_set(op->arena, values, field->name, value);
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
