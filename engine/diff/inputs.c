// The inputs that a create sends, and what a read proves about inputs whose write is in doubt.
#include "engine/diff/diff.h"

#include "refold/meaning.h"
#include "refold/secret.h"

bool rf_follows_create(const rf_field *field, const rf_value *inputs) {
    RF_EACH(other, field->after_create_with)
        if (!rf_is_zero(rf_get(inputs, rf_str(other->value))))
            return true;
    return field->after_create;
}

const rf_value *rf_create_inputs(rf_arena *arena, const rf_spec *spec, const rf_value *wanted,
                                 const rf_value *initial) {
    rf_value *inputs = rf_edit(arena, rf_with_initial(arena, wanted, initial));
    // initProvider may give a setting that forProvider makes void, such as the capacity of a table
    // that is billed per request.
    if (rf_count(initial))
        rf_kind_normalize(arena, spec->kind, inputs);
    RF_EACH_FIELD(field, spec->kind) {
        if (rf_follows_create(field, inputs))
            rf_set(arena, inputs, field->name, NULL);
        else if (!rf_get(inputs, field->name) && rf_eq(rf_str(field->fallback), "$name"))
            rf_set_str(arena, inputs, field->name,
                       rf_default_name(arena, spec->kind, field, spec->name, inputs));
        else if (!rf_get(inputs, field->name))
            rf_set(arena, inputs, field->name, field->fallback);
    }
    return inputs;
}

static void gather_hidden(rf_arena *arena, const rf_field *field, const rf_value *value,
                          rf_value *hidden) {
    bool is_list = rf_is(value, RF_LIST);
    RF_EACH(each, value) {
        const rf_field *inner = !is_list         ? rf_field_named(field, each->key)
                                : field->element ? field->element
                                                 : field;
        if (inner && inner != field && inner->write_only)
            rf_push(arena, hidden, rf_normal(arena, inner, each->value));
        else if (inner)
            gather_hidden(arena, inner, each->value, hidden);
    }
}

bool rf_hidden_members_differ(rf_arena *arena, const rf_field *field, const rf_value *want,
                              const rf_value *known) {
    if (!rf_is(want, RF_LIST) && !rf_is(want, RF_OBJECT))
        return false;
    rf_value *wanted = rf_list(arena), *had = rf_list(arena);
    gather_hidden(arena, field, want, wanted);
    if (rf_count(wanted))
        gather_hidden(arena, field, known, had);
    return !rf_equal(wanted, had);
}

bool rf_shows_inputs(rf_arena *arena, const rf_kind *kind, const rf_value *inputs,
                     const rf_value *fields) {
    RF_EACH_FIELD(field, kind) {
        const rf_value *want = rf_get(inputs, field->name);
        bool visible = !field->write_only && !field->local && field->meaning != RF_MEANS_TAGS &&
                       (field->immutable || field->update);
        if (want && visible && !rf_satisfies(arena, field, want, rf_get(fields, field->name)))
            return false;
    }
    return true;
}

bool rf_shows_changes(rf_arena *arena, const rf_kind *kind, const rf_value *changes,
                      const rf_value *fields) {
    RF_EACH(each, changes) {
        const rf_field *field = rf_field_named(&kind->for_provider, each->key);
        const rf_value *have = rf_get(fields, each->key);
        if (!field || field->write_only || field->internal ||
            rf_hidden_members_differ(arena, field, rf_get(each->value, "to"), have) ||
            !rf_satisfies(arena, field, rf_get(each->value, "to"), have))
            return false;
        if (rf_get(each->value, "resets") && rf_equal(have, rf_get(each->value, "from")))
            return false;
        RF_EACH(key, rf_get(each->value, "remove"))
            if (rf_get(have, rf_str(key->value)))
                return false;
    }
    return true;
}

const rf_value *rf_inputs_of_found(rf_arena *arena, const rf_kind *kind, const rf_value *inputs,
                                   const rf_value *fields, bool up_to_date) {
    rf_value *credible = rf_edit(arena, inputs);
    RF_EACH_FIELD(field, kind) {
        const rf_value *value = rf_get(inputs, field->name);
        // Leaving a write-only field out of the record makes the next diff write it. That fails for
        // a zero value, which equals a missing one, so a zero is recorded as RF_IN_DOUBT.
        bool written = up_to_date && !rf_starts(rf_str(value), RF_GENERATED);
        if (value && field->write_only && !field->immutable && !written)
            rf_set_str(arena, credible, field->name, rf_is_zero(value) ? RF_IN_DOUBT : NULL);
        // A value that the object doesn't show is left out, so that the next diff sets it.
        else if (value && !field->write_only && field->immutable != (field->update != NULL) &&
                 field->meaning != RF_MEANS_TAGS &&
                 !rf_satisfies(arena, field, value, rf_get(fields, field->name)))
            rf_set(arena, credible, field->name, NULL);
    }
    return credible;
}

const rf_value *rf_inputs_in_doubt(rf_arena *arena, const rf_kind *kind, const rf_value *before,
                                   const rf_value *after, const rf_value *changes) {
    rf_value *inputs = rf_edit(arena, after);
    RF_EACH(each, changes) {
        const rf_field *field = rf_field_named(&kind->for_provider, each->key);
        const rf_value *old = rf_get(before, each->key), *new = rf_get(after, each->key);
        if (field && field->meaning == RF_MEANS_TAGS)
            new = rf_merge(arena, old, new);
        else if (field && field->write_only)
            new = rf_string(arena, RF_IN_DOUBT);
        else if (field && old && rf_hidden_members_differ(arena, field, new, old))
            new = old;
        else if (rf_get(each->value, "resets")) // what was removed may still be there
            new = rf_is(new, RF_OBJECT) ? rf_merge(arena, old, new) : old;
        rf_set(arena, inputs, each->key, new ? new : old);
    }
    return inputs;
}
