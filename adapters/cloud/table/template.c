// Fills templates. "$name" stands for a variable's value, and "${name}" for its text within a
// longer string. Variables' values are never expanded in turn.
#include "adapters/cloud/table/operation.h"
#include "refold/whole_match.h"

#include <string.h>

#define EVERY "[*]."

const rf_value *rf_op_var(const rf_operation *op, const char *name) {
    const rf_value *value = rf_at(op->variables, name);
    bool missing = rf_is(value, RF_NULL) || (rf_is(value, RF_STRING) && rf_blank(rf_str(value)));
    return missing ? NULL : value;
}

const char *rf_op_text(const rf_operation *op, const char *name) {
    return rf_str(rf_op_var(op, name));
}

// Gives NULL, and the variable's name in *missing, if one has no value.
static const rf_value *expand_text(rf_operation *op, const char *text, const char **missing) {
    if (text[0] == '$' && text[1] != '{') {
        *missing = text + 1;
        return rf_op_var(op, text + 1);
    }
    rf_buf out = {.arena = op->arena};
    const char *open, *close;
    while ((open = strstr(text, "${")) && (close = strchr(open, '}'))) {
        *missing = rf_strndup(op->arena, open + 2, (size_t)(close - open - 2));
        const rf_value *value = rf_op_var(op, *missing);
        if (!value)
            return NULL;
        rf_buf_add(&out, text, (size_t)(open - text));
        rf_buf_str(&out, rf_text_of(op->arena, value));
        text = close + 1;
    }
    rf_buf_str(&out, text);
    return rf_string(op->arena, rf_buf_text(&out));
}

static const rf_value *expand(rf_operation *op, const rf_value *template, const char **missing) {
    if (rf_is(template, RF_STRING))
        return expand_text(op, rf_str(template), missing);
    bool list = rf_is(template, RF_LIST);
    if (!list && !rf_is(template, RF_OBJECT))
        return template;
    rf_value *out = list ? rf_list(op->arena) : rf_object(op->arena);
    RF_EACH(entry, template) {
        const rf_value *value = expand(op, entry->value, missing);
        if (!value)
            return NULL;
        if (list)
            rf_push(op->arena, out, value);
        else
            rf_set(op->arena, out, entry->key, value);
    }
    return out;
}

rf_value *rf_op_fill(rf_operation *op, const rf_value *template) {
    const char *missing = "a request in its kind's file";
    const rf_value *filled = expand(op, template, &missing);
    if (filled)
        return rf_edit(op->arena, filled);
    rf_op_refuse(op, RF_FAULT_INVALID, "this %s can't be addressed without %s: give it a value",
                 op->kind->name, missing);
    return NULL;
}

rf_value *rf_op_params(rf_operation *op, const char *template) {
    char *json = rf_strdup(op->arena, template);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    return rf_op_fill(op, rf_json_read(op->arena, json));
}

const rf_value *rf_op_fill_if_known(rf_operation *op, const rf_value *template) {
    const char *missing;
    return expand(op, template, &missing);
}

rf_value *rf_op_target(rf_operation *op) {
    return rf_op_fill(op, op->table->target);
}

rf_value *rf_op_with(rf_operation *op, const rf_call_spec *request) {
    return request->with ? rf_op_fill(op, request->with) : rf_op_target(op);
}

rf_value *rf_op_with_each(rf_operation *op, const rf_call_spec *request, const rf_value *each,
                          const rf_value *entry) {
    rf_value *params = rf_op_with(op, request);
    return params ? rf_merge(op->arena, params, rf_op_pick_all(op, entry, each)) : NULL;
}

// Adds what is at the path, where "[*]." goes through every item of a list.
static void gather(rf_arena *arena, rf_value *all, const rf_value *from, const char *path) {
    const char *star = path ? strstr(path, EVERY) : NULL;
    const rf_value *found =
        !path ? from : rf_at(from, star ? rf_strndup(arena, path, (size_t)(star - path)) : path);
    if (!star && !rf_is(found, RF_LIST)) {
        rf_push(arena, all, found);
        return;
    }
    RF_EACH(item, found) {
        if (star)
            gather(arena, all, item->value, star + strlen(EVERY));
        else
            rf_push(arena, all, item->value);
    }
}

const rf_value *rf_op_items(rf_operation *op, const rf_value *from, const rf_value *paths) {
    rf_value *items = rf_list(op->arena);
    if (!rf_is(paths, RF_LIST))
        gather(op->arena, items, from, rf_str(paths));
    RF_EACH(path, paths)
        gather(op->arena, items, from, rf_str(path->value));
    return items;
}

const rf_value *rf_op_pick(rf_operation *op, const rf_value *item, const char *source) {
    if (!source)
        return NULL;
    if (rf_eq(source, "."))
        return item;
    if (strstr(source, EVERY))
        return rf_op_items(op, item, rf_string(op->arena, source));
    const char *missing;
    return strchr(source, '$') ? expand_text(op, source, &missing) : rf_at(item, source);
}

rf_value *rf_op_pick_all(rf_operation *op, const rf_value *item, const rf_value *sources) {
    rf_value *picked = rf_object(op->arena);
    RF_EACH(source, sources)
        rf_set(op->arena, picked, source->key, rf_op_pick(op, item, rf_str(source->value)));
    return picked;
}

void rf_op_set_substrings(rf_operation *op) {
    RF_EACH_OF(each, op->table->substrings)
        rf_set_str(op->arena, op->variables, each->name,
                   rf_match_part(op->arena, each->part, rf_str(rf_op_pick(op, NULL, each->of))));
}

bool rf_op_any_set(const rf_operation *op, const rf_value *names) {
    RF_EACH(name, names)
        if (!rf_is_zero(rf_get(op->task->inputs, rf_str(name->value))))
            return true;
    return false;
}

void rf_set_at(rf_arena *arena, rf_value *object, const char *path, const rf_value *value) {
    if (value || rf_at(object, path))
        *object = *rf_edit(arena, rf_with(arena, object, path, value));
}
