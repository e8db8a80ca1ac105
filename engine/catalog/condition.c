// A condition on one field's value, as the `checks` and `normalize` sections of a kind's file use.
#include "engine/catalog/kind_reader.h"

#include "refold/meaning.h"

#include <string.h>

const rf_field *rf_reader_field(rf_kind_reader *in, const rf_node *at, const char *name) {
    const rf_field *field = rf_field_named(&in->kind->for_provider, name);
    rf_reader_expect(in, field && !field->unsupported, at,
                     rf_format(in->arena, "there is no field named %s", name));
    return field;
}

const rf_field *rf_field_at_path(rf_arena *arena, const rf_field *scope, const char *path) {
    const rf_field *field = scope;
    for (char *rest = rf_strdup(arena, path); rest && field;) {
        char *name = strsep(&rest, ".");
        bool each = rest && rf_ends(name, "[*]");
        name[strcspn(name, each ? "[" : "")] = '\0';
        field = rf_field_named(field, name);
        field = field && each ? field->element : field;
    }
    return field && !field->unsupported ? field : NULL;
}

// Reads an entry of the condition's mapping, and those that follow it.
static rf_condition read_tests(rf_kind_reader *in, const rf_field *scope, const rf_node *entry) {
    rf_condition test = {.field = rf_field_at_path(in->arena, scope, entry->key),
                         .path = rf_strdup(in->arena, entry->key)};
    rf_reader_expect(in, test.field && !strchr(test.path, '['), entry,
                     rf_format(in->arena, "there is no field named %s", test.path));
    if (entry->type == RF_NODE_LIST)
        test.values = rf_reader_names(in, entry);
    else if (rf_reader_expect(in, rf_node_text(entry), entry, "expected a value"))
        test.values = rf_with(in->arena, NULL, "[0]",
                              rf_string(in->arena, rf_strdup(in->arena, entry->text)));
    if (entry->next) {
        rf_condition *next = RF_NEW(in->arena, rf_condition, 1);
        *next = read_tests(in, scope, entry->next);
        test.next = next;
    }
    return test;
}

rf_condition rf_reader_condition_in(rf_kind_reader *in, const rf_field *scope,
                                    const rf_node *node) {
    if (!node || !rf_reader_expect(in, node->type == RF_NODE_MAP && node->first, node,
                                   "expected {FIELD: VALUE} or {FIELD: [VALUE, ...]}"))
        return (rf_condition){0};
    return read_tests(in, scope, node->first);
}

rf_condition rf_reader_condition(rf_kind_reader *in, const rf_node *node) {
    return rf_reader_condition_in(in, &in->kind->for_provider, node);
}

static const char *normal_text(rf_arena *arena, const rf_field *field, const rf_value *value) {
    return rf_text_of(arena, rf_normal(arena, field, value));
}

bool rf_condition_holds(rf_arena *arena, const rf_condition *test, const rf_value *values) {
    if (test->next && !rf_condition_holds(arena, test->next, values))
        return false;
    const rf_value *given = rf_at(values, test->path);
    if (rf_has_str(test->values, "*"))
        return !rf_is_zero(given);
    const char *text = given ? normal_text(arena, test->field, given) : NULL;
    RF_EACH(value, test->values) {
        if (given && rf_eq(text, normal_text(arena, test->field, value->value)))
            return true;
    }
    return false;
}
