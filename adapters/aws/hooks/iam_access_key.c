// An access key's secret is in the create's reply alone.
#include "adapters/aws/hooks/hooks.h"

static bool create_key(rf_operation *op) {
    const rf_value *key = rf_get(
        rf_op_write(op, "CreateAccessKey", rf_op_params(op, "{'UserName': '$user'}")), "AccessKey");
    if (!key && (op->waiting || op->result->fault))
        return false;
    rf_op_identify(op, key, "AccessKeyId", &op->result->found);
    if (rf_blank(op->result->found.id))
        return rf_op_refuse(op, RF_FAULT_UNKNOWN, "CreateAccessKey: the reply has no id");
    op->result->result =
        rf_json(op->arena, rf_with(op->arena, NULL, "secret", rf_get(key, "SecretAccessKey")));
    return true;
}

const rf_hooks rf_iam_access_key_hooks = {.name = "iam.AccessKey", .create = create_key};
