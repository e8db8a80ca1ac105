// Finds a field that a newer release admitted, and that this release doesn't support.
#include "engine/spec/spec.h"

static bool is_reference_key(const rf_field *object, const char *key) {
    for (const rf_field *field = object->fields; field < object->fields + object->field_count;
         field++)
        if (field->reference && !field->unsupported &&
            (rf_eq(key, field->reference->ref) || rf_eq(key, field->reference->selector)))
            return true;
    return false;
}

// A secretRef's value names a Secret, and doesn't have the shape that its field describes.
static const char *unknown_within(rf_arena *arena, const rf_field *shape, const rf_value *value,
                                  bool is_root) {
    bool is_object = shape->type == RF_FIELD_OBJECT;
    if (shape->secret_ref || shape->open || !(is_object || shape->element))
        return NULL;
    RF_EACH(entry, value) {
        const rf_field *field = is_object ? rf_field_named(shape, entry->key) : shape->element;
        if (field && !field->unsupported) {
            const char *inner = unknown_within(arena, field, entry->value, false);
            if (inner)
                return is_object ? rf_format(arena, "%s.%s", entry->key, inner) : inner;
        } else if (!is_reference_key(shape, entry->key) &&
                   !(is_root && rf_eq(entry->key, "region")) &&
                   (rf_is(entry->value, RF_OBJECT) || !rf_is_zero(entry->value))) {
            return entry->key;
        }
    }
    return NULL;
}

const char *rf_unknown_field(rf_arena *arena, const rf_spec *spec) {
    RF_EACH(flow, spec->flows) {
        const char *path = rf_get_str(flow->value, "toField");
        const rf_field *field = rf_top_field(spec->kind, path);
        if (field ? field->unsupported : !rf_eq(path, "region"))
            return path;
    }
    const char *path = unknown_within(arena, &spec->kind->for_provider, spec->for_provider, true);
    return path ? path
                : unknown_within(arena, &spec->kind->for_provider, spec->init_provider, true);
}
