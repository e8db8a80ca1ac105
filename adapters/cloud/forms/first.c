// The form `first`: what must be cleared away before a write can succeed, one call for each task.
//
//     first:
//       - {when: [forceDestroy], list: ListAccessKeys, items: AccessKeyMetadata,
//          call: DeleteAccessKey, each: {AccessKeyId: AccessKeyId}}
//
// Without `list`, the obstacles are in the object's own item. Without `items` either, the obstacle
// is the state of the object itself, such as a protection that is switched on.
#include "adapters/cloud/forms/selection.h"
#include "adapters/cloud/forms/write_forms.h"

typedef struct {
    const rf_value *when; // the step applies if one of these inputs is set; NULL for always
    const char *list;
    const rf_value *list_with; // NULL to send the target
    bool one_page;
    bool also; // the item needs the table's `also` reads
    rf_selection obstacles;
    rf_call_spec request;
    const rf_value *each; // {PARAMETER: source in the obstacle}
    const char *refuse;   // in place of a call: the message for an obstacle that can't be removed
} first_step;

struct rf_first_steps {
    RF_ARRAY(first_step) all;
};

static first_step parse_step(rf_section *keys) {
    first_step step = {.when = rf_key_inputs(keys, "when"),
                       .list = rf_key_text(keys, "list"),
                       .list_with = rf_key_template(keys, "listWith"),
                       .one_page = rf_key_flag(keys, "onePage"),
                       .also = rf_key_flag(keys, "also"),
                       .obstacles = rf_selection_parse(keys),
                       .request = rf_key_call(keys, "call"),
                       .each = rf_key_sources(keys, "each"),
                       .refuse = rf_key_text(keys, "refuse")};
    rf_section_insist(keys, !step.request.call != !step.refuse, NULL, "give `call` or `refuse`");
    rf_section_insist(keys, step.obstacles.items || step.obstacles.only || step.obstacles.except,
                      NULL, "the step would never end: give `items`, `only` or `except`");
    rf_section_insist(keys, step.list || !(step.list_with || step.one_page), NULL,
                      "`listWith` and `onePage` need `list`");
    return step;
}

const rf_first_steps *rf_first_parse(rf_section *step) {
    rf_first_steps *steps = RF_NEW(step->reader->arena, rf_first_steps, 1);
    RF_KEY_ARRAY(steps->all, first_step, step, "first", RF_LIST, parse_step);
    return steps->all.count ? steps : NULL;
}

bool rf_first_needs_item(const rf_first_steps *steps) {
    if (!steps)
        return false;
    RF_EACH_OF(step, steps->all)
        if (!step->list)
            return true;
    return false;
}

void rf_first_check(rf_table_checker *checker, const rf_first_steps *steps) {
    if (!steps)
        return;
    RF_EACH_OF(step, steps->all) {
        const rf_call_spec list = {step->list, step->list_with, step->request.where};
        checker->for_fields = step->when;
        rf_check_request(checker, &list);
        rf_selection_check(checker, &step->obstacles, &list);
        rf_check_request(checker, &step->request);
        rf_check_call(checker, list.where, step->request.call, step->each);
    }
    checker->for_fields = NULL;
}

// Sets *from to the item or listing in which to look for obstacles. If the listing says "not
// found", there are no obstacles and *from stays NULL.
static bool look(rf_operation *op, const first_step *step, const rf_value **from) {
    if (!step->list) {
        *from = rf_op_var(op, "item"); // NULL in the delete of an object too new for reads to show
        if (!*from || !step->also)
            return true;
        *from = rf_op_complete(op, *from);
        return *from != NULL;
    }
    const rf_value *params = rf_op_with(op, &(rf_call_spec){.with = step->list_with});
    const rf_reply *reply = (step->one_page ? rf_op_try_page : rf_op_try)(op, step->list, params);
    if (!reply || reply->fault)
        return rf_op_missed(op, reply);
    *from = reply->value;
    return true;
}

static bool clear_away(rf_operation *op, const first_step *step, const rf_value *obstacle) {
    if (step->refuse)
        return rf_op_refuse(op, RF_FAULT_INVALID, "%s", step->refuse);
    const rf_value *params = rf_op_with_each(op, &step->request, step->each, obstacle);
    return step->obstacles.items ? rf_op_step_on_part(op, step->request.call, params, false)
                                 : rf_op_step(op, step->request.call, params, false);
}

bool rf_first_run(rf_operation *op, const rf_first_steps *steps, bool *clear) {
    *clear = !steps;
    if (!steps)
        return true;
    RF_EACH_OF(step, steps->all) {
        const rf_value *from = NULL;
        if (step->when && !rf_op_any_set(op, step->when))
            continue;
        if (!look(op, step, &from))
            return false;
        const rf_value *obstacle = rf_item(rf_select(op, &step->obstacles, from), 0);
        if (op->result->fault) // a test lacked a variable
            return false;
        if (obstacle)
            return clear_away(op, step, obstacle);
    }
    *clear = true;
    return true;
}
