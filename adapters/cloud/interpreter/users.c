// Finds what would make the cloud refuse an object's delete, from the table's `delete.users`.
#include "adapters/cloud/forms/selection.h"
#include "adapters/cloud/interpreter/interpreter.h"

rf_value *rf_op_add_user(rf_operation *op, const char *what, const char *id, const char *service) {
    rf_value *user = rf_object(op->arena);
    rf_set_str(op->arena, user, "what", what);
    rf_set_str(op->arena, user, "id", id);
    rf_set_str(op->arena, user, "service", service);
    rf_push(op->arena, op->users, user);
    return user;
}

static void add_item(rf_operation *op, const rf_users_step *step, const rf_value *item) {
    const rf_dialect *dialect = op->table->dialect;
    rf_set(op->arena, op->variables, "entry", item);
    const char *words = rf_str(rf_op_fill_if_known(op, rf_string(op->arena, step->what)));
    words = words ? words : "a user";
    const char *id = rf_str(rf_op_pick(op, item, step->id));
    const char *name = rf_str(rf_op_pick(op, item, step->name));
    const char *service = dialect->owning_service ? dialect->owning_service(item) : NULL;
    const char *what = name || id ? rf_format(op->arena, "%s %s", words, name ? name : id) : words;
    rf_value *user = rf_op_add_user(op, what, service ? NULL : id, service);
    rf_set(op->arena, user, "idle", step->idle ? rf_bool(true) : NULL);
    RF_EACH(path, step->alias)
        if (rf_blank(rf_get_str(user, "alias")))
            rf_set(op->arena, user, "alias", rf_op_pick(op, item, rf_str(path->value)));
}

// The reply to the step's `list`, or the object's own item if the step has no `list`. NULL if the
// call failed or has no reply yet.
static const rf_value *listing_of(rf_operation *op, const rf_users_step *step) {
    const char *call = step->list.call;
    if (!call)
        return rf_op_var(op, "item");
    const rf_value *params = rf_op_with(op, &step->list);
    const rf_reply *reply =
        step->one_page ? rf_op_try_page(op, call, params) : rf_op_try(op, call, params);
    if (reply && reply->fault)
        (void)rf_op_missed(op, reply);
    return reply ? reply->value : NULL;
}

static void take_step(rf_operation *op, const rf_users_step *step) {
    if (rf_op_any_set(op, step->unless)) // such as forceDestroy: the delete clears these away
        return;
    if (step->interfaces) {
        const char *value = rf_str(rf_op_pick(op, rf_op_var(op, "item"), step->of));
        if (!rf_blank(value))
            (void)op->table->dialect->interface_users(op, step->interfaces, value,
                                                      step->only_public);
        return;
    }
    RF_EACH(item, rf_select(op, &step->selection, listing_of(op, step)))
        add_item(op, step, item->value);
}

// A user may be found twice: an instance has several interfaces, and an S3 key several versions.
static const char *distinct_users(rf_operation *op) {
    const rf_value *by_words = rf_group_by(op->arena, op->users, "what");
    rf_value *users = rf_list(op->arena);
    RF_EACH(alike, by_words)
        rf_push(op->arena, users, rf_item(alike->value, 0));
    return rf_json(op->arena, users);
}

static void gather_users(rf_operation *op, const rf_value *item) {
    RF_EACH_OF(step, op->table->remove.users)
        take_step(op, step);
    if (op->hooks->users)
        (void)op->hooks->users(op, item);
}

bool rf_op_users(rf_operation *op) {
    const rf_value *item = NULL;
    if (!op->hooks->skips_read && !rf_op_fetch(op, &item))
        return false;
    op->users = rf_list(op->arena);
    if (op->hooks->skips_read || (item && op->presence != RF_FOREIGN)) {
        rf_set(op->arena, op->variables, "item", item);
        gather_users(op, item);
    }
    if (op->waiting || op->result->fault)
        return false;
    op->result->result = distinct_users(op);
    return true;
}

static bool has_only_idle_users(rf_operation *op) {
    op->users = rf_list(op->arena);
    gather_users(op, rf_op_var(op, "item"));
    RF_EACH(user, op->users)
        if (!rf_true(rf_get(user->value, "idle")))
            return false;
    return true;
}

// The first step with `unlink` that finds a user, or NULL. Sets *link to that user's entry.
static const rf_users_step *first_link(rf_operation *op, const rf_value **link) {
    RF_EACH_OF(step, op->table->remove.users) {
        if (!step->unlink.call || rf_op_any_set(op, step->unless))
            continue;
        *link = rf_item(rf_select(op, &step->selection, listing_of(op, step)), 0);
        if (*link)
            return step;
    }
    return NULL;
}

// Links are cut only if the delete will then succeed. An IAM user who left a group and kept an
// access key, for example, would have lost the group's Deny policies.
bool rf_op_unlink(rf_operation *op, bool *clear) {
    const rf_value *link = NULL;
    const rf_users_step *step = first_link(op, &link);
    bool unlinks = step && has_only_idle_users(op);
    if (op->result->fault == RF_FAULT_DENIED) { // the delete may well succeed without the listings
        *op->result = (rf_result){0};
        op->refusal = NULL;
        unlinks = false;
    }
    bool stopped = op->waiting || op->result->fault;
    *clear = !stopped && !unlinks;
    if (stopped || !unlinks)
        return !stopped;
    const rf_value *params = rf_op_with_each(op, &step->unlink, step->unlink_each, link);
    return rf_op_step_on_part(op, step->unlink.call, params, false);
}
