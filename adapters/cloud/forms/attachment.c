// The form `attach` and `detach`: a field that is kept with one call to add a value and another to
// remove one.
//
//     updates:
//       role:
//         attach: {call: AddRoleToInstanceProfile, each: {RoleName: .}}
//         detach: {call: RemoveRoleFromInstanceProfile, each: {RoleName: .}}
//
// A field with a single value is detached first, since the object has room for only one. A list is
// added to first, so that the object never has less than both the old and the new list give it.
#include "adapters/cloud/forms/write_forms.h"

typedef struct {
    rf_call_spec request;
    const rf_value *each; // {PARAMETER: source in the value}
    const rf_first_steps *first;
} link_call;

struct rf_attachment {
    const rf_field *field;
    link_call attach, detach;
    bool detach_first;
    bool at_once;    // a call takes the whole list of values to add, or to remove
    bool about_part; // "not found" may be about the other end of the attachment
};

static link_call parse_link_call(rf_section *step, const char *key) {
    rf_section_require(step, key);
    rf_section keys = rf_key_section(step, key);
    rf_section_require(&keys, "call");
    link_call parsed = {rf_key_call(&keys, "call"), rf_key_sources(&keys, "each"),
                        rf_first_parse(&keys)};
    rf_section_end(&keys);
    return parsed;
}

const rf_attachment *rf_attachment_parse(rf_section *step) {
    if (!rf_get(step->value, "attach") && !rf_get(step->value, "detach"))
        return NULL;
    rf_attachment *parsed = RF_NEW(step->reader->arena, rf_attachment, 1);
    *parsed = (rf_attachment){.attach = parse_link_call(step, "attach"),
                              .detach = parse_link_call(step, "detach"),
                              .detach_first = rf_key_flag(step, "detachFirst"),
                              .at_once = rf_key_flag(step, "atOnce"),
                              .about_part = rf_key_flag(step, "aboutPart")};
    const rf_field *all = &step->reader->kind->for_provider;
    size_t count = 0;
    for (const rf_field *field = all->fields; field < all->fields + all->field_count; field++) {
        if (rf_eq(field->update, step->name)) {
            parsed->field = field;
            parsed->detach_first |= field->type != RF_FIELD_LIST;
            count++;
        }
    }
    rf_section_insist(step, count == 1, NULL, "exactly one field must have `update: %s`",
                      step->name);
    return parsed;
}

static void check_link_call(rf_table_checker *checker, const link_call *link) {
    rf_check_request(checker, &link->request);
    rf_check_call(checker, link->request.where, link->request.call, link->each);
    rf_first_check(checker, link->first);
}

void rf_attachment_check(rf_table_checker *checker, const rf_attachment *attachment) {
    if (!attachment)
        return;
    check_link_call(checker, &attachment->attach);
    check_link_call(checker, &attachment->detach);
}

// The field's values in `these` that `others` lacks, as a list.
static const rf_value *difference(rf_operation *op, const rf_field *field, const rf_value *these,
                                  const rf_value *others) {
    if (field->type == RF_FIELD_LIST)
        return rf_strings_without(op->arena, these, others);
    rf_value *list = rf_list(op->arena);
    if (!rf_is_zero(these) && !rf_op_same(op, field->name, these, others))
        rf_push(op->arena, list, these);
    return list;
}

bool rf_attachment_update(rf_operation *op, const rf_attachment *attachment,
                          const rf_value *shown) {
    const rf_field *field = attachment->field;
    const rf_value *want = rf_op_var(op, field->name), *have = rf_get(shown, field->name);
    const rf_value *missing = difference(op, field, want, have);
    const rf_value *spare = difference(op, field, have, want);
    size_t to_do = rf_count(missing) + rf_count(spare);
    if (!to_do)
        return true;

    bool detaches = attachment->detach_first ? rf_count(spare) > 0 : !rf_count(missing);
    const link_call *link = detaches ? &attachment->detach : &attachment->attach;
    bool clear;
    bool going = rf_first_run(op, link->first, &clear);
    if (!clear)
        return going;
    const rf_value *values = detaches ? spare : missing;
    const rf_value *params = rf_op_with_each(op, &link->request, link->each,
                                             attachment->at_once ? values : rf_item(values, 0));
    bool last = to_do == (attachment->at_once ? rf_count(values) : 1);
    return attachment->about_part ? rf_op_step_on_part(op, link->request.call, params, last)
                                  : rf_op_step(op, link->request.call, params, last);
}
