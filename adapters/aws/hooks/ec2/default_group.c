// A VPC's default security group, which can't be created or deleted. A create tags it, and a delete
// takes the tags off again.
#include "adapters/aws/hooks/ec2/default_group.h"

#define RELEASED "released" // in the result of a delete

// Whether every source at the path, in any of the group's permissions, is this one.
static bool has_only(rf_operation *op, const rf_value *permissions, const char *path,
                     const char *source) {
    RF_EACH(each, permissions)
        RF_EACH(found, rf_op_pick(op, each->value, path))
            if (!source || !rf_eq(rf_str(found->value), source) ||
                !rf_eq(rf_get_str(each->value, "IpProtocol"), "-1"))
                return false;
    return true;
}

// EC2 lets a new group's members reach each other, and lets everything out.
static bool has_only_stock_rules(rf_operation *op, const rf_value *group) {
    const char *const sources[][3] = {
        // path, in, out
        {"UserIdGroupPairs[*].GroupId", rf_get_str(group, "GroupId"), NULL},
        {"IpRanges[*].CidrIp", NULL, "0.0.0.0/0"},
        {"Ipv6Ranges[*].CidrIpv6", NULL, "::/0"},
        {"PrefixListIds[*].PrefixListId", NULL, NULL}};
    for (size_t i = 0; i < RF_COUNT(sources); i++)
        if (!has_only(op, rf_get(group, "IpPermissions"), sources[i][0], sources[i][1]) ||
            !has_only(op, rf_get(group, "IpPermissionsEgress"), sources[i][0], sources[i][2]))
            return false;
    return true;
}

static const rf_value *default_among(rf_operation *op, const rf_value *groups) {
    bool by_id = !rf_op_lacks_id(op);
    return rf_first_with(rf_op_all_with(op, groups, "GroupName", "default"),
                         by_id ? "GroupId" : "VpcId", rf_op_var(op, by_id ? "id" : "vpcId"));
}

// A group that nobody has tagged or given rules counts as absent, so that a create can take it. Any
// other is someone's, and must be adopted.
static const rf_value *choose_group(rf_operation *op, const rf_value *groups) {
    const rf_value *group = default_among(op, groups);
    if (!rf_op_lacks_id(op))
        return rf_get(op->task->result, RELEASED) ? NULL : group;
    bool is_free = !rf_get(rf_op_tags_of(op, group), RF_TAG_LOG) && has_only_stock_rules(op, group);
    return is_free ? NULL : group;
}

static bool take_group(rf_operation *op) {
    if (!rf_op_vacant(op))
        return false;
    const rf_reply *reply = rf_op_try_read(op);
    const rf_value *group =
        default_among(op, reply ? rf_get(reply->value, "SecurityGroups") : NULL);
    if (!group)
        return rf_op_refuse(op, RF_FAULT_NOT_YET,
                            "the VPC's default security group was not found: check vpcId");
    rf_set(op->arena, op->variables, "item", group);
    rf_value *params = rf_op_params(op, "{'Resources': ['$item.GroupId']}");
    if (params)
        rf_set(op->arena, params, "Tags", rf_tag_list(op->arena, rf_op_new_tags(op)));
    if (!rf_op_write(op, "CreateTags", params))
        return false;
    rf_op_identify(op, group, "GroupId", &op->result->found);
    return true;
}

static bool describe_group(rf_operation *op, const rf_value *group, rf_value *fields) {
    rf_set(op->arena, fields, "ingress", rf_inline_rules_shown(op, group, "ingress"));
    rf_set(op->arena, fields, "egress", rf_inline_rules_shown(op, group, "egress"));
    return true;
}

// As upstream, a new resource's group loses its rules in a direction that the manifest leaves out.
static bool revoke_stock_rules(rf_operation *op, const rf_value *group) {
    const rf_value *in = rf_op_var(op, "ingress") ? NULL : rf_inline_rule_ids(op, group, "ingress");
    const rf_value *out = rf_op_var(op, "egress") ? NULL : rf_inline_rule_ids(op, group, "egress");
    if (rf_count(in))
        return rf_inline_rules_revoke(op, "ingress", in, !rf_count(out));
    return !rf_count(out) || rf_inline_rules_revoke(op, "egress", out, true);
}

static bool update_group(rf_operation *op, const rf_value *group) {
    if (!(group = rf_op_complete(op, group)))
        return false;
    return rf_eq(op->task->call, "stockRules") ? revoke_stock_rules(op, group)
                                               : rf_inline_rules_update(op, group, op->task->call);
}

static bool untag(rf_operation *op, const rf_value *group) {
    rf_value *keys = rf_list(op->arena);
    RF_EACH(tag, rf_op_tags_of(op, group))
        if (rf_starts(tag->key, "refold-") || rf_starts(tag->key, "crossplane-") ||
            rf_get(rf_op_var(op, "tags"), tag->key))
            rf_push(op->arena, keys,
                    rf_with(op->arena, NULL, "Key", rf_string(op->arena, tag->key)));
    if (!rf_count(keys)) // the call would take that to mean all tags
        return !op->task->may_be_unseen ||
               rf_op_refuse(op, RF_FAULT_NOT_YET, "reads don't show the group's tags yet");
    const rf_value *params = rf_op_params(op, "{'Resources': ['$id']}");
    return rf_op_step(op, "DeleteTags", rf_with(op->arena, params, "Tags", keys), true);
}

static bool release_group(rf_operation *op, const rf_value *group) {
    static const char *const directions[] = {"ingress", "egress"};
    bool revokes = rf_true(rf_op_var(op, "revokeRulesOnDelete"));
    if (revokes && !(group = rf_op_complete(op, group)))
        return false;
    for (size_t i = 0; revokes && i < RF_COUNT(directions); i++) {
        const rf_value *ids = rf_inline_rule_ids(op, group, directions[i]);
        if (rf_count(ids))
            return rf_inline_rules_revoke(op, directions[i], ids, false);
    }
    if (!untag(op, group))
        return false;
    op->result->result = "{\"" RELEASED "\":true}";
    return true;
}

const rf_hooks rf_default_group_hooks = {
    .name = "ec2.DefaultSecurityGroup",
    .calls = "AuthorizeSecurityGroupEgress AuthorizeSecurityGroupIngress CreateTags DeleteTags "
             "RevokeSecurityGroupEgress RevokeSecurityGroupIngress "
             "UpdateSecurityGroupRuleDescriptionsEgress UpdateSecurityGroupRuleDescriptionsIngress",
    .choose = choose_group,
    .describe = describe_group,
    .create = take_group,
    .update = update_group,
    .remove = release_group};
