// A block of a manifest can list several sources, and EC2 keeps a rule for each. So blocks are
// split into single rules, and both sides are compared as maps from a rule's traffic and source.
#include "adapters/aws/hooks/ec2/default_group.h"
#include "adapters/aws/hooks/ec2/protocol.h"
#include "adapters/aws/hooks/ec2/rule_sources.h"

#include <string.h>

static const source_type source_types[] = {
    RF_ADDRESS_SOURCES,
    RF_GROUP_SOURCE("securityGroups"),
};
#define EACH_SOURCE_TYPE(type)                                                                     \
    for (const source_type *type = source_types; (type) < source_types + RF_COUNT(source_types);   \
         (type)++)

static const char *fault_of(const rf_value *block) {
    RF_SCRATCH(arena);
    const char *protocol = rf_ip_protocol(&arena, rf_get(block, "protocol"));
    double from = rf_num(rf_get(block, "fromPort")), to = rf_num(rf_get(block, "toPort"));
    bool has_source = rf_true(rf_get(block, "self"));
    EACH_SOURCE_TYPE(type)
    has_source |= rf_count(rf_get(block, type->field)) > 0;
    if (rf_blank(protocol))
        return "has a rule without a protocol: give one";
    if (!has_source)
        return "has a rule that lets nothing through: give one of cidrBlocks, ipv6CidrBlocks, "
               "prefixListIds, securityGroups and self";
    if (!rf_ip_protocol_uses_ports(protocol) && (from > 0 || (to > 0 && to != 65535)))
        return "has ports that can't be given with their protocol, which opens all: set them to 0";
    return NULL;
}

static bool check_blocks(const rf_value *fields, const char **field, rf_error *err) {
    static const char *const directions[] = {"ingress", "egress"};
    for (size_t i = 0; i < RF_COUNT(directions); i++) {
        *field = directions[i];
        RF_EACH(block, rf_get(fields, directions[i]))
            if (fault_of(block->value))
                return rf_fail(err, RF_BAD_INPUT, "%s", fault_of(block->value));
    }
    return true;
}

const rf_rules rf_default_group_rules = {.name = "ec2.DefaultSecurityGroup", .check = check_blocks};

// A group of another account is written ACCOUNT/GROUP.
static const char *without_account(const source_type *type, const char *source) {
    const char *slash = rf_eq(type->member, "GroupId") ? strchr(source, '/') : NULL;
    return slash ? slash + 1 : source;
}

// Adds the block's rule for one source, as {block, type, source}.
static void add_rule(rf_arena *arena, rf_value *rules, const rf_value *block,
                     const source_type *type, const char *source) {
    static const rf_field cidr = {.name = "cidr", .meaning = RF_MEANS_CIDR};
    if (rf_blank(source))
        return;
    const char *protocol = rf_ip_protocol(arena, rf_get(block, "protocol"));
    bool ports = rf_ip_protocol_uses_ports(protocol);
    const char *key = rf_format(
        arena, "%s %.0f %.0f %s", protocol ? protocol : "",
        ports ? rf_num(rf_get(block, "fromPort")) : 0, ports ? rf_num(rf_get(block, "toPort")) : 0,
        rf_str(rf_normal(arena, &cidr, rf_string(arena, without_account(type, source)))));
    rf_value *rule = rf_object(arena);
    rf_set(arena, rule, "block", block);
    rf_set(arena, rule, "type", rf_number(arena, (double)(type - source_types)));
    rf_set_str(arena, rule, "source", source);
    rf_set(arena, rules, key, rule);
}

static void add_block(rf_operation *op, rf_value *rules, const rf_value *block) {
    EACH_SOURCE_TYPE(type) {
        RF_EACH(source, rf_get(block, type->field))
            add_rule(op->arena, rules, block, type, rf_str(source->value));
        if (rf_eq(type->member, "GroupId") && rf_true(rf_get(block, "self")))
            add_rule(op->arena, rules, block, type, rf_op_text(op, "id"));
    }
}

// One of EC2's rules as a block, with its `id`.
static const rf_value *block_of(rf_operation *op, const rf_value *rule) {
    rf_arena *arena = op->arena;
    bool ports = rf_ip_protocol_uses_ports(rf_ip_protocol(arena, rf_get(rule, "IpProtocol")));
    rf_value *block = rf_object(arena);
    rf_set(arena, block, "id", rf_get(rule, "SecurityGroupRuleId"));
    rf_set(arena, block, "protocol", rf_get(rule, "IpProtocol"));
    rf_set(arena, block, "fromPort", ports ? rf_get(rule, "FromPort") : rf_number(arena, 0));
    rf_set(arena, block, "toPort", ports ? rf_get(rule, "ToPort") : rf_number(arena, 0));
    rf_set(arena, block, "description", rf_get(rule, "Description"));
    EACH_SOURCE_TYPE(type) {
        const rf_value *source = rf_at(rule, type->read);
        if (rf_equal(source, rf_get(rule, "GroupId")))
            rf_set(arena, block, "self", rf_bool(true));
        else if (!rf_is_zero(source))
            rf_set(arena, block, type->field, rf_with(arena, NULL, "[0]", source));
    }
    return block;
}

static const rf_value *present_rules(rf_operation *op, const rf_value *group, const char *field,
                                     bool of_others) {
    rf_value *rules = rf_object(op->arena);
    RF_EACH(each, rf_get(group, "SecurityGroupRules")) {
        const rf_value *rule = each->value;
        if (rf_equal(rf_get(rule, "GroupId"), rf_get(group, "GroupId")) &&
            rf_true(rf_get(rule, "IsEgress")) == rf_eq(field, "egress") &&
            (rf_get(rf_op_tags_of(op, rule), RF_TAG_UID) != NULL) == of_others)
            add_block(op, rules, block_of(op, rule));
    }
    return rules;
}

typedef struct {
    const rf_value *present;
    rf_value *missing, *described; // wanted rules: the absent ones, and those described otherwise
    rf_value *spare;               // the ids of the rules that aren't wanted
} comparison;

static comparison compare(rf_operation *op, const rf_value *group, const char *field) {
    rf_arena *arena = op->arena;
    comparison c = {present_rules(op, group, field, false), rf_list(arena), rf_list(arena),
                    rf_list(arena)};
    const rf_value *others = present_rules(op, group, field, true);
    rf_value *wanted = rf_object(arena);
    RF_EACH(block, rf_get(op->task->inputs, field))
        add_block(op, wanted, block->value);
    RF_EACH(each, wanted) {
        const rf_value *had = rf_get(c.present, each->key);
        if (!had && !rf_get(others, each->key))
            rf_push(arena, c.missing, each->value);
        else if (had && !rf_op_same(op, "description", rf_at(each->value, "block.description"),
                                    rf_at(had, "block.description")))
            rf_push(arena, c.described, each->value);
    }
    RF_EACH(each, c.present)
        if (!rf_get(wanted, each->key))
            rf_push(arena, c.spare, rf_at(each->value, "block.id"));
    return c;
}

const rf_value *rf_inline_rules_shown(rf_operation *op, const rf_value *group, const char *field) {
    comparison c = compare(op, group, field);
    const rf_value *given = rf_get(op->task->inputs, field);
    if (given && !rf_count(c.missing) && !rf_count(c.described) && !rf_count(c.spare))
        return given; // however it groups the sources
    rf_value *blocks = rf_list(op->arena);
    RF_EACH(each, c.present) {
        rf_value *block = rf_edit(op->arena, rf_get(each->value, "block"));
        rf_set(op->arena, block, "id", NULL);
        rf_push(op->arena, blocks, block);
    }
    return blocks;
}

static const rf_value *permission_of(rf_arena *arena, const rf_value *rule) {
    const source_type *type = &source_types[(size_t)rf_num(rf_get(rule, "type"))];
    const rf_value *block = rf_get(rule, "block"), *description = rf_get(block, "description");
    const char *source = rf_get_str(rule, "source"), *name = without_account(type, source);
    const char *protocol = rf_ip_protocol(arena, rf_get(block, "protocol"));
    rf_value *entry = rf_object(arena), *permission = rf_object(arena);
    rf_set_str(arena, entry, type->member, name);
    if (name != source)
        rf_set_str(arena, entry, "UserId", rf_strndup(arena, source, (size_t)(name - source - 1)));
    rf_set(arena, entry, "Description", rf_is_zero(description) ? NULL : description);
    rf_set(arena, permission, type->list, rf_with(arena, NULL, "[0]", entry));
    rf_set_str(arena, permission, "IpProtocol", protocol);
    if (rf_ip_protocol_uses_ports(protocol)) {
        rf_set(arena, permission, "FromPort", rf_number(arena, rf_num(rf_get(block, "fromPort"))));
        rf_set(arena, permission, "ToPort", rf_number(arena, rf_num(rf_get(block, "toPort"))));
    }
    return permission;
}

static bool send_rules(rf_operation *op, const char *call, const rf_value *rules, bool last) {
    rf_value *permissions = rf_list(op->arena);
    RF_EACH(rule, rules)
        rf_push(op->arena, permissions, permission_of(op->arena, rule->value));
    return rf_op_step_on_part(
        op, call, rf_with(op->arena, rf_op_target(op), "IpPermissions", permissions), last);
}

bool rf_inline_rules_revoke(rf_operation *op, const char *field, const rf_value *ids, bool last) {
    return rf_op_step_on_part(
        op, rf_eq(field, "egress") ? "RevokeSecurityGroupEgress" : "RevokeSecurityGroupIngress",
        rf_with(op->arena, rf_op_target(op), "SecurityGroupRuleIds", ids), last);
}

// New rules come before old ones go, so that traffic which both allow is never cut off.
bool rf_inline_rules_update(rf_operation *op, const rf_value *group, const char *field) {
    comparison c = compare(op, group, field);
    bool egress = rf_eq(field, "egress");
    if (rf_count(c.missing))
        return send_rules(op,
                          egress ? "AuthorizeSecurityGroupEgress" : "AuthorizeSecurityGroupIngress",
                          c.missing, !rf_count(c.spare) && !rf_count(c.described));
    if (rf_count(c.spare))
        return rf_inline_rules_revoke(op, field, c.spare, !rf_count(c.described));
    return !rf_count(c.described) ||
           send_rules(op,
                      egress ? "UpdateSecurityGroupRuleDescriptionsEgress"
                             : "UpdateSecurityGroupRuleDescriptionsIngress",
                      c.described, true);
}

const rf_value *rf_inline_rule_ids(rf_operation *op, const rf_value *group, const char *field) {
    rf_value *ids = rf_list(op->arena);
    RF_EACH(each, present_rules(op, group, field, false))
        rf_push(op->arena, ids, rf_at(each->value, "block.id"));
    return ids;
}
