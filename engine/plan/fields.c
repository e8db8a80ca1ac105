// The difference between two sets of fields, down to the smallest parts that differ.
#include "engine/plan/planner.h"

#include <string.h>

typedef struct {
    rf_plan *plan;
    rf_value *lines;
    bool forces;
} listing;

static const rf_field *part_of(const rf_field *field, const char *key) {
    if (!field)
        return NULL;
    return field->type == RF_FIELD_OBJECT && key ? rf_field_named(field, key) : field->element;
}

static const rf_value *shown(rf_plan *plan, const rf_field *field, const rf_value *value) {
    rf_arena *arena = &plan->arena;
    if (value && field && field->sensitive)
        return rf_string(arena, "(secret)");
    if (rf_is(value, RF_STRING))
        return rf_string(arena, rf_model_readable(plan, rf_str(value)));
    if (!rf_count(value))
        return value;
    rf_value *copy = rf_edit(arena, value);
    for (size_t i = 0; i < copy->count; i++)
        copy->entries[i].value =
            shown(plan, part_of(field, copy->entries[i].key), copy->entries[i].value);
    return copy;
}

static const char *path_to(rf_arena *arena, const char *path, const char *key) {
    return rf_format(arena, strpbrk(key, ".[] ") ? "%s[%s]" : "%s.%s", path, key);
}

static bool is_document(const rf_field *field) {
    return field && (field->meaning == RF_MEANS_POLICY || field->meaning == RF_MEANS_JSON);
}

static bool is_object_or_none(const rf_value *value) {
    return !value || rf_is(value, RF_OBJECT);
}

static void compare(listing *l, const rf_field *field, const char *path, const rf_value *from,
                    const rf_value *to) {
    rf_arena *arena = &l->plan->arena;
    if (rf_equal(from, to) || (field && field->internal))
        return;
    // A list item is written whole, with zeros for its unset fields. Those zeros are no change.
    if (field && field->name && !from && rf_is_zero(to) && strstr(path, "]."))
        return;
    bool opens = !field || !field->sensitive;
    const rf_value *old = is_document(field) ? rf_json_read(arena, rf_str(from)) : NULL;
    const rf_value *new = old ? rf_json_read(arena, rf_str(to)) : NULL;
    if (opens && new) {
        compare(l, NULL, path, old, new);
    } else if (opens && is_object_or_none(from) && is_object_or_none(to)) {
        RF_EACH(each, rf_merge(arena, from, to))
            compare(l, part_of(field, each->key), path_to(arena, path, each->key),
                    rf_get(from, each->key), rf_get(to, each->key));
    } else if (opens && rf_is(rf_item(from, 0), RF_OBJECT) && rf_is(rf_item(to, 0), RF_OBJECT)) {
        for (size_t i = 0; i < rf_count(from) || i < rf_count(to); i++)
            compare(l, part_of(field, NULL), rf_format(arena, "%s[%zu]", path, i), rf_item(from, i),
                    rf_item(to, i));
    } else {
        rf_value *line = rf_object(arena);
        rf_set_str(arena, line, "path", path);
        rf_set(arena, line, "from", shown(l->plan, field, from));
        rf_set(arena, line, "to", shown(l->plan, field, to));
        rf_set(arena, line, "forcesReplacement", l->forces ? rf_bool(true) : NULL);
        rf_push(arena, l->lines, line);
    }
}

const rf_value *rf_plan_fields(rf_plan *plan, const rf_kind *kind, const rf_value *before,
                               const rf_value *after, const rf_value *forced) {
    listing l = {plan, rf_list(&plan->arena), false};
    RF_EACH(each, rf_merge(&plan->arena, before, after)) {
        const rf_field *field = rf_field_named(&kind->for_provider, each->key);
        const rf_value *from = rf_get(before, each->key), *to = rf_get(after, each->key);
        l.forces = rf_get(forced, each->key) || (forced && field && field->immutable && from && to);
        compare(&l, field, rf_eq(each->key, RF_NAME_INPUT) ? "external-name" : each->key, from, to);
    }
    return l.lines;
}
