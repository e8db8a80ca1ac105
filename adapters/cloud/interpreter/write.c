// Makes the table's creates, updates and deletes.
#include "adapters/cloud/interpreter/interpreter.h"

// Makes a step's call. If the step foresees the error, the message gives the step's advice.
static const rf_value *send(rf_operation *op, const rf_write_step *step, const rf_value *params) {
    const rf_value *output = rf_op_write(op, step->request.call, params);
    const rf_blocked *blocked = &step->blocked;
    if (blocked->code && op->refusal && rf_eq(op->refusal->code, blocked->code))
        rf_op_refuse(op, blocked->passes ? RF_FAULT_NOT_YET : RF_FAULT_INVALID, "%s: %s: %s",
                     step->request.call, blocked->code, blocked->advice);
    return output;
}

static rf_value *amended(rf_operation *op, rf_value *params) {
    return params && (!op->hooks->amend || op->hooks->amend(op, params)) ? params : NULL;
}

bool rf_op_create(rf_operation *op) {
    const rf_write_step *step = &op->table->create;
    if (step->overwrites && !rf_op_vacant(op))
        return false;
    bool has_target = op->kind->naming != RF_NAMED_BY_CLOUD || step->request.with;
    rf_value *params = has_target ? rf_op_with(op, &step->request) : rf_object(op->arena);
    params = rf_op_send_fields(op, params, op->variables, RF_IN_CREATE, NULL);
    const rf_value *output = send(op, step, amended(op, rf_op_send_tags(op, params)));
    if (!output)
        return false;
    rf_op_identify(op, output, step->id ? step->id : op->table->id, &op->result->found);
    if (rf_blank(op->result->found.id))
        return rf_op_refuse(op, RF_FAULT_UNKNOWN, "%s: the reply has no id", step->request.call);
    return true;
}

static bool clears_all(const rf_operation *op) {
    RF_EACH_OF(mapping, op->table->mappings)
        if (rf_eq(mapping->field->update, op->task->call) &&
            !rf_is_zero(rf_get(op->task->inputs, mapping->field->name)))
            return false;
    return true;
}

bool rf_op_update(rf_operation *op) {
    const char *name = op->task->call;
    const rf_write_step *step = rf_table_update(op->table, name);
    if (!step && op->hooks->update) {
        const rf_value *item = rf_op_existing(op);
        return item && op->hooks->update(op, item);
    }
    if (!step)
        return rf_op_refuse(op, RF_FAULT_INVALID, "%s has no update %s", op->kind->name, name);
    if (step->reads_first && !rf_op_existing(op))
        return false;
    rf_value *params = rf_op_with(op, &step->request);
    if (step->clear && clears_all(op))
        return rf_op_step(op, step->clear, params, true);
    params = rf_op_send_fields(op, params, op->task->inputs, RF_IN_UPDATE, name);
    return send(op, step, amended(op, params)) != NULL;
}

// The first thing in a listing that stands in the way of the delete.
static const rf_value *obstacle(const rf_cleanup_step *step, const rf_value *listing) {
    const rf_value *items = rf_at(listing, step->items);
    if (rf_is(items, RF_OBJECT))
        return items;
    RF_EACH(item, items)
        if (!step->unless || !rf_true(rf_get(item->value, step->unless)))
            return item->value;
    return NULL;
}

static bool clear_away(rf_operation *op, const rf_cleanup_step *step, const rf_value *item) {
    rf_value *params = rf_op_target(op);
    if (!params)
        return false;
    RF_EACH(member, step->each)
        rf_set(op->arena, params, member->key, rf_op_pick(op, item, rf_str(member->value)));
    if (rf_op_step(op, step->request.call, params, false))
        return true;
    // "Not found" is about the obstacle here, and must not pass for the object's absence.
    if (op->result->fault == RF_FAULT_ABSENT)
        op->result->fault = RF_FAULT_NOT_YET;
    return false;
}

bool rf_op_delete(rf_operation *op) {
    const rf_write_step *step = &op->table->remove;
    RF_EACH_OF(first, step->first) {
        if (first->when && !rf_op_any_set(op, first->when))
            continue;
        const rf_reply *reply = rf_op_try(op, first->list, rf_op_target(op));
        if ((!reply || reply->fault) && !rf_op_missed(op, reply))
            return false;
        const rf_value *item = reply->fault ? NULL : obstacle(first, reply->value);
        if (item)
            return clear_away(op, first, item);
    }
    rf_value *params =
        rf_op_send_fields(op, rf_op_with(op, &step->request), op->task->inputs, RF_IN_DELETE, NULL);
    return send(op, step, params) != NULL;
}
