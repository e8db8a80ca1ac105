// Fills in the defaults of an XRD's schema.
#include "engine/manifest/checker.h"

// An XRD stores a default as it was written, so 80 for a string field and "80" for a number field
// must be converted.
static const rf_value *with_its_type(rf_arena *arena, const rf_field *field,
                                     const rf_value *value) {
    double number = 0;
    if (field->type == RF_FIELD_STRING && !rf_str(value))
        return rf_string(arena, rf_text_of(arena, value));
    bool numeric = field->type == RF_FIELD_INTEGER || field->type == RF_FIELD_NUMBER;
    return numeric && rf_decimal(rf_str(value), &number) ? rf_number(arena, number) : value;
}

const rf_value *rf_with_defaults(rf_arena *arena, const rf_field *field, const rf_value *value,
                                 size_t *budget) {
    if (!value && field->fallback && !rf_is(field->fallback, RF_NULL)) {
        RF_SCRATCH(scratch);
        size_t size = rf_bytes_of(rf_json(&scratch, field->fallback)).size;
        *budget -= size < *budget ? size : *budget;
        value = field->fallback;
    }
    value = value ? with_its_type(arena, field, value) : NULL;
    if (!*budget || (!rf_is(value, RF_OBJECT) && !rf_is(value, RF_LIST)))
        return value;
    rf_value *filled = rf_edit(arena, value);
    for (size_t i = 0; field->element && i < filled->count; i++)
        filled->entries[i].value =
            rf_with_defaults(arena, field->element, filled->entries[i].value, budget);
    for (size_t i = 0; rf_is(value, RF_OBJECT) && i < field->field_count; i++) {
        const rf_field *member = &field->fields[i];
        rf_set(arena, filled, member->name,
               rf_with_defaults(arena, member, rf_get(value, member->name), budget));
    }
    return filled;
}
