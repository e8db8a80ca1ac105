// Maps a kind's fields to the API's members and back.
#include "adapters/cloud/table/operation.h"
#include "refold/meaning.h"

#include <ctype.h>

static const rf_value *mapping_of(const rf_operation *op, const rf_field *field) {
    return rf_get(rf_get(op->calls, "fields"), field->name);
}

static const char *usual_member(const rf_operation *op, const char *name) {
    char *member = rf_strdup(op->arena, name);
    if (!rf_true(rf_get(op->calls, "camelCase")))
        member[0] = (char)toupper((unsigned char)member[0]);
    return member;
}

static bool usually_in(const rf_field *field, const char *direction) {
    if (field->local || field->internal || field->unsupported || field->meaning == RF_MEANS_TAGS)
        return false;
    if (rf_eq(direction, "create"))
        return !field->after_create;
    if (rf_eq(direction, "read"))
        return !field->write_only;
    return rf_eq(direction, "update");
}

// The field's path in "create", "update" or "delete" requests, or in what is "read". NULL if none.
static const char *member_of(const rf_operation *op, const rf_field *field, const rf_value *mapping,
                             const char *direction) {
    const rf_value *member = rf_get(mapping, direction);
    if (member)
        return rf_str(member);
    if (!usually_in(field, direction))
        return NULL;
    member = rf_is(mapping, RF_OBJECT) ? rf_get(mapping, "member") : mapping;
    return member ? rf_str(member) : usual_member(op, field->name);
}

// A field, and how it and the members within it are mapped.
typedef struct {
    const rf_field *field;
    const rf_value *mapping, *names;
} place;

static place place_of(const rf_field *field, const rf_value *mapping, const rf_value *outer_names) {
    const rf_value *names = rf_get(mapping, "names");
    return (place){field, mapping, names ? names : outer_names};
}

static place part_of(place outer, size_t index) {
    const rf_field *part = &outer.field->fields[index];
    return place_of(part, rf_get(outer.names, part->name), outer.names);
}

static place element_of(place list) {
    return (place){list.field->element, NULL, list.names};
}

static const rf_value *put(rf_operation *op, const rf_value *into, place at, const rf_value *value,
                           const char *request);

static const rf_value *to_api(rf_operation *op, place at, const rf_value *value,
                              const char *request) {
    if (at.field->type == RF_FIELD_LIST && rf_is(value, RF_LIST)) {
        rf_value *list = rf_list(op->arena);
        RF_EACH(item, value)
            rf_push(op->arena, list, to_api(op, element_of(at), item->value, request));
        return rf_true(rf_get(at.mapping, "single")) ? rf_item(list, 0) : list;
    }
    if (at.field->type != RF_FIELD_OBJECT || !rf_is(value, RF_OBJECT))
        return value;
    const rf_value *object = rf_object(op->arena);
    for (size_t i = 0; i < at.field->field_count; i++)
        object = put(op, object, part_of(at, i), rf_get(value, at.field->fields[i].name), request);
    return object;
}

static const rf_value *put(rf_operation *op, const rf_value *into, place at, const rf_value *value,
                           const char *request) {
    const char *member = member_of(op, at.field, at.mapping, request);
    value = member ? to_api(op, at, value, request) : NULL;
    if (!value)
        return into;
    if (rf_true(rf_get(at.mapping, "text")))
        value = rf_string(op->arena, rf_text_of(op->arena, value));
    if (rf_eq(member, "."))
        return rf_merge(op->arena, into, value);
    if (rf_is(value, RF_OBJECT))
        value = rf_merge(op->arena, rf_at(into, member), value);
    return rf_with(op->arena, into, member, value);
}

static const rf_value *take(rf_operation *op, place at, const rf_value *from);

static const rf_value *from_api(rf_operation *op, place at, const rf_value *value) {
    if (at.field->type == RF_FIELD_LIST && rf_is(value, RF_LIST)) {
        rf_value *list = rf_list(op->arena);
        RF_EACH(item, value)
            rf_push(op->arena, list, from_api(op, element_of(at), item->value));
        return list;
    }
    if (at.field->type == RF_FIELD_OBJECT && rf_is(value, RF_OBJECT)) {
        rf_value *object = rf_object(op->arena);
        for (size_t i = 0; i < at.field->field_count; i++)
            rf_set(op->arena, object, at.field->fields[i].name, take(op, part_of(at, i), value));
        return object;
    }
    if (at.field->meaning == RF_MEANS_POLICY && rf_true(rf_get(op->calls, "encodesPolicies")) &&
        rf_str(value))
        return rf_string(op->arena, rf_url_decode(op->arena, rf_str(value)));
    return value;
}

static const rf_value *take(rf_operation *op, place at, const rf_value *from) {
    const rf_value *value = rf_op_pick(op, from, member_of(op, at.field, at.mapping, "read"));
    if (rf_true(rf_get(at.mapping, "text")) && at.field->type != RF_FIELD_STRING)
        value = rf_json_read(op->arena, rf_str(value));
    if (!value)
        return rf_get(at.mapping, "otherwise");
    if (rf_true(rf_get(at.mapping, "single")))
        value = rf_at(rf_with(op->arena, NULL, "list[0]", value), "list");
    return from_api(op, at, value);
}

static bool is_empty(const rf_value *value) {
    return rf_is_zero(value) && !rf_is(value, RF_BOOL) && !rf_is(value, RF_NUMBER);
}

rf_value *rf_op_send_fields(rf_operation *op, rf_value *params, const rf_value *values,
                            const char *request, const char *update) {
    if (!params)
        return NULL;
    const rf_value *filled = params;
    const rf_field *all = &op->kind->for_provider;
    for (const rf_field *field = all->fields; field < all->fields + all->field_count; field++) {
        const rf_value *value = rf_get(values, field->name);
        // Only an update has something to clear with an empty value.
        if (!value || (update ? !rf_eq(field->update, update) : is_empty(value)))
            continue;
        if (!rf_eq(field->name, "region"))
            filled = put(op, filled, place_of(field, mapping_of(op, field), NULL), value, request);
    }
    return rf_edit(op->arena, filled);
}

const rf_value *rf_op_read_field(rf_operation *op, const rf_field *field, const rf_value *item) {
    return take(op, place_of(field, mapping_of(op, field), NULL), item);
}

bool rf_op_same(rf_operation *op, const char *field, const rf_value *a, const rf_value *b) {
    if (rf_is_zero(a) || rf_is_zero(b))
        return rf_is_zero(a) && rf_is_zero(b);
    const rf_field *known = rf_field_named(&op->kind->for_provider, field);
    return known ? rf_equal(rf_normal(op->arena, known, a), rf_normal(op->arena, known, b))
                 : rf_equal(a, b);
}
