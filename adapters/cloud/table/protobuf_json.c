// Brings a field's value to the form that protobuf's JSON mapping takes.
#include "adapters/cloud/table/protobuf_json.h"

#include "refold/meaning.h"

static const rf_value *object_of(rf_arena *arena, const rf_field *field, const rf_value *value,
                                 bool clears) {
    const rf_value *given = rf_is(value, RF_LIST) ? rf_item(value, 0) : value; // a list of one
    rf_value *object = rf_object(arena);
    for (const rf_field *part = field->fields; part < field->fields + field->field_count; part++)
        rf_set(arena, object, part->name,
               rf_as_protobuf_json(arena, part, rf_get(given, part->name), clears));
    return object;
}

const rf_value *rf_as_protobuf_json(rf_arena *arena, const rf_field *field, const rf_value *value,
                                    bool clears) {
    if (!value || rf_is(value, RF_NULL) || (rf_str(value) && rf_is_zero(value)))
        return value && clears ? rf_null() : NULL;
    if (field->type == RF_FIELD_OBJECT)
        return object_of(arena, field, value, clears);
    if (field->type == RF_FIELD_LIST) { // a patch replaces a whole list, so items clear nothing
        rf_value *list = rf_list(arena);
        RF_EACH(item, value)
            rf_push(arena, list, rf_as_protobuf_json(arena, field->element, item->value, false));
        return list;
    }
    if (field->type == RF_FIELD_STRING)
        return rf_string(arena, rf_text_of(arena, value));
    return field->type == RF_FIELD_MAP ? value : rf_normal(arena, field, value);
}
