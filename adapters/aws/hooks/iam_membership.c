// Some of a user's groups. IAM has no such object, so the membership consists of the groups that
// its manifest names, and those that it has joined and not yet left.
#include "adapters/aws/hooks/hooks.h"

#include <strings.h>

// The entry of the list that is this name, in any case; or NULL.
static const rf_value *spelling_in(const rf_value *names, const char *name) {
    RF_EACH(each, name ? names : NULL)
        if (rf_str(each->value) && strcasecmp(rf_str(each->value), name) == 0)
            return each->value;
    return NULL;
}

static rf_value *names_without(rf_arena *arena, const rf_value *names, const rf_value *others) {
    rf_value *left = rf_list(arena);
    RF_EACH(each, names)
        if (!spelling_in(others, rf_str(each->value)))
            rf_push(arena, left, each->value);
    return left;
}

// Each write's result lists the groups that the membership then has. So a group that was joined
// for an edit that never finished is still left later.
static const rf_value *joined(const rf_operation *op) {
    return rf_get(op->task->result, "groups");
}

static void record(rf_operation *op, const rf_value *groups) {
    op->result->result = rf_json(op->arena, rf_with(op->arena, NULL, "groups", groups));
}

static const rf_value *own_groups(rf_operation *op, const rf_value *all) {
    const rf_value *known[] = {rf_op_var(op, "groups"), rf_get(op->task->observed, "groups"),
                               joined(op)};
    rf_value *own = rf_list(op->arena);
    RF_EACH(group, all) {
        const rf_value *name = NULL;
        for (size_t i = 0; i < RF_COUNT(known) && !name; i++)
            name = spelling_in(known[i], rf_get_str(group->value, "GroupName"));
        rf_push(op->arena, own, name);
    }
    return rf_sorted_strings(op->arena, own, NULL);
}

// A membership that has been seen exists until it is deleted, even without groups. Otherwise it
// would seem to vanish while the user moves from one group to another.
static bool fetch_membership(rf_operation *op, const rf_value **item) {
    const rf_reply *reply = rf_op_try(op, "ListGroupsForUser", rf_op_target(op));
    if (!reply || reply->fault)
        return rf_op_missed(op, reply);
    const rf_value *groups = own_groups(op, rf_get(reply->value, "Groups"));
    bool deleted = joined(op) && !rf_count(joined(op));
    if (rf_count(groups) || (rf_get(op->task->observed, "groups") && !deleted))
        *item = rf_with(op->arena, NULL, "Groups", groups);
    return true;
}

static const rf_value *list_of(rf_arena *arena, const rf_value *name) {
    return rf_with(arena, NULL, "[0]", name);
}

static const rf_value *union_of(rf_arena *arena, const rf_value *names, const rf_value *others) {
    rf_value *all = names_without(arena, names, others);
    RF_EACH(each, others)
        rf_push(arena, all, each->value);
    return all;
}

static bool join(rf_operation *op, const rf_value *held, const rf_value *group, bool last) {
    const rf_value *params = rf_with(op->arena, rf_op_target(op), "GroupName", group);
    if (!rf_op_step_on_part(op, "AddUserToGroup", params, last))
        return false;
    record(op, union_of(op->arena, held, list_of(op->arena, group)));
    return true;
}

static bool leave(rf_operation *op, const rf_value *held, const rf_value *group, bool last) {
    const rf_value *params = rf_with(op->arena, rf_op_target(op), "GroupName", group);
    if (!rf_op_step(op, "RemoveUserFromGroup", params, last)) {
        if (op->result->fault != RF_FAULT_ABSENT)
            return false;
        rf_job_excuse_write(op->job); // the user is out of the group already
        *op->result = (rf_result){.outcome = last ? RF_DONE : RF_PARTLY};
    }
    record(op, names_without(op->arena, held, list_of(op->arena, group)));
    return true;
}

// Joins the first group. Updates join the others.
static bool create_membership(rf_operation *op) {
    if (!rf_op_vacant(op) || !join(op, NULL, rf_op_var(op, "groups[0]"), true))
        return false;
    rf_op_identify(op, NULL, NULL, &op->result->found);
    return true;
}

// Joins before it leaves, so that the user never lacks what both the old and the new groups allow.
// Reads lag, so a group needs no call only if the read and the last write agree about it.
static bool update_membership(rf_operation *op, const rf_value *item) {
    rf_arena *arena = op->arena;
    const rf_value *want = rf_op_var(op, "groups"), *shown = rf_get(item, "Groups");
    const rf_value *written = joined(op) ? joined(op) : shown;
    const rf_value *missing =
        union_of(arena, names_without(arena, want, shown), names_without(arena, want, written));
    const rf_value *spare = names_without(arena, union_of(arena, shown, written), want);
    const rf_value *held = union_of(arena, written, spare);
    bool last = rf_count(missing) + rf_count(spare) == 1;
    if (rf_count(missing))
        return join(op, held, rf_item(rf_sorted_strings(arena, missing, NULL), 0), last);
    return !rf_count(spare) || leave(op, held, rf_item(spare, 0), last);
}

static bool remove_membership(rf_operation *op, const rf_value *item) {
    const rf_value *held = union_of(op->arena, rf_get(item, "Groups"), joined(op));
    if (rf_count(held))
        return leave(op, held, rf_item(held, 0), rf_count(held) == 1);
    record(op, held);
    return true;
}

const rf_hooks rf_membership_hooks = {.name = "iam.UserGroupMembership",
                                      .calls =
                                          "AddUserToGroup ListGroupsForUser RemoveUserFromGroup",
                                      .fetch = fetch_membership,
                                      .create = create_membership,
                                      .update = update_membership,
                                      .remove = remove_membership};
