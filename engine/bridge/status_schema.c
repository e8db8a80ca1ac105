// Fits a status to the schema of a CRD that refold didn't make.
#include "engine/bridge/status_parts.h"

#include <math.h>

#define KEEPS_UNKNOWN "x-kubernetes-preserve-unknown-fields"

// The keywords that decide what is pruned and which types are refused.
static const rf_value *outline(rf_arena *arena, const rf_value *schema) {
    if (!rf_is(schema, RF_OBJECT))
        return NULL;
    rf_value *kept = rf_object(arena), *properties = rf_object(arena);
    RF_EACH(each, rf_get(schema, "properties"))
        if (each->key)
            rf_set(arena, properties, rf_strdup(arena, each->key), outline(arena, each->value));
    rf_set(arena, kept, "properties", rf_count(properties) ? properties : NULL);
    rf_set(arena, kept, "items", outline(arena, rf_get(schema, "items")));
    const rf_value *others = rf_get(schema, "additionalProperties");
    bool keeps = rf_true(rf_get(schema, KEEPS_UNKNOWN)) || rf_true(others);
    rf_set(arena, kept, "additionalProperties", outline(arena, others));
    rf_set(arena, kept, KEEPS_UNKNOWN, keeps ? rf_bool(true) : NULL);
    if (rf_get_str(schema, "type"))
        rf_set_str(arena, kept, "type", rf_strdup(arena, rf_get_str(schema, "type")));
    return kept;
}

const rf_value *rf_status_schema(rf_arena *arena, const rf_value *crd, const char *version) {
    RF_EACH(each, rf_at(crd, "spec.versions")) {
        if (!rf_eq(rf_get_str(each->value, "name"), version) ||
            !rf_at(each->value, "subresources.status"))
            continue;
        const rf_value *root = rf_at(each->value, "schema.openAPIV3Schema");
        const rf_value *status = outline(arena, rf_at(root, "properties.status"));
        if (status || rf_true(rf_get(root, KEEPS_UNKNOWN)))
            return status ? status : rf_object(arena);
    }
    return rf_null();
}

static const rf_value *fitted_object(rf_arena *arena, const rf_value *object,
                                     const rf_value *schema) {
    bool keeps_unknown = !rf_get(schema, "type") || rf_get(schema, KEEPS_UNKNOWN);
    rf_value *kept = rf_object(arena);
    RF_EACH(member, object) {
        const rf_value *own = rf_get(rf_get(schema, "properties"), member->key);
        own = own ? own : rf_get(schema, "additionalProperties");
        if (own || keeps_unknown)
            rf_set(arena, kept, member->key, rf_fitted(arena, member->value, own));
    }
    return kept;
}

static const rf_value *fitted_list(rf_arena *arena, const rf_value *list, const rf_value *items) {
    rf_value *kept = rf_list(arena);
    RF_EACH(item, list)
        rf_push(arena, kept, rf_fitted(arena, item->value, items));
    return kept;
}

static const rf_value *fitted_scalar(rf_arena *arena, const rf_value *value, const char *type) {
    if (rf_eq(type, "string"))
        return rf_string(arena, rf_text_of(arena, value));
    const rf_value *read = type && rf_str(value) ? rf_json_read(arena, rf_str(value)) : value;
    bool is_number = rf_is(read, RF_NUMBER);
    bool fits = !type || (rf_eq(type, "boolean") && rf_is(read, RF_BOOL)) ||
                (rf_eq(type, "number") && is_number) ||
                (rf_eq(type, "integer") && is_number && trunc(rf_num(read)) == rf_num(read));
    return fits ? read : NULL;
}

// Upstream's versions write a block as an object or as a list of one.
const rf_value *rf_fitted(rf_arena *arena, const rf_value *value, const rf_value *schema) {
    const char *type = rf_get_str(schema, "type");
    if (!value || rf_is(value, RF_NULL))
        return NULL;
    if (rf_is(value, RF_LIST)) {
        if (rf_eq(type, "object") && rf_count(value) == 1)
            return rf_fitted(arena, rf_item(value, 0), schema);
        return !type || rf_eq(type, "array") ? fitted_list(arena, value, rf_get(schema, "items"))
                                             : NULL;
    }
    if (!rf_is(value, RF_OBJECT))
        return fitted_scalar(arena, value, type);
    if (!rf_eq(type, "array"))
        return !type || rf_eq(type, "object") ? fitted_object(arena, value, schema) : NULL;
    rf_value *list = rf_list(arena);
    rf_push(arena, list, rf_fitted(arena, value, rf_get(schema, "items")));
    return list;
}
