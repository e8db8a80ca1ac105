// SecurityGroupIngressRule and SecurityGroupEgressRule: one EC2 rule each, known by its id.
#include "adapters/aws/hooks/ec2/protocol.h"
#include "adapters/aws/hooks/hooks.h"

#include <string.h>

#define RULE "SecurityGroupRules[0].SecurityGroupRule."
#define PAIR "IpPermissions[0].UserIdGroupPairs[0]."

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
    const rf_value *value = rf_op_read_named(op, name, rule);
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

// Splits a referenced group that is written ACCOUNT/GROUP. An update replaces the whole rule, so if
// the manifest has no description, the update resends the rule's present description.
static bool amend_rule(rf_operation *op, rf_value *params) {
    rf_arena *arena = op->arena;
    const char *given = rf_op_text(op, "referencedSecurityGroupId"), *group = referenced_group(op);
    if (op->task->type == RF_TASK_UPDATE) {
        rf_set_at(arena, params, RULE "ReferencedGroupId", rf_string(arena, group));
        if (!rf_at(params, RULE "Description"))
            rf_set_at(arena, params, RULE "Description", rf_at(op->variables, "item.Description"));
    } else if (group != given) {
        const char *account = rf_strndup(arena, given, (size_t)(group - given - 1));
        rf_set_at(arena, params, PAIR "GroupId", rf_string(arena, group));
        rf_set_at(arena, params, PAIR "UserId", rf_string(arena, account));
    }
    return true;
}

const rf_hooks rf_single_rule_hooks = {.name = "ec2.SingleRule",
                                       .choose = choose_rule,
                                       .describe = describe_rule,
                                       .amend = amend_rule};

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
