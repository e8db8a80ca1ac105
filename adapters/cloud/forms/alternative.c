// The form `alternative`: an update that needs another call for some values, as when an API has one
// call to raise a period and another to lower it.
//
//     alternative: {ifLower: retentionPeriod, call: DecreaseStreamRetentionPeriod}
#include "adapters/cloud/forms/write_forms.h"

struct rf_alternative {
    rf_call_spec request;     // without `with`, it takes the update's own parameters
    const char *if_lower;     // a field whose wanted value is below the object's
    const rf_value *if_given; // {FIELD: VALUE}: the inputs have all of these
};

const rf_alternative *rf_alternative_parse(rf_section *step) {
    rf_section keys = rf_key_section(step, "alternative");
    if (!keys.value)
        return NULL;
    rf_alternative *form = RF_NEW(step->reader->arena, rf_alternative, 1);
    *form = (rf_alternative){rf_key_call(&keys, "call"), rf_key_text(&keys, "ifLower"),
                             rf_key_typed(&keys, "ifGiven", RF_OBJECT)};
    rf_section_end(&keys);
    rf_section_require(&keys, "call");
    const rf_field *all = &step->reader->kind->for_provider;
    rf_section_insist(&keys, !form->if_lower != !rf_count(form->if_given), NULL,
                      "give `ifLower` or `ifGiven`");
    rf_section_insist(&keys, !form->if_lower || rf_field_named(all, form->if_lower), "ifLower",
                      "expected one of the kind's fields");
    RF_EACH(test, form->if_given)
        rf_section_insist(&keys, rf_field_named(all, test->key), "ifGiven",
                          "the kind has no field %s", test->key);
    return form;
}

void rf_alternative_check(rf_table_checker *checker, const rf_write_step *step) {
    if (!step->alternative)
        return;
    rf_call_spec request = step->alternative->request;
    request.with = request.with ? request.with : step->request.with;
    rf_check_request(checker, &request);
}

static bool applies(rf_operation *op, const rf_alternative *form, const rf_value *item) {
    RF_EACH(test, form->if_given)
        if (!rf_op_same(op, test->key, test->value, rf_op_var(op, test->key)))
            return false;
    return !form->if_lower || rf_num(rf_op_var(op, form->if_lower)) <
                                  rf_num(rf_op_read_named(op, form->if_lower, item));
}

const rf_call_spec *rf_alternative_for(rf_operation *op, const rf_alternative *form,
                                       const rf_value *item) {
    return form && applies(op, form, item) ? &form->request : NULL;
}
