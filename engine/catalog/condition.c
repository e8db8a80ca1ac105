// A condition on one field's value, as the `checks` and `normalize` sections of a kind's file use.
#include "engine/catalog/kind_reader.h"

#include "refold/meaning.h"

const rf_field *rf_reader_field(rf_kind_reader *in, const rf_node *at, const char *name) {
    const rf_field *field = rf_field_named(&in->kind->for_provider, name);
    rf_reader_expect(in, field && !field->unsupported, at,
                     rf_format(in->arena, "there is no field named %s", name));
    return field;
}

rf_condition rf_reader_condition(rf_kind_reader *in, const rf_node *node) {
    if (!node)
        return (rf_condition){0};
    const rf_node *only = node->type == RF_NODE_MAP ? node->first : NULL;
    if (!only || only->next) {
        rf_reader_expect(in, false, node, "expected {FIELD: VALUE} or {FIELD: [VALUE, ...]}");
        return (rf_condition){0};
    }
    const rf_field *field = rf_reader_field(in, node, only->key);
    if (only->type == RF_NODE_LIST)
        return (rf_condition){field, rf_reader_names(in, only)};
    rf_reader_expect(in, rf_node_text(only), only, "expected a value");
    rf_value *values = rf_list(in->arena);
    rf_push(in->arena, values, rf_string(in->arena, rf_strdup(in->arena, only->text)));
    return (rf_condition){field, values};
}

static const char *normal_text(rf_arena *arena, const rf_field *field, const rf_value *value) {
    return rf_text_of(arena, rf_normal(arena, field, value));
}

bool rf_condition_holds(rf_arena *arena, const rf_condition *test, const rf_value *values) {
    const rf_value *given = rf_get(values, test->field->name);
    const char *text = given ? normal_text(arena, test->field, given) : NULL;
    RF_EACH(value, test->values) {
        if (given && rf_eq(text, normal_text(arena, test->field, value->value)))
            return true;
    }
    return false;
}
