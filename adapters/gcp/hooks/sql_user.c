// Finds a Cloud SQL user in the instance's listing.
#include "adapters/cloud/table/operation.h"

#include <string.h>

static bool is_iam(const rf_value *user) {
    return rf_starts(rf_get_str(user, "type"), "CLOUD_IAM_");
}

// MySQL lists an IAM user without the domain of the address, and lowers the domain of a group.
static bool has_name(rf_operation *op, const rf_value *user) {
    const char *name = rf_op_text(op, RF_NAME_INPUT), *listed = rf_get_str(user, "name");
    const char *at = name && is_iam(user) ? strchr(name, '@') : NULL;
    if (!at || rf_eq(listed, name))
        return rf_eq(listed, name);
    const char *local = rf_strndup(op->arena, name, (size_t)(at - name));
    const char *email = rf_get_str(user, "iamEmail");
    return (rf_eq(listed, local) && (rf_blank(email) || !strcasecmp(email, name))) ||
           rf_eq(listed, rf_format(op->arena, "%s%s", local, rf_lower(op->arena, at)));
}

// On MySQL, users with one name and different hosts are different users.
static const rf_value *choose(rf_operation *op, const rf_value *users) {
    const char *wanted = rf_op_text(op, "host");
    RF_EACH(user, users) {
        const char *host = rf_get_str(user->value, "host");
        if (has_name(op, user->value) &&
            (wanted ? rf_eq(host, wanted) : rf_blank(host) || rf_eq(host, "%")))
            return user->value;
    }
    return NULL;
}

// While its instance is there, a listing that lacks a new user doesn't show that the user has gone.
static bool fetch(rf_operation *op, const rf_value **item) {
    if (!op->table->form_fetch(op, item))
        return false;
    if (*item || op->task->type != RF_TASK_DELETE || !op->task->may_be_unseen)
        return true;
    const rf_reply *listing = rf_op_try_read(op);
    return listing &&
           (listing->fault || rf_op_refuse(op, RF_FAULT_NOT_YET, "the User is too new to be seen"));
}

static bool describe(rf_operation *op, const rf_value *item, rf_value *fields) {
    rf_set_str(op->arena, fields, "id",
               rf_format(op->arena, "%s/%s/%s", rf_op_text(op, RF_NAME_INPUT),
                         rf_bytes_of(rf_get_str(item, "host")).data, rf_op_text(op, "instance")));
    return true;
}

static bool amend(rf_operation *op, rf_value *params) {
    if (is_iam(rf_op_var(op, "item"))) // an update names such a user by the address alone
        rf_set(op->arena, params, "host", NULL);
    return true;
}

const rf_hooks rf_gcp_sql_user_hooks = {.name = "sql_user",

                                        .fetch = fetch,
                                        .choose = choose,
                                        .describe = describe,
                                        .amend = amend};
