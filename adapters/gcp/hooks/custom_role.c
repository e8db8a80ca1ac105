// A deleted role keeps its name for weeks, so a create of that name has to undelete it.
#include "adapters/cloud/interpreter/interpreter.h"

static bool create_role(rf_operation *op) {
    const rf_reply *reply = rf_op_try_read(op);
    if (!reply || (reply->fault && !rf_op_missed(op, reply)))
        return false;
    if (reply->fault || !rf_true(rf_get(reply->value, "deleted")))
        return rf_op_create(op);
    const rf_value *params =
        rf_with(op->arena, rf_op_target(op), "body.etag", rf_get(reply->value, "etag"));
    const rf_value *role = rf_op_write(op, "iam.projects.roles.undelete", params);
    if (role)
        rf_op_identify(op, role, NULL, &op->result->found);
    return role != NULL;
}

const rf_hooks rf_gcp_custom_role_hooks = {
    .name = "custom_role", .calls = "iam.projects.roles.undelete", .create = create_role};
