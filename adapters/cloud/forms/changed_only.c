// The form `changedOnly`: an update that sends only the fields which differ, for APIs that refuse
// some settings even at their present values, as RDS does. `together` lists the groups of fields
// that the API takes only as a whole.
#include "adapters/cloud/forms/write_forms.h"
#include "refold/meaning.h"

struct rf_changed_only {
    const rf_value *together; // a list of lists of fields' names
};

const rf_changed_only *rf_changed_only_parse(rf_section *step) {
    if (!rf_key_flag(step, "changedOnly"))
        return NULL;
    rf_changed_only *form = RF_NEW(step->reader->arena, rf_changed_only, 1);
    form->together = rf_key_typed(step, "together", RF_LIST);
    RF_EACH(group, form->together) {
        bool valid = rf_is(group->value, RF_LIST);
        RF_EACH(name, group->value)
            valid &= rf_str(name->value) &&
                     rf_field_named(&step->reader->kind->for_provider, rf_str(name->value));
        rf_section_insist(step, valid, "together", "expected lists of the kind's fields");
    }
    return form;
}

static bool has_any(const rf_value *values, const rf_value *names) {
    RF_EACH(name, names)
        if (rf_get(values, rf_str(name->value)))
            return true;
    return false;
}

const rf_value *rf_changed_inputs(rf_operation *op, const rf_changed_only *form,
                                  const rf_value *shown) {
    const rf_value *inputs = op->task->inputs;
    rf_value *changed = rf_object(op->arena);
    const rf_field *all = &op->kind->for_provider;
    for (const rf_field *field = all->fields; field < all->fields + all->field_count; field++) {
        const rf_value *want = rf_get(inputs, field->name);
        // A block that has lost a member is still satisfied, but must be written to reset that
        // member. And soon after an update, the read may still show the value from before it.
        bool rewritten =
            (field->whole || op->task->follows_update) && rf_get(op->task->changes, field->name);
        if (want && rf_eq(field->update, op->task->call) &&
            (rewritten || !rf_satisfies(op->arena, field, want, rf_get(shown, field->name))))
            rf_set(op->arena, changed, field->name, want);
    }
    RF_EACH(group, form->together)
        RF_EACH(name, has_any(changed, group->value) ? group->value : NULL)
            rf_set(op->arena, changed, rf_str(name->value), rf_get(inputs, rf_str(name->value)));
    return changed;
}
