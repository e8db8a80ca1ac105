// SecurityGroupIngressRule and SecurityGroupEgressRule: one EC2 rule each, known by its id.
#include "adapters/aws/hooks/ec2/protocol.h"
#include "adapters/aws/hooks/hooks.h"

#include <string.h>

static const char *const ports[] = {"fromPort", "toPort"};

static bool is_egress(const rf_operation *op) {
    return rf_eq(op->kind->name, "SecurityGroupEgressRule");
}

// The id of the referenced group. A manifest writes a group in another account as ACCOUNT/GROUP.
static const char *referenced_group(const rf_operation *op) {
    const char *given = rf_op_text(op, "referencedSecurityGroupId");
    const char *slash = given ? strchr(given, '/') : NULL;
    return slash ? slash + 1 : given;
}

static const rf_value *shown(rf_operation *op, const rf_value *rule, const char *name) {
    const rf_value *value =
        rf_op_read_field(op, rf_field_named(&op->kind->for_provider, name), rule);
    bool as_given = value && rf_eq(name, "referencedSecurityGroupId") &&
                    rf_eq(rf_str(value), referenced_group(op));
    return as_given ? rf_op_var(op, name) : value;
}

static bool is_wanted(rf_operation *op, const rf_value *rule) {
    const char *id = rf_op_text(op, "id");
    if (id)
        return rf_eq(rf_get_str(rule, "SecurityGroupRuleId"), id);
    RF_EACH(each, op->kind->key) {
        const char *name = rf_str(each->value);
        if (!rf_op_same(op, name, rf_op_var(op, name), shown(op, rule, name)))
            return false;
    }
    return true;
}

static const rf_value *choose_rule(rf_operation *op, const rf_value *rules) {
    RF_EACH(rule, rules)
        if (rf_true(rf_get(rule->value, "IsEgress")) == is_egress(op) && is_wanted(op, rule->value))
            return rule->value;
    return NULL;
}

static bool describe_rule(rf_operation *op, const rf_value *rule, rf_value *fields) {
    rf_set(op->arena, fields, "referencedSecurityGroupId",
           shown(op, rule, "referencedSecurityGroupId"));
    return true;
}

static rf_value *traffic(rf_operation *op) {
    rf_value *members = rf_object(op->arena);
    rf_set_str(op->arena, members, "IpProtocol",
               rf_ip_protocol(op->arena, rf_op_var(op, "ipProtocol")));
    rf_set(op->arena, members, "FromPort", rf_op_var(op, "fromPort"));
    rf_set(op->arena, members, "ToPort", rf_op_var(op, "toPort"));
    return members;
}

// The rule's source as an entry of IpPermissions has it. Sets *list to its path in that entry.
static rf_value *source_of(rf_operation *op, const char **list) {
    static const struct {
        const char *field, *list, *member;
    } types[] = {{"cidrIpv4", "IpRanges[0]", "CidrIp"},
                 {"cidrIpv6", "Ipv6Ranges[0]", "CidrIpv6"},
                 {"prefixListId", "PrefixListIds[0]", "PrefixListId"}};
    rf_value *source = rf_object(op->arena);
    for (size_t i = 0; i < RF_COUNT(types); i++) {
        *list = types[i].list;
        rf_set(op->arena, source, types[i].member, rf_op_var(op, types[i].field));
        if (rf_count(source))
            return source;
    }
    const char *given = rf_op_text(op, "referencedSecurityGroupId");
    const char *group = referenced_group(op);
    *list = "UserIdGroupPairs[0]";
    rf_set_str(op->arena, source, "GroupId", group);
    if (group != given)
        rf_set_str(op->arena, source, "UserId",
                   rf_strndup(op->arena, given, (size_t)(group - given - 1)));
    return source;
}

static bool create_rule(rf_operation *op) {
    const char *list;
    rf_value *source = source_of(op, &list);
    if (!rf_count(source))
        return rf_op_refuse(op, RF_FAULT_INVALID,
                            "the rule needs one of cidrIpv4, cidrIpv6, prefixListId and "
                            "referencedSecurityGroupId: give one");
    rf_set(op->arena, source, "Description", rf_op_var(op, "description"));
    rf_set(op->arena, op->variables, "permission", rf_with(op->arena, traffic(op), list, source));
    const char *call =
        is_egress(op) ? "AuthorizeSecurityGroupEgress" : "AuthorizeSecurityGroupIngress";
    rf_value *params =
        rf_op_params(op, "{'GroupId': '$securityGroupId', 'IpPermissions': ['$permission']}");
    const rf_value *output = rf_op_write(op, call, rf_op_send_tags(op, params));
    if (!output)
        return false;
    rf_op_identify(op, output, "SecurityGroupRules[0].SecurityGroupRuleId", &op->result->found);
    return !rf_blank(op->result->found.id) ||
           rf_op_refuse(op, RF_FAULT_UNKNOWN, "%s: the reply has no id", call);
}

// ModifySecurityGroupRules replaces the whole rule, so every member is sent.
static bool update_rule(rf_operation *op, const rf_value *item) {
    rf_arena *arena = op->arena;
    rf_value *rule = traffic(op);
    const rf_value *description = rf_get(op->task->inputs, "description");
    rf_set(arena, rule, "Description", description ? description : rf_get(item, "Description"));
    rf_set(arena, rule, "CidrIpv4", rf_op_var(op, "cidrIpv4"));
    rf_set(arena, rule, "CidrIpv6", rf_op_var(op, "cidrIpv6"));
    rf_set(arena, rule, "PrefixListId", rf_op_var(op, "prefixListId"));
    rf_set_str(arena, rule, "ReferencedGroupId", referenced_group(op));
    rf_set(arena, op->variables, "rule", rule);
    return rf_op_step(op, "ModifySecurityGroupRules",
                      rf_op_params(op, "{'GroupId': '$item.GroupId', 'SecurityGroupRules': "
                                       "[{'SecurityGroupRuleId': '$id', "
                                       "'SecurityGroupRule': '$rule'}]}"),
                      true);
}

const rf_hooks rf_single_rule_hooks = {.name = "ec2.SingleRule",
                                       .choose = choose_rule,
                                       .describe = describe_rule,
                                       .create = create_rule,
                                       .update = update_rule};

// EC2 shows -1 for the ports of a protocol that has none, and for "any ICMP type or code".
static void tidy_rule(rf_arena *arena, rf_value *inputs) {
    const char *protocol = rf_ip_protocol(arena, rf_get(inputs, "ipProtocol"));
    if (!protocol || rf_ip_protocol_has_ports(protocol))
        return;
    for (size_t i = 0; i < RF_COUNT(ports); i++)
        if (!rf_ip_protocol_uses_ports(protocol) || !rf_get(inputs, ports[i]))
            rf_set(arena, inputs, ports[i], rf_number(arena, -1));
}

const rf_rules rf_single_rule_rules = {"ec2.SingleRule", NULL, tidy_rule};
