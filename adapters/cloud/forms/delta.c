// The form `delta`: an update whose one call takes a list or a map as what to add and what to
// remove.
//
//     delta: {field: labels, set: labels.addOrUpdateLabels, remove: labels.removeLabels}
#include "adapters/cloud/forms/write_forms.h"

struct rf_delta {
    const char *field;
    // Paths in the request. `add` takes the entries that the object lacks, and `set` takes all that
    // are wanted. `remove` takes the unwanted entries of a list, or the unwanted keys of a map.
    const char *add, *set, *remove;
    const rf_value *by; // the members that identify an entry of a list; NULL for the whole entry
    bool even_empty;    // an empty list is sent too, if the other one isn't empty
};

const rf_delta *rf_delta_parse(rf_section *step) {
    rf_section keys = rf_key_section(step, "delta");
    if (!keys.value)
        return NULL;
    rf_section_require(&keys, "remove");
    rf_delta *delta = RF_NEW(step->reader->arena, rf_delta, 1);
    *delta = (rf_delta){.field = rf_key_text(&keys, "field"),
                        .add = rf_key_path(&keys, "add"),
                        .set = rf_key_path(&keys, "set"),
                        .remove = rf_key_path(&keys, "remove"),
                        .by = rf_key_texts(&keys, "by"),
                        .even_empty = rf_key_flag(&keys, "evenEmpty")};
    rf_section_end(&keys);
    const rf_field *field =
        delta->field ? rf_field_named(&step->reader->kind->for_provider, delta->field) : NULL;
    rf_section_insist(&keys, field, "field", "expected one of the kind's fields");
    rf_section_insist(&keys, !delta->add != !delta->set, NULL, "give `add` or `set`");
    rf_section_insist(&keys, !delta->add || (field && field->type == RF_FIELD_LIST), "add",
                      "the field must be a list");
    return delta;
}

void rf_delta_check(rf_table_checker *checker, const rf_delta *delta, const rf_call_spec *request) {
    if (!delta)
        return;
    rf_check_path(checker, request->where, request->call, RF_API_REQUEST,
                  delta->add ? delta->add : delta->set);
    rf_check_path(checker, request->where, request->call, RF_API_REQUEST, delta->remove);
}

static bool is_same_entry(const rf_delta *delta, const rf_value *a, const rf_value *b) {
    RF_EACH(member, delta->by)
        if (!rf_equal(rf_get(a, rf_str(member->value)), rf_get(b, rf_str(member->value))))
            return false;
    return delta->by || rf_equal(a, b);
}

static bool holds(const rf_delta *delta, const rf_value *container, const rf_entry *entry) {
    if (entry->key)
        return rf_get(container, entry->key) != NULL;
    RF_EACH(each, container)
        if (is_same_entry(delta, each->value, entry->value))
            return true;
    return false;
}

// The entries of a list, or the keys of a map, that `others` lacks.
static const rf_value *difference(rf_arena *arena, const rf_delta *delta, const rf_value *these,
                                  const rf_value *others) {
    rf_value *rest = rf_list(arena);
    RF_EACH(entry, these)
        if (!holds(delta, others, entry))
            rf_push(arena, rest, entry->key ? rf_string(arena, entry->key) : entry->value);
    return rest;
}

void rf_delta_add(rf_operation *op, const rf_delta *delta, const rf_value *item, rf_value *params) {
    const rf_value *want = delta ? rf_op_var(op, delta->field) : NULL;
    if (!want || !params)
        return;
    const rf_value *have =
        rf_op_read_field(op, rf_field_named(&op->kind->for_provider, delta->field), item);
    const rf_value *added = delta->add ? difference(op->arena, delta, want, have) : want;
    const rf_value *removed = difference(op->arena, delta, have, want);
    bool both = delta->even_empty && rf_count(added) + rf_count(removed);
    if (both || rf_count(added))
        rf_set_at(op->arena, params, delta->add ? delta->add : delta->set, added);
    if (both || rf_count(removed))
        rf_set_at(op->arena, params, delta->remove, removed);
}
