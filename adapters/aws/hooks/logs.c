// CloudWatch Logs groups.
#include "adapters/aws/hooks/hooks.h"

// The ARN that a read shows ends in ":*", which the calls for tags refuse.
static bool prepare_group(rf_operation *op) {
    rf_set(op->arena, op->variables, "arn",
           rf_op_pick(op, NULL, "arn:${partition}:logs:${region}:${account}:log-group:${_name}"));
    return true;
}

// The read is by prefix.
static const rf_value *choose_group(rf_operation *op, const rf_value *items) {
    RF_EACH(item, items)
        if (rf_equal(rf_get(item->value, "logGroupName"), rf_op_var(op, RF_NAME_INPUT)))
            return item->value;
    return NULL;
}

const rf_hooks rf_log_group_hooks = {
    .name = "cloudwatchlogs.Group", .prepare = prepare_group, .choose = choose_group};
