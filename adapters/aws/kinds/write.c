// The table's creates, updates and deletes.
#include "adapters/aws/kinds/operation.h"

// Makes a step's call. Where the step foresees the refusal, the message gives its way out.
static const rf_value *send(rf_operation *e, const rf_value *step, const rf_value *params) {
    const char *call = rf_get_str(step, "call");
    const rf_value *output = rf_op_write(e, call, params);
    const rf_value *blocked = rf_get(step, "blocked");
    if (blocked && e->refusal && rf_eq(e->refusal->code, rf_get_str(blocked, "code")))
        rf_op_refuse(e, rf_true(rf_get(blocked, "passes")) ? RF_FAULT_NOT_YET : RF_FAULT_INVALID,
                     "%s: %s: %s", call, e->refusal->code, rf_get_str(blocked, "advice"));
    return output;
}

static rf_value *amended(rf_operation *e, rf_value *params) {
    return params && (!e->code->amend || e->code->amend(e, params)) ? params : NULL;
}

bool rf_op_create(rf_operation *e) {
    const rf_value *step = rf_get(e->calls, "create");
    if (rf_true(rf_get(step, "overwrites")) && !rf_op_vacant(e))
        return false;
    bool has_target = e->kind->naming != RF_NAMED_BY_CLOUD || rf_get(step, "with");
    rf_value *params = has_target ? rf_op_with(e, step) : rf_object(e->arena);
    params = rf_op_send_fields(e, params, e->variables, "create", NULL);
    const rf_value *output = send(e, step, amended(e, rf_op_send_tags(e, params)));
    if (!output)
        return false;
    const char *id_path = rf_get_str(rf_get(step, "id") ? step : e->calls, "id");
    rf_op_identify(e, output, id_path, &e->result->found);
    if (rf_blank(e->result->found.id))
        return rf_op_refuse(e, RF_FAULT_UNKNOWN, "%s: the reply has no id",
                            rf_get_str(step, "call"));
    return true;
}

static bool clears_all(const rf_operation *e) {
    const rf_field *all = &e->kind->for_provider;
    for (const rf_field *field = all->fields; field < all->fields + all->field_count; field++)
        if (rf_eq(field->update, e->task->call) &&
            !rf_is_zero(rf_get(e->task->inputs, field->name)))
            return false;
    return true;
}

bool rf_op_update(rf_operation *e) {
    const char *name = e->task->call;
    const rf_value *step = rf_get(rf_get(e->calls, "updates"), name);
    if (!step && e->code->update) {
        const rf_value *item = rf_op_existing(e);
        return item && e->code->update(e, item);
    }
    if (!step)
        return rf_op_refuse(e, RF_FAULT_INVALID, "%s has no update %s", e->kind->name, name);
    const char *clear = rf_get_str(step, "clear");
    if (clear && clears_all(e))
        return rf_op_step(e, clear, rf_op_with(e, step), true);
    rf_value *params = rf_op_send_fields(e, rf_op_with(e, step), e->task->inputs, "update", name);
    return send(e, step, amended(e, params)) != NULL;
}

// The first thing in a listing that stands in the way of the delete.
static const rf_value *obstacle(const rf_value *step, const rf_value *listing) {
    const rf_value *items = rf_at(listing, rf_get_str(step, "items"));
    if (rf_is(items, RF_OBJECT))
        return items;
    const char *unless = rf_get_str(step, "unless");
    RF_EACH(item, items)
        if (!unless || !rf_true(rf_get(item->value, unless)))
            return item->value;
    return NULL;
}

static bool clear_away(rf_operation *e, const rf_value *step, const rf_value *item) {
    rf_value *params = rf_op_target(e);
    if (!params)
        return false;
    RF_EACH(member, rf_get(step, "each"))
        rf_set(e->arena, params, member->key, rf_op_pick(e, item, rf_str(member->value)));
    if (rf_op_step(e, rf_get_str(step, "call"), params, false))
        return true;
    // That the obstacle has gone says nothing of the object.
    if (e->result->fault == RF_FAULT_ABSENT)
        e->result->fault = RF_FAULT_NOT_YET;
    return false;
}

bool rf_op_delete(rf_operation *e) {
    const rf_value *step = rf_get(e->calls, "delete");
    RF_EACH(first, rf_get(step, "first")) {
        if (!rf_op_applies(e, first->value))
            continue;
        const rf_reply *reply = rf_op_try(e, rf_get_str(first->value, "list"), rf_op_target(e));
        if (!reply)
            return false;
        if (reply->fault && reply->fault != RF_FAULT_ABSENT)
            return rf_op_fail(e, reply);
        const rf_value *item = reply->fault ? NULL : obstacle(first->value, reply->value);
        if (item)
            return clear_away(e, first->value, item);
    }
    rf_value *params = rf_op_send_fields(e, rf_op_with(e, step), e->task->inputs, "delete", NULL);
    return send(e, step, params) != NULL;
}

bool rf_op_delete_found(rf_operation *e, const rf_value *item) {
    (void)item;
    return rf_op_delete(e);
}
