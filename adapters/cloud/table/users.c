// Says what would make AWS refuse an object's delete, from the table's `delete.users`.
#include "adapters/cloud/table/operation.h"

rf_value *rf_op_add_user(rf_operation *op, const char *what, const char *id, const char *service) {
    rf_value *user = rf_object(op->arena);
    rf_set_str(op->arena, user, "what", what);
    rf_set_str(op->arena, user, "id", id);
    rf_set_str(op->arena, user, "service", service);
    rf_push(op->arena, op->users, user);
    return user;
}

// Whether the item has, at one of the paths, the value that is given for that path.
static bool matches(rf_operation *op, const rf_value *item, const rf_value *tests) {
    const rf_value *filled = rf_op_fill(op, tests);
    RF_EACH(test, filled)
        RF_EACH(value, rf_op_items(op, item, rf_string(op->arena, test->key)))
            if (rf_equal(value->value, test->value))
                return true;
    return false;
}

static bool is_in_the_way(rf_operation *op, const rf_value *step, const rf_value *item) {
    const rf_value *only = rf_get(step, "only"), *except = rf_get(step, "except");
    return (!only || matches(op, item, only)) && !(except && matches(op, item, except));
}

static bool is_cleared_by_delete(const rf_operation *op, const rf_value *step) {
    RF_EACH(name, rf_get(step, "unless"))
        if (!rf_is_zero(rf_get(op->task->inputs, rf_str(name->value))))
            return true;
    return false;
}

static void add_item(rf_operation *op, const rf_value *step, const rf_value *item) {
    const char *id = rf_str(rf_op_pick(op, item, rf_get_str(step, "id")));
    const char *name = rf_str(rf_op_pick(op, item, rf_get_str(step, "name")));
    const char *what = rf_get_str(step, "what"), *service = rf_ec2_owning_service(item);
    if (name || id)
        what = rf_format(op->arena, "%s %s", what, name ? name : id);
    rf_value *user = rf_op_add_user(op, what, service ? NULL : id, service);
    rf_set(op->arena, user, "idle", rf_get(step, "idle"));
    RF_EACH(path, rf_get(step, "alias"))
        if (rf_blank(rf_get_str(user, "alias")))
            rf_set(op->arena, user, "alias", rf_op_pick(op, item, rf_str(path->value)));
}

// What a step lists; without a `list`, the object itself. NULL if there is nothing.
static const rf_value *listing_of(rf_operation *op, const rf_value *step) {
    const char *call = rf_get_str(step, "list");
    if (!call)
        return rf_op_var(op, "item");
    const rf_value *params = rf_op_with(op, step);
    const rf_reply *reply = rf_true(rf_get(step, "onePage")) ? rf_op_try_page(op, call, params)
                                                             : rf_op_try(op, call, params);
    if (reply && reply->fault)
        (void)rf_op_missed(op, reply);
    return reply ? reply->value : NULL;
}

static void take_step(rf_operation *op, const rf_value *step) {
    if (is_cleared_by_delete(op, step))
        return;
    if (rf_get(step, "interfaces")) {
        (void)rf_ec2_add_interface_users(op, rf_get_str(step, "interfaces"), rf_op_text(op, "id"),
                                         false);
        return;
    }
    const rf_value *items = rf_op_items(op, listing_of(op, step), rf_get(step, "items"));
    RF_EACH(item, items)
        if (is_in_the_way(op, step, item->value))
            add_item(op, step, item->value);
}

// Each once, though an instance has several interfaces and a key several versions.
static const char *distinct_users(rf_operation *op) {
    const rf_value *by_words = rf_group_by(op->arena, op->users, "what");
    rf_value *users = rf_list(op->arena);
    RF_EACH(alike, by_words)
        rf_push(op->arena, users, rf_item(alike->value, 0));
    return rf_json(op->arena, users);
}

bool rf_op_users(rf_operation *op) {
    const rf_value *item;
    if (!rf_op_fetch(op, &item))
        return false;
    op->users = rf_list(op->arena);
    if (item && op->presence != RF_FOREIGN) {
        rf_set(op->arena, op->variables, "item", item);
        RF_EACH(step, rf_at(op->calls, "delete.users"))
            take_step(op, step->value);
        if (op->hooks->users)
            (void)op->hooks->users(op, item);
    }
    if (op->waiting || op->result->fault)
        return false;
    op->result->result = distinct_users(op);
    return true;
}
