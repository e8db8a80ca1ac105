// An EKS add-on's pod identities, which it shows only as ARNs, and its health while it is new.
#include "adapters/aws/hooks/hooks.h"

#include <string.h>

#define TIME_TO_RECOVER (20 * RF_MINUTE)

static bool show_identities(rf_operation *op, const rf_value *addon, rf_value *fields) {
    rf_value *identities = rf_list(op->arena);
    RF_EACH(arn, rf_sorted_strings(op->arena, rf_get(addon, "podIdentityAssociations"), NULL)) {
        const char *slash = strrchr(rf_str(arn->value), '/');
        rf_set_str(op->arena, op->variables, "association", slash ? slash + 1 : NULL);
        const rf_reply *reply = rf_op_try(
            op, "DescribePodIdentityAssociation",
            rf_op_params(op, "{'clusterName': '$clusterName', 'associationId': '$association'}"));
        if (!reply || reply->fault) {
            (void)rf_op_missed(op, reply); // someone may have deleted it behind the add-on's back
            continue;
        }
        const rf_value *found = rf_get(reply->value, "association");
        const rf_value *role = rf_with(op->arena, NULL, "roleArn", rf_get(found, "roleArn"));
        rf_push(op->arena, identities,
                rf_with(op->arena, role, "serviceAccount", rf_get(found, "serviceAccount")));
    }
    rf_set(op->arena, fields, "podIdentityAssociation", identities);
    return !op->waiting && !op->result->fault;
}

// An add-on such as CoreDNS is degraded until the cluster's first nodes have joined.
static bool may_yet_recover(const rf_operation *op, const rf_value *addon) {
    const char *created = rf_get_str(addon, "createdAt");
    int64_t time = 0;
    return rf_eq(rf_get_str(addon, "status"), "DEGRADED") && created &&
           rf_time_parse(created, &time) && rf_job_now(op->job) < time + TIME_TO_RECOVER;
}

static bool describe_addon(rf_operation *op, const rf_value *addon, rf_value *fields) {
    if (may_yet_recover(op, addon))
        rf_set(op->arena, fields, RF_FAILED_STATE, NULL); // so it is only pending
    return show_identities(op, addon, fields);
}

const rf_hooks rf_addon_hooks = {
    .name = "eks.Addon", .calls = "DescribePodIdentityAssociation", .describe = describe_addon};
