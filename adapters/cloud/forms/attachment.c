// The form `attach` and `detach`: a field that is kept with one call to add a value and another to
// remove one.
//
//     updates:
//       role:
//         attach: {call: AddRoleToInstanceProfile, each: {RoleName: .}}
//         detach: {call: RemoveRoleFromInstanceProfile, each: {RoleName: .}}
//
// For a field with a single value, the old value is detached first, since the object has room for
// only one. For a list, new values are attached first, so that a role, say, never lacks a
// permission that both its old and its new policies grant. `detachFirst` reverses that order.
#include "adapters/cloud/forms/read_forms.h"
#include "adapters/cloud/forms/write_forms.h"
#include "refold/meaning.h"

#include <fnmatch.h>

typedef struct {
    rf_call_spec request;
    const rf_value *each; // {PARAMETER: source in the value}
    bool mapped;          // the values go at the field's own member, as its mapping spells them
    const rf_first_steps *first;
} link_call;

struct rf_attachment {
    const rf_field *field;
    link_call attach, detach;
    const char *by;           // for a list of objects: the member that identifies an entry
    const rf_value *defaults; // members for the entries that lack them
    const rf_value *leading;  // patterns of the names whose entries must share the first call
    bool detach_first;
    size_t at_once;  // a call takes a list of at most so many values; 0 if it takes just a value
    bool about_part; // "not found" may be about the other end of the attachment
};

static link_call parse_link_call(rf_section *step, const char *key) {
    rf_section_require(step, key);
    rf_section keys = rf_key_section(step, key);
    rf_section_require(&keys, "call");
    link_call parsed = {rf_key_call(&keys, "call"), rf_key_sources(&keys, "each"),
                        rf_key_flag(&keys, "mapped"), rf_first_parse(&keys)};
    rf_section_end(&keys);
    return parsed;
}

const rf_attachment *rf_attachment_parse(rf_section *step) {
    if (!rf_get(step->value, "attach") && !rf_get(step->value, "detach"))
        return NULL;
    bool all_at_once = rf_true(rf_key_any(step, "atOnce"));
    rf_attachment *parsed = RF_NEW(step->reader->arena, rf_attachment, 1);
    *parsed = (rf_attachment){.attach = parse_link_call(step, "attach"),
                              .detach = parse_link_call(step, "detach"),
                              .by = rf_key_text(step, "by"),
                              .detach_first = rf_key_flag(step, "detachFirst"),
                              .defaults = rf_key_typed(step, "defaults", RF_OBJECT),
                              .leading = rf_key_texts(step, "leading"),
                              .at_once = all_at_once ? SIZE_MAX : rf_key_count(step, "atOnce", 0),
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
    const rf_field *entry = parsed->field ? parsed->field->element : NULL;
    bool has_objects = entry && entry->type == RF_FIELD_OBJECT;
    rf_section_insist(step,
                      parsed->by ? has_objects && rf_field_named(entry, parsed->by) : !has_objects,
                      "by", "must be given for a list of objects, and name one of their members");
    RF_EACH(member, parsed->defaults)
        rf_section_insist(step, has_objects && rf_field_named(entry, member->key), "defaults",
                          "the entries have no member %s", member->key);
    rf_section_insist(step, !parsed->leading || parsed->by, "leading", "needs `by`");
    rf_section_insist(step, parsed->at_once || !(parsed->attach.mapped || parsed->detach.mapped),
                      NULL, "`mapped` needs `atOnce`");
    return parsed;
}

static void check_link_call(rf_table_checker *checker, const rf_field *field,
                            const link_call *link) {
    RF_EACH_OF(mapping, checker->table->mappings)
        if (link->mapped && mapping->field == field)
            rf_check_path(checker, link->request.where, link->request.call, RF_API_REQUEST,
                          mapping->member[RF_IN_UPDATE]);
    rf_check_request(checker, &link->request);
    rf_check_call(checker, link->request.where, link->request.call, link->each);
    rf_first_check(checker, link->first);
}

void rf_attachment_check(rf_table_checker *checker, const rf_attachment *attachment) {
    if (!attachment)
        return;
    check_link_call(checker, attachment->field, &attachment->attach);
    check_link_call(checker, attachment->field, &attachment->detach);
}

// Gives {NAME: [ENTRY, ...]}, with each name in its normal spelling.
static const rf_value *by_name(rf_arena *arena, const rf_attachment *attachment,
                               const rf_value *entries) {
    const rf_field *member = rf_field_named(attachment->field->element, attachment->by);
    rf_value *groups = rf_object(arena);
    RF_EACH(entry, entries) {
        const char *name = rf_str(rf_normal(arena, member, rf_get(entry->value, attachment->by)));
        if (name)
            rf_push_under(arena, groups, name, entry->value);
    }
    return groups;
}

// The values in `these` that `others` lacks, as a list. With `by`, entries are matched by that
// member, and `compare` also includes each entry that its match in `others` doesn't satisfy.
static const rf_value *difference(rf_operation *op, const rf_attachment *attachment,
                                  const rf_value *these, const rf_value *others, bool compare) {
    const rf_field *field = attachment->field;
    if (field->type == RF_FIELD_LIST && !attachment->by)
        return rf_strings_without(op->arena, these, others);
    rf_value *list = rf_list(op->arena);
    if (!attachment->by) {
        if (!rf_is_zero(these) && !rf_op_same(op, field->name, these, others))
            rf_push(op->arena, list, these);
        return list;
    }
    const rf_value *others_by_name = by_name(op->arena, attachment, others);
    RF_EACH(named, by_name(op->arena, attachment, these)) {
        const rf_value *other = rf_get(others_by_name, named->key);
        if (!other || (compare && !rf_satisfies(op->arena, field, named->value, other)))
            rf_push(op->arena, list, rf_item(named->value, 0));
    }
    return list;
}

// The values to detach. If other resources add to the list too, only the values in the change's
// `from` may go: the engine has checked that no other resource manages those.
static const rf_value *spare_values(rf_operation *op, const rf_attachment *attachment,
                                    const rf_value *want, const rf_value *have) {
    const rf_value *spare = difference(op, attachment, have, want, false);
    if (!attachment->field->others_add)
        return spare;
    const rf_value *may_go = rf_get(rf_get(op->task->changes, attachment->field->name), "from");
    const rf_value *must_stay = difference(op, attachment, spare, may_go, false);
    return difference(op, attachment, spare, must_stay, false);
}

static bool leads(const rf_attachment *attachment, const rf_value *entry) {
    RF_EACH(pattern, attachment->leading)
        if (fnmatch(rf_str(pattern->value), rf_get_str(entry, attachment->by), 0) == 0)
            return true;
    return false;
}

// The values for the next call, as a list.
static const rf_value *next_values(rf_arena *arena, const rf_attachment *attachment,
                                   const rf_value *values) {
    size_t most = attachment->at_once ? attachment->at_once : 1;
    rf_value *next = rf_list(arena);
    for (int leading = 1; leading >= 0; leading--)
        RF_EACH(each, values)
            if (rf_count(next) < most && leads(attachment, each->value) == leading)
                rf_push(arena, next,
                        attachment->defaults ? rf_merge(arena, attachment->defaults, each->value)
                                             : each->value);
    return next;
}

static const rf_value *link_params(rf_operation *op, const rf_attachment *attachment,
                                   const link_call *link, const rf_value *values) {
    rf_value *params = rf_op_with_each(op, &link->request, link->each,
                                       attachment->at_once ? values : rf_item(values, 0));
    if (!link->mapped)
        return params;
    const rf_field *field = attachment->field;
    return rf_op_send_fields(op, params, rf_with(op->arena, NULL, field->name, values),
                             RF_IN_UPDATE, field->update);
}

// For a read that shows nothing to do. If the engine's read lacked a value, one of the two lags,
// and this one may be of an earlier object with the name. So the update must not count as made.
static bool engine_agrees(rf_operation *op, const rf_attachment *attachment, const rf_value *want) {
    // The engine read with the old inputs, so it didn't ask for an entry that has its default.
    want = rf_picks_without_named(op, attachment->field, want);
    const char *name = attachment->field->name;
    const rf_value *seen = rf_get(rf_get(op->task->changes, name), "from");
    return !seen || !rf_count(difference(op, attachment, want, seen, false)) ||
           rf_op_refuse(op, RF_FAULT_NOT_YET, "two reads disagree about %s", name);
}

bool rf_attachment_update(rf_operation *op, const rf_attachment *attachment,
                          const rf_value *shown) {
    const rf_field *field = attachment->field;
    const rf_value *want = rf_op_var(op, field->name), *have = rf_get(shown, field->name);
    const rf_value *missing = difference(op, attachment, want, have, true);
    const rf_value *spare = spare_values(op, attachment, want, have);
    size_t to_do = rf_count(missing) + rf_count(spare);
    if (!to_do)
        return engine_agrees(op, attachment, want);

    bool detaches = attachment->detach_first ? rf_count(spare) > 0 : !rf_count(missing);
    const link_call *link = detaches ? &attachment->detach : &attachment->attach;
    bool clear;
    bool going = rf_first_run(op, link->first, &clear);
    if (!clear)
        return going;
    const rf_value *values = next_values(op->arena, attachment, detaches ? spare : missing);
    const rf_value *params = link_params(op, attachment, link, values);
    bool last = to_do == rf_count(values);
    return attachment->about_part ? rf_op_step_on_part(op, link->request.call, params, last)
                                  : rf_op_step(op, link->request.call, params, last);
}
