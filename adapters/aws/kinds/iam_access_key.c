// An access key's secret is in the create's reply alone.
#include "adapters/aws/kinds/operation.h"

static bool create_key(rf_operation *e) {
    const rf_value *key = rf_get(
        rf_op_write(e, "CreateAccessKey", rf_op_params(e, "{'UserName': '$user'}")), "AccessKey");
    if (!key && (e->waiting || e->result->fault))
        return false;
    rf_op_identify(e, key, "AccessKeyId", &e->result->found);
    if (rf_blank(e->result->found.id))
        return rf_op_refuse(e, RF_FAULT_UNKNOWN, "CreateAccessKey: the reply has no id");
    e->result->result =
        rf_json(e->arena, rf_with(e->arena, NULL, "secret", rf_get(key, "SecretAccessKey")));
    return true;
}

const rf_kind_code rf_iam_access_key_code = {.name = "iam.AccessKey", .create = create_key};
