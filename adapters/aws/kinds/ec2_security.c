// Security groups and their rules. One SecurityGroupRule is one EC2 rule for each of its sources.
#include "adapters/aws/kinds/code.h"

#include <string.h>

// A group without a VPC lives in the default one, and must be looked for there.
static bool prepare_group(rf_operation *e) {
    bool by_key = e->task->type == RF_TASK_READ || e->task->type == RF_TASK_FIND;
    if (!by_key || rf_op_var(e, "id") || rf_op_var(e, "vpcId"))
        return true;
    const rf_value *vpcs =
        rf_op_read(e, "DescribeVpcs",
                   rf_op_params(e, "{'Filters': [{'Name': 'is-default', 'Values': ['true']}]}"));
    if (!vpcs)
        return false;
    rf_set(e->arena, e->variables, "vpcId", rf_at(vpcs, "Vpcs[0].VpcId"));
    return rf_op_var(e, "vpcId") ||
           rf_op_refuse(e, RF_FAULT_INVALID, "the region has no default VPC: give a vpcId");
}

static bool revoke(rf_operation *e, const char *call, const rf_value *permissions, bool last) {
    rf_value *params = rf_op_target(e);
    if (!params)
        return false;
    rf_set(e->arena, params, "IpPermissions", permissions);
    if (rf_op_step(e, call, params, last))
        return true;
    // That a rule has gone says nothing of the group.
    if (e->result->fault == RF_FAULT_ABSENT)
        e->result->fault = RF_FAULT_NOT_YET;
    return false;
}

static bool has_range(const rf_value *ranges, const char *member, const char *cidr) {
    RF_EACH(range, ranges)
        if (rf_eq(rf_get_str(range->value, member), cidr))
            return true;
    return false;
}

static bool revoke_default_egress(rf_operation *e, const rf_value *group) {
    rf_value *open = rf_list(e->arena);
    RF_EACH(rule, rf_get(group, "IpPermissionsEgress")) {
        if (!rf_eq(rf_get_str(rule->value, "IpProtocol"), "-1"))
            continue;
        if (has_range(rf_get(rule->value, "IpRanges"), "CidrIp", "0.0.0.0/0"))
            rf_push(e->arena, open,
                    rf_op_params(e, "{'IpProtocol': '-1', 'IpRanges': [{'CidrIp': '0.0.0.0/0'}]}"));
        if (has_range(rf_get(rule->value, "Ipv6Ranges"), "CidrIpv6", "::/0"))
            rf_push(e->arena, open,
                    rf_op_params(e, "{'IpProtocol': '-1', 'Ipv6Ranges': [{'CidrIpv6': '::/0'}]}"));
    }
    return !rf_count(open) || revoke(e, "RevokeSecurityGroupEgress", open, true);
}

static bool remove_group(rf_operation *e, const rf_value *group) {
    const rf_value *ingress = rf_get(group, "IpPermissions");
    const rf_value *egress = rf_get(group, "IpPermissionsEgress");
    bool revokes = rf_true(rf_op_var(e, "revokeRulesOnDelete"));
    if (revokes && rf_count(ingress))
        return revoke(e, "RevokeSecurityGroupIngress", ingress, false);
    if (revokes && rf_count(egress))
        return revoke(e, "RevokeSecurityGroupEgress", egress, false);
    return rf_op_delete(e);
}

const rf_kind_code rf_security_group_code = {.name = "ec2.SecurityGroup",
                                             .prepare = prepare_group,
                                             .update = revoke_default_egress,
                                             .remove = remove_group};

typedef struct {
    const char *field;         // in the manifest
    const char *read;          // in a rule as EC2 lists it
    const char *list, *member; // in a permission
} source_type;

static const source_type source_types[] = {
    {"cidrBlocks", "CidrIpv4", "IpRanges", "CidrIp"},
    {"ipv6CidrBlocks", "CidrIpv6", "Ipv6Ranges", "CidrIpv6"},
    {"prefixListIds", "PrefixListId", "PrefixListIds", "PrefixListId"},
    {"sourceSecurityGroupId", "ReferencedGroupInfo.GroupId", "UserIdGroupPairs", "GroupId"},
    {"self", "ReferencedGroupInfo.GroupId", "UserIdGroupPairs", "GroupId"},
};

typedef struct {
    const source_type *type;
    const rf_value *given; // as the manifest has it
    const char *name;      // as EC2 has it
    const char *account;   // of a group that is written ACCOUNT/GROUP
    const rf_value *rule;  // EC2's, if it exists
} source;

typedef struct {
    source *all;
    size_t count;
} sources;

static bool is_egress(const rf_operation *e) {
    return rf_eq(rf_op_text(e, "type"), "egress");
}

static bool same_traffic(rf_operation *e, const rf_value *rule) {
    const char *protocol = rf_ip_protocol(e->arena, rf_op_var(e, "protocol"));
    if (!rf_eq(rf_get_str(rule, "GroupId"), rf_op_text(e, "securityGroupId")) ||
        rf_true(rf_get(rule, "IsEgress")) != is_egress(e) ||
        !rf_eq(rf_ip_protocol(e->arena, rf_get(rule, "IpProtocol")), protocol))
        return false;
    return !rf_ip_protocol_uses_ports(protocol) ||
           (rf_op_same(e, "fromPort", rf_op_var(e, "fromPort"), rf_get(rule, "FromPort")) &&
            rf_op_same(e, "toPort", rf_op_var(e, "toPort"), rf_get(rule, "ToPort")));
}

static bool is_source_of(rf_operation *e, const source *wanted, const rf_value *rule) {
    const rf_value *name = rf_at(rule, wanted->type->read);
    if (!name || !rf_ends(wanted->type->field, "Blocks"))
        return rf_eq(rf_str(name), wanted->name);
    rf_value *want = rf_list(e->arena), *have = rf_list(e->arena);
    rf_push(e->arena, want, wanted->given);
    rf_push(e->arena, have, name);
    return rf_op_same(e, wanted->type->field, want, have);
}

static source source_of(rf_operation *e, const source_type *type, const rf_value *given,
                        const rf_value *rules) {
    source found = {.type = type, .given = given, .name = rf_str(given)};
    const char *slash = found.name ? strchr(found.name, '/') : NULL;
    if (!found.name) {
        found.name = rf_op_text(e, "securityGroupId");
    } else if (slash && rf_eq(type->member, "GroupId")) {
        found.account = rf_strndup(e->arena, found.name, (size_t)(slash - found.name));
        found.name = slash + 1;
    }
    RF_EACH(rule, rules)
        if (is_source_of(e, &found, rule->value))
            found.rule = rule->value;
    return found;
}

// The sources that were asked for, each with its rule among `rules`.
static sources sources_of(rf_operation *e, const rf_value *rules) {
    size_t most = 0;
    for (size_t i = 0; i < RF_COUNT(source_types); i++)
        most += rf_count(rf_op_var(e, source_types[i].field)) + 1;
    sources found = {.all = RF_NEW(e->arena, source, most)};
    for (const source_type *type = source_types; type < source_types + RF_COUNT(source_types);
         type++) {
        const rf_value *given = rf_op_var(e, type->field);
        RF_EACH(item, given)
            found.all[found.count++] = source_of(e, type, item->value, rules);
        if (!rf_is(given, RF_LIST) && !rf_is_zero(given))
            found.all[found.count++] = source_of(e, type, given, rules);
    }
    return found;
}

static const char *owner_of(rf_operation *e, const rf_value *rule) {
    rf_owner_tags owner_tags = rf_take_owner_tags(e->arena, rf_op_tags_of(e, rule));
    return rf_blank(owner_tags.log) ? NULL
                                    : rf_format(e->arena, "%s %s", owner_tags.log, owner_tags.uid);
}

// The rule whose tags stand for them all: one of ours, else a tagged one, else the first.
static const rf_value *leading_rule(rf_operation *e, sources wanted) {
    const rf_owner_tags *owner_tags = &e->task->owner_tags;
    const rf_value *leader = NULL;
    for (const source *one = wanted.all; one < wanted.all + wanted.count; one++) {
        const char *owner = owner_of(e, one->rule);
        if (owner && owner_tags->log && owner_tags->uid &&
            rf_eq(owner, rf_format(e->arena, "%s %s", owner_tags->log, owner_tags->uid)))
            return one->rule;
        if (!leader || (owner && !owner_of(e, leader)))
            leader = one->rule;
    }
    return leader;
}

// The item is the leading rule, with Rules and RuleIds for all that have no other owner.
static const rf_value *choose_rules(rf_operation *e, const rf_value *listed) {
    rf_arena *arena = e->arena;
    rf_value *alike = rf_list(arena), *rules = rf_list(arena), *ids = rf_list(arena);
    RF_EACH(rule, listed)
        if (same_traffic(e, rule->value))
            rf_push(arena, alike, rule->value);
    sources wanted = sources_of(e, alike);
    const rf_value *leader = leading_rule(e, wanted);
    if (!leader)
        return NULL;
    for (const source *one = wanted.all; one < wanted.all + wanted.count; one++) {
        const char *owner = owner_of(e, one->rule);
        const rf_value *id = rf_get(one->rule, "SecurityGroupRuleId");
        if (id && !rf_has_str(ids, rf_str(id)) && (!owner || rf_eq(owner, owner_of(e, leader)))) {
            rf_push(arena, rules, one->rule);
            rf_push(arena, ids, id);
        }
    }
    rf_value *item = rf_edit(arena, leader);
    rf_set(arena, item, "Rules", rules);
    rf_set(arena, item, "RuleIds", ids);
    return item;
}

static bool describe_rule(rf_operation *e, const rf_value *item, rf_value *fields) {
    rf_arena *arena = e->arena;
    const rf_value *rules = rf_get(item, "Rules");
    sources wanted = sources_of(e, rules);
    for (const source *one = wanted.all; one < wanted.all + wanted.count; one++) {
        const char *field = one->type->field;
        const rf_value *value = one->given;
        if (!one->rule)
            continue;
        if (rf_is(rf_op_var(e, field), RF_LIST)) {
            const rf_value *so_far = rf_get(fields, field);
            rf_value *list = so_far ? rf_edit(arena, so_far) : rf_list(arena);
            rf_push(arena, list, one->given);
            value = list;
        }
        rf_set(arena, fields, field, value);
    }
    // Where the rules' descriptions differ, show one that needs repair.
    RF_EACH(rule, rules) {
        const rf_value *description = rf_get(rule->value, "Description");
        if (!rf_op_same(e, "description", description, rf_op_var(e, "description")))
            rf_set(arena, fields, "description", description);
    }
    if (wanted.count == 1)
        rf_set(arena, fields, "securityGroupRuleId", rf_get(item, "SecurityGroupRuleId"));
    return true;
}

static void add_source(rf_operation *e, rf_value *permission, const source *one) {
    rf_arena *arena = e->arena;
    rf_value *entry = rf_object(arena);
    rf_set_str(arena, entry, one->type->member, one->name);
    rf_set_str(arena, entry, "UserId", one->account);
    rf_set(arena, entry, "Description", rf_op_var(e, "description"));
    const rf_value *so_far = rf_get(permission, one->type->list);
    rf_value *list = so_far ? rf_edit(arena, so_far) : rf_list(arena);
    rf_push(arena, list, entry);
    rf_set(arena, permission, one->type->list, list);
}

// A request about the sources that have a rule, or about those that lack one. *count says how many.
static rf_value *request_for(rf_operation *e, const rf_value *rules, bool existing, size_t *count) {
    rf_arena *arena = e->arena;
    const char *protocol = rf_ip_protocol(arena, rf_op_var(e, "protocol"));
    rf_value *permission = rf_object(arena), *params = rf_op_target(e);
    rf_set_str(arena, permission, "IpProtocol", protocol);
    if (rf_ip_protocol_uses_ports(protocol)) {
        rf_set(arena, permission, "FromPort", rf_number(arena, rf_num(rf_op_var(e, "fromPort"))));
        rf_set(arena, permission, "ToPort", rf_number(arena, rf_num(rf_op_var(e, "toPort"))));
    }
    sources wanted = sources_of(e, rules);
    *count = 0;
    for (const source *one = wanted.all; one < wanted.all + wanted.count; one++) {
        if ((one->rule != NULL) == existing) {
            add_source(e, permission, one);
            ++*count;
        }
    }
    return params ? rf_edit(arena, rf_with(arena, params, "IpPermissions[0]", permission)) : NULL;
}

static bool authorize(rf_operation *e, rf_value *params) {
    return rf_op_step(
        e, is_egress(e) ? "AuthorizeSecurityGroupEgress" : "AuthorizeSecurityGroupIngress",
        rf_op_send_tags(e, params), true);
}

// Upstream's id is a hash too: EC2 has none for several rules together.
static bool prepare_rule(rf_operation *e) {
    const char *hash = rf_sha256_hex(e->arena, rf_bytes_of(e->task->identity.locator));
    rf_set_str(e->arena, e->variables, "hash", rf_strndup(e->arena, hash, 12));
    return true;
}

static bool create_rule(rf_operation *e) {
    size_t count;
    rf_value *params = request_for(e, NULL, false, &count);
    if (!count)
        return rf_op_refuse(e, RF_FAULT_INVALID,
                            "the rule has no source: give cidrBlocks, ipv6CidrBlocks, "
                            "prefixListIds, sourceSecurityGroupId or self");
    rf_op_identify(e, NULL, rf_get_str(e->calls, "id"), &e->result->found);
    return authorize(e, params);
}

static bool update_rule(rf_operation *e, const rf_value *item) {
    bool describes = rf_eq(e->task->call, "description");
    size_t count;
    rf_value *params = request_for(e, rf_get(item, "Rules"), describes, &count);
    if (!describes)
        return !count || authorize(e, params);
    return rf_op_step(e,
                      is_egress(e) ? "UpdateSecurityGroupRuleDescriptionsEgress"
                                   : "UpdateSecurityGroupRuleDescriptionsIngress",
                      params, true);
}

static bool remove_rule(rf_operation *e, const rf_value *item) {
    rf_value *params = rf_op_target(e);
    if (!params)
        return false;
    const rf_value *ids = rf_get(item, "RuleIds");
    rf_set(e->arena, params, "SecurityGroupRuleIds", ids);
    if (rf_op_step(e, is_egress(e) ? "RevokeSecurityGroupEgress" : "RevokeSecurityGroupIngress",
                   params, true))
        return true;
    // One missing rule fails the call and leaves the others.
    if (e->result->fault == RF_FAULT_ABSENT && rf_count(ids) > 1)
        e->result->fault = RF_FAULT_NOT_YET;
    return false;
}

const rf_kind_code rf_security_group_rule_code = {.name = "ec2.SecurityGroupRule",
                                                  .prepare = prepare_rule,
                                                  .choose = choose_rules,
                                                  .describe = describe_rule,
                                                  .create = create_rule,
                                                  .update = update_rule,
                                                  .remove = remove_rule};
