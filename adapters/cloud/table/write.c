// The table's creates, updates and deletes.
#include "adapters/cloud/table/operation.h"

// Makes a step's call. Where the step foresees the refusal, the message gives its way out.
static const rf_value *send(rf_operation *op, const rf_value *step, const rf_value *params) {
    const char *call = rf_get_str(step, "call");
    const rf_value *output = rf_op_write(op, call, params);
    const rf_value *blocked = rf_get(step, "blocked");
    if (blocked && op->refusal && rf_eq(op->refusal->code, rf_get_str(blocked, "code")))
        rf_op_refuse(op, rf_true(rf_get(blocked, "passes")) ? RF_FAULT_NOT_YET : RF_FAULT_INVALID,
                     "%s: %s: %s", call, op->refusal->code, rf_get_str(blocked, "advice"));
    return output;
}

static rf_value *amended(rf_operation *op, rf_value *params) {
    return params && (!op->hooks->amend || op->hooks->amend(op, params)) ? params : NULL;
}

bool rf_op_create(rf_operation *op) {
    const rf_value *step = rf_get(op->calls, "create");
    if (rf_true(rf_get(step, "overwrites")) && !rf_op_vacant(op))
        return false;
    bool has_target = op->kind->naming != RF_NAMED_BY_CLOUD || rf_get(step, "with");
    rf_value *params = has_target ? rf_op_with(op, step) : rf_object(op->arena);
    params = rf_op_send_fields(op, params, op->variables, "create", NULL);
    const rf_value *output = send(op, step, amended(op, rf_op_send_tags(op, params)));
    if (!output)
        return false;
    const char *id_path = rf_get_str(rf_get(step, "id") ? step : op->calls, "id");
    rf_op_identify(op, output, id_path, &op->result->found);
    if (rf_blank(op->result->found.id))
        return rf_op_refuse(op, RF_FAULT_UNKNOWN, "%s: the reply has no id",
                            rf_get_str(step, "call"));
    return true;
}

static bool clears_all(const rf_operation *op) {
    const rf_field *all = &op->kind->for_provider;
    for (const rf_field *field = all->fields; field < all->fields + all->field_count; field++)
        if (rf_eq(field->update, op->task->call) &&
            !rf_is_zero(rf_get(op->task->inputs, field->name)))
            return false;
    return true;
}

bool rf_op_update(rf_operation *op) {
    const char *name = op->task->call;
    const rf_value *step = rf_get(rf_get(op->calls, "updates"), name);
    if (!step && op->hooks->update) {
        const rf_value *item = rf_op_existing(op);
        return item && op->hooks->update(op, item);
    }
    if (!step)
        return rf_op_refuse(op, RF_FAULT_INVALID, "%s has no update %s", op->kind->name, name);
    const char *clear = rf_get_str(step, "clear");
    if (clear && clears_all(op))
        return rf_op_step(op, clear, rf_op_with(op, step), true);
    rf_value *params =
        rf_op_send_fields(op, rf_op_with(op, step), op->task->inputs, "update", name);
    return send(op, step, amended(op, params)) != NULL;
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

static bool clear_away(rf_operation *op, const rf_value *step, const rf_value *item) {
    rf_value *params = rf_op_target(op);
    if (!params)
        return false;
    RF_EACH(member, rf_get(step, "each"))
        rf_set(op->arena, params, member->key, rf_op_pick(op, item, rf_str(member->value)));
    if (rf_op_step(op, rf_get_str(step, "call"), params, false))
        return true;
    // That the obstacle has gone says nothing of the object.
    if (op->result->fault == RF_FAULT_ABSENT)
        op->result->fault = RF_FAULT_NOT_YET;
    return false;
}

bool rf_op_delete(rf_operation *op) {
    const rf_value *step = rf_get(op->calls, "delete");
    RF_EACH(first, rf_get(step, "first")) {
        if (!rf_op_applies(op, first->value))
            continue;
        const rf_reply *reply = rf_op_try(op, rf_get_str(first->value, "list"), rf_op_target(op));
        if (!reply)
            return false;
        if (reply->fault && reply->fault != RF_FAULT_ABSENT)
            return rf_op_fail(op, reply);
        const rf_value *item = reply->fault ? NULL : obstacle(first->value, reply->value);
        if (item)
            return clear_away(op, first->value, item);
    }
    rf_value *params =
        rf_op_send_fields(op, rf_op_with(op, step), op->task->inputs, "delete", NULL);
    return send(op, step, params) != NULL;
}

bool rf_op_delete_found(rf_operation *op, const rf_value *item) {
    (void)item;
    return rf_op_delete(op);
}
