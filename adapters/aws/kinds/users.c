// Says what would make AWS refuse an object's delete, from the table's `delete.users`.
#include "adapters/aws/kinds/operation.h"

rf_value *rf_op_add_user(rf_operation *e, const char *what, const char *id, const char *service) {
    rf_value *user = rf_object(e->arena);
    rf_set_str(e->arena, user, "what", what);
    rf_set_str(e->arena, user, "id", id);
    rf_set_str(e->arena, user, "service", service);
    rf_push(e->arena, e->users, user);
    return user;
}

// Whether the item has, at one of the paths, the value that is given for that path.
static bool matches(rf_operation *e, const rf_value *item, const rf_value *tests) {
    const rf_value *filled = rf_op_fill(e, tests);
    RF_EACH(test, filled)
        RF_EACH(value, rf_op_items(e, item, rf_string(e->arena, test->key)))
            if (rf_equal(value->value, test->value))
                return true;
    return false;
}

static bool is_in_the_way(rf_operation *e, const rf_value *step, const rf_value *item) {
    const rf_value *only = rf_get(step, "only"), *except = rf_get(step, "except");
    return (!only || matches(e, item, only)) && !(except && matches(e, item, except));
}

static bool is_cleared_by_delete(const rf_operation *e, const rf_value *step) {
    RF_EACH(name, rf_get(step, "unless"))
        if (!rf_is_zero(rf_get(e->task->inputs, rf_str(name->value))))
            return true;
    return false;
}

static void add_item(rf_operation *e, const rf_value *step, const rf_value *item) {
    const char *id = rf_str(rf_op_pick(e, item, rf_get_str(step, "id")));
    const char *name = rf_str(rf_op_pick(e, item, rf_get_str(step, "name")));
    const char *what = rf_get_str(step, "what"), *service = rf_ec2_owning_service(item);
    if (name || id)
        what = rf_format(e->arena, "%s %s", what, name ? name : id);
    rf_value *user = rf_op_add_user(e, what, service ? NULL : id, service);
    rf_set(e->arena, user, "idle", rf_get(step, "idle"));
    RF_EACH(path, rf_get(step, "alias"))
        if (rf_blank(rf_get_str(user, "alias")))
            rf_set(e->arena, user, "alias", rf_op_pick(e, item, rf_str(path->value)));
}

// What a step lists; without a `list`, the object itself. NULL if there is nothing.
static const rf_value *listing_of(rf_operation *e, const rf_value *step) {
    const char *call = rf_get_str(step, "list");
    if (!call)
        return rf_op_var(e, "item");
    const rf_value *params = rf_op_with(e, step);
    const rf_reply *reply = rf_true(rf_get(step, "onePage")) ? rf_op_try_page(e, call, params)
                                                             : rf_op_try(e, call, params);
    if (reply && reply->fault)
        (void)rf_op_missed(e, reply);
    return reply ? reply->value : NULL;
}

static void take_step(rf_operation *e, const rf_value *step) {
    if (is_cleared_by_delete(e, step))
        return;
    if (rf_get(step, "interfaces")) {
        (void)rf_ec2_add_interface_users(e, rf_get_str(step, "interfaces"), rf_op_text(e, "id"),
                                         false);
        return;
    }
    const rf_value *items = rf_op_items(e, listing_of(e, step), rf_get(step, "items"));
    RF_EACH(item, items)
        if (is_in_the_way(e, step, item->value))
            add_item(e, step, item->value);
}

// Each once, though an instance has several interfaces and a key several versions.
static const char *distinct_users(rf_operation *e) {
    const rf_value *by_words = rf_group_by(e->arena, e->users, "what");
    rf_value *users = rf_list(e->arena);
    RF_EACH(alike, by_words)
        rf_push(e->arena, users, rf_item(alike->value, 0));
    return rf_json(e->arena, users);
}

bool rf_op_users(rf_operation *e) {
    const rf_value *item;
    if (!rf_op_fetch(e, &item))
        return false;
    e->users = rf_list(e->arena);
    if (item && e->presence != RF_FOREIGN) {
        rf_set(e->arena, e->variables, "item", item);
        RF_EACH(step, rf_at(e->calls, "delete.users"))
            take_step(e, step->value);
        if (e->code->users)
            (void)e->code->users(e, item);
    }
    if (e->waiting || e->result->fault)
        return false;
    e->result->result = distinct_users(e);
    return true;
}
