// Security groups: the default VPC, and the egress rule that EC2 gives every new group.
#include "adapters/aws/hooks/hooks.h"

// EC2 creates a group without a vpcId in the default VPC, so a search by name must look there.
static bool prepare_group(rf_operation *op) {
    bool by_key = op->task->type == RF_TASK_READ || op->task->type == RF_TASK_FIND;
    if (!by_key || rf_op_var(op, "id") || rf_op_var(op, "vpcId"))
        return true;
    const rf_value *vpcs =
        rf_op_read(op, "DescribeVpcs",
                   rf_op_params(op, "{'Filters': [{'Name': 'is-default', 'Values': ['true']}]}"));
    if (!vpcs)
        return false;
    rf_set(op->arena, op->variables, "vpcId", rf_at(vpcs, "Vpcs[0].VpcId"));
    return rf_op_var(op, "vpcId") ||
           rf_op_refuse(op, RF_FAULT_INVALID, "the region has no default VPC: give a vpcId");
}

static bool has_range(const rf_value *ranges, const char *member, const char *cidr) {
    RF_EACH(range, ranges)
        if (rf_eq(rf_get_str(range->value, member), cidr))
            return true;
    return false;
}

// EC2 gives a new group rules that allow all outbound traffic. Upstream removes them, so refold
// does too.
static bool revoke_default_egress(rf_operation *op, const rf_value *group) {
    rf_value *open = rf_list(op->arena);
    RF_EACH(rule, rf_get(group, "IpPermissionsEgress")) {
        if (!rf_eq(rf_get_str(rule->value, "IpProtocol"), "-1"))
            continue;
        if (has_range(rf_get(rule->value, "IpRanges"), "CidrIp", "0.0.0.0/0"))
            rf_push(
                op->arena, open,
                rf_op_params(op, "{'IpProtocol': '-1', 'IpRanges': [{'CidrIp': '0.0.0.0/0'}]}"));
        if (has_range(rf_get(rule->value, "Ipv6Ranges"), "CidrIpv6", "::/0"))
            rf_push(op->arena, open,
                    rf_op_params(op, "{'IpProtocol': '-1', 'Ipv6Ranges': [{'CidrIpv6': '::/0'}]}"));
    }
    return !rf_count(open) ||
           rf_op_step_on_part(op, "RevokeSecurityGroupEgress",
                              rf_with(op->arena, rf_op_target(op), "IpPermissions", open), true);
}

const rf_hooks rf_security_group_hooks = {
    .name = "ec2.SecurityGroup", .prepare = prepare_group, .update = revoke_default_egress};
