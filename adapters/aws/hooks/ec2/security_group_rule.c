// SecurityGroupRule. One manifest can list several sources, and EC2 keeps a rule for each of them.
#include "adapters/aws/hooks/ec2/protocol.h"
#include "adapters/aws/hooks/ec2/rule_sources.h"
#include "adapters/aws/hooks/hooks.h"

#include <string.h>

static const source_type source_types[] = {
    RF_ADDRESS_SOURCES,
    RF_GROUP_SOURCE("sourceSecurityGroupId"),
    RF_GROUP_SOURCE("self"),
};

typedef struct {
    const source_type *type;
    const rf_value *given; // as the manifest has it
    const char *name;      // as EC2 has it
    const char *account;   // of a group that is written ACCOUNT/GROUP
    const rf_value *rule;  // EC2's rule for this source, or NULL
} source;

typedef struct {
    source *all;
    size_t count;
} sources;

static bool is_egress(const rf_operation *op) {
    return rf_eq(rf_op_text(op, "type"), "egress");
}

static bool same_traffic(rf_operation *op, const rf_value *rule) {
    const char *protocol = rf_ip_protocol(op->arena, rf_op_var(op, "protocol"));
    if (!rf_eq(rf_get_str(rule, "GroupId"), rf_op_text(op, "securityGroupId")) ||
        rf_true(rf_get(rule, "IsEgress")) != is_egress(op) ||
        !rf_eq(rf_ip_protocol(op->arena, rf_get(rule, "IpProtocol")), protocol))
        return false;
    return !rf_ip_protocol_uses_ports(protocol) ||
           (rf_op_same(op, "fromPort", rf_op_var(op, "fromPort"), rf_get(rule, "FromPort")) &&
            rf_op_same(op, "toPort", rf_op_var(op, "toPort"), rf_get(rule, "ToPort")));
}

static bool is_source_of(rf_operation *op, const source *wanted, const rf_value *rule) {
    const rf_value *name = rf_at(rule, wanted->type->read);
    if (!name || !rf_ends(wanted->type->field, "Blocks"))
        return rf_eq(rf_str(name), wanted->name);
    rf_value *want = rf_list(op->arena), *have = rf_list(op->arena);
    rf_push(op->arena, want, wanted->given);
    rf_push(op->arena, have, name);
    return rf_op_same(op, wanted->type->field, want, have);
}

static source source_of(rf_operation *op, const source_type *type, const rf_value *given,
                        const rf_value *rules) {
    source found = {.type = type, .given = given, .name = rf_str(given)};
    const char *slash = found.name ? strchr(found.name, '/') : NULL;
    if (!found.name) {
        found.name = rf_op_text(op, "securityGroupId");
    } else if (slash && rf_eq(type->member, "GroupId")) {
        found.account = rf_strndup(op->arena, found.name, (size_t)(slash - found.name));
        found.name = slash + 1;
    }
    RF_EACH(rule, rules)
        if (is_source_of(op, &found, rule->value))
            found.rule = rule->value;
    return found;
}

// The manifest's sources, each paired with its EC2 rule if `rules` has one.
static sources sources_of(rf_operation *op, const rf_value *rules) {
    size_t most = 0;
    for (size_t i = 0; i < RF_COUNT(source_types); i++)
        most += rf_count(rf_op_var(op, source_types[i].field)) + 1;
    sources found = {.all = RF_NEW(op->arena, source, most)};
    for (const source_type *type = source_types; type < source_types + RF_COUNT(source_types);
         type++) {
        const rf_value *given = rf_op_var(op, type->field);
        RF_EACH(item, given)
            found.all[found.count++] = source_of(op, type, item->value, rules);
        if (!rf_is(given, RF_LIST) && !rf_is_zero(given))
            found.all[found.count++] = source_of(op, type, given, rules);
    }
    return found;
}

static const char *owner_of(rf_operation *op, const rf_value *rule) {
    rf_owner_tags owner_tags = rf_take_owner_tags(op->arena, rf_op_tags_of(op, rule));
    return rf_blank(owner_tags.log) ? NULL
                                    : rf_format(op->arena, "%s %s", owner_tags.log, owner_tags.uid);
}

// Chooses the EC2 rule whose owner tags stand for the whole resource. It prefers a rule that this
// resource owns, then a rule with any owner, and then the first rule.
static const rf_value *leading_rule(rf_operation *op, sources wanted) {
    const rf_owner_tags *owner_tags = &op->task->owner_tags;
    const rf_value *leader = NULL;
    for (const source *one = wanted.all; one < wanted.all + wanted.count; one++) {
        const char *owner = owner_of(op, one->rule);
        if (owner && owner_tags->log && owner_tags->uid &&
            rf_eq(owner, rf_format(op->arena, "%s %s", owner_tags->log, owner_tags->uid)))
            return one->rule;
        if (!leader || (owner && !owner_of(op, leader)))
            leader = one->rule;
    }
    return leader;
}

// Builds the item: the leading rule, with the members Rules and RuleIds added. Those list the
// manifest's EC2 rules that have either the leading rule's owner or no owner.
static const rf_value *choose_rules(rf_operation *op, const rf_value *listed) {
    rf_arena *arena = op->arena;
    rf_value *alike = rf_list(arena), *rules = rf_list(arena), *ids = rf_list(arena);
    RF_EACH(rule, listed)
        if (same_traffic(op, rule->value))
            rf_push(arena, alike, rule->value);
    sources wanted = sources_of(op, alike);
    const rf_value *leader = leading_rule(op, wanted);
    if (!leader)
        return NULL;
    for (const source *one = wanted.all; one < wanted.all + wanted.count; one++) {
        const char *owner = owner_of(op, one->rule);
        const rf_value *id = rf_get(one->rule, "SecurityGroupRuleId");
        if (id && !rf_has_str(ids, rf_str(id)) && (!owner || rf_eq(owner, owner_of(op, leader)))) {
            rf_push(arena, rules, one->rule);
            rf_push(arena, ids, id);
        }
    }
    rf_value *item = rf_edit(arena, leader);
    rf_set(arena, item, "Rules", rules);
    rf_set(arena, item, "RuleIds", ids);
    return item;
}

static bool describe_rule(rf_operation *op, const rf_value *item, rf_value *fields) {
    rf_arena *arena = op->arena;
    const rf_value *rules = rf_get(item, "Rules");
    sources wanted = sources_of(op, rules);
    for (const source *one = wanted.all; one < wanted.all + wanted.count; one++) {
        const char *field = one->type->field;
        if (one->rule && rf_is(rf_op_var(op, field), RF_LIST))
            rf_push_under(arena, fields, field, one->given);
        else if (one->rule)
            rf_set(arena, fields, field, one->given);
    }
    // If any rule's description differs from the manifest's, show the differing description, so
    // that the engine repairs it.
    RF_EACH(rule, rules) {
        const rf_value *description = rf_get(rule->value, "Description");
        if (!rf_op_same(op, "description", description, rf_op_var(op, "description")))
            rf_set(arena, fields, "description", description);
    }
    if (wanted.count == 1)
        rf_set(arena, fields, "securityGroupRuleId", rf_get(item, "SecurityGroupRuleId"));
    return true;
}

static void add_source(rf_operation *op, rf_value *permission, const source *one) {
    rf_arena *arena = op->arena;
    rf_value *entry = rf_object(arena);
    rf_set_str(arena, entry, one->type->member, one->name);
    rf_set_str(arena, entry, "UserId", one->account);
    rf_set(arena, entry, "Description", rf_op_var(op, "description"));
    rf_push_under(arena, permission, one->type->list, entry);
}

// Builds a request for the sources that have an EC2 rule (`existing`), or for those that lack one.
// Sets *count to the number of such sources.
static rf_value *request_for(rf_operation *op, const rf_value *rules, bool existing,
                             size_t *count) {
    rf_arena *arena = op->arena;
    const char *protocol = rf_ip_protocol(arena, rf_op_var(op, "protocol"));
    rf_value *permission = rf_object(arena), *params = rf_op_target(op);
    rf_set_str(arena, permission, "IpProtocol", protocol);
    if (rf_ip_protocol_uses_ports(protocol)) {
        rf_set(arena, permission, "FromPort", rf_number(arena, rf_num(rf_op_var(op, "fromPort"))));
        rf_set(arena, permission, "ToPort", rf_number(arena, rf_num(rf_op_var(op, "toPort"))));
    }
    sources wanted = sources_of(op, rules);
    *count = 0;
    for (const source *one = wanted.all; one < wanted.all + wanted.count; one++) {
        if ((one->rule != NULL) == existing) {
            add_source(op, permission, one);
            ++*count;
        }
    }
    return params ? rf_edit(arena, rf_with(arena, params, "IpPermissions[0]", permission)) : NULL;
}

static bool authorize(rf_operation *op, rf_value *params) {
    return rf_op_step(
        op, is_egress(op) ? "AuthorizeSecurityGroupEgress" : "AuthorizeSecurityGroupIngress",
        rf_op_send_tags(op, params), true);
}

// EC2 has no id for a set of rules, so the id is a hash of the natural key. Upstream's is a hash
// too.
static bool prepare_rule(rf_operation *op) {
    const char *hash = rf_sha256_hex(op->arena, rf_bytes_of(op->task->identity.locator));
    rf_set_str(op->arena, op->variables, "hash", rf_strndup(op->arena, hash, 12));
    return true;
}

static bool create_rule(rf_operation *op) {
    size_t count;
    rf_value *params = request_for(op, NULL, false, &count);
    if (!count)
        return rf_op_refuse(op, RF_FAULT_INVALID,
                            "the rule has no source: give cidrBlocks, ipv6CidrBlocks, "
                            "prefixListIds, sourceSecurityGroupId or self");
    rf_op_identify(op, NULL, op->table->id, &op->result->found);
    return authorize(op, params);
}

static bool update_rule(rf_operation *op, const rf_value *item) {
    bool describes = rf_eq(op->task->call, "description");
    size_t count;
    rf_value *params = request_for(op, rf_get(item, "Rules"), describes, &count);
    if (!describes)
        return !count || authorize(op, params);
    return rf_op_step(op,
                      is_egress(op) ? "UpdateSecurityGroupRuleDescriptionsEgress"
                                    : "UpdateSecurityGroupRuleDescriptionsIngress",
                      params, true);
}

static bool remove_rule(rf_operation *op, const rf_value *item) {
    rf_value *params = rf_op_target(op);
    if (!params)
        return false;
    const rf_value *ids = rf_get(item, "RuleIds");
    rf_set(op->arena, params, "SecurityGroupRuleIds", ids);
    if (rf_op_step(op, is_egress(op) ? "RevokeSecurityGroupEgress" : "RevokeSecurityGroupIngress",
                   params, true))
        return true;
    // If one of several rules is missing, EC2 fails the call and revokes none of them.
    if (op->result->fault == RF_FAULT_ABSENT && rf_count(ids) > 1)
        op->result->fault = RF_FAULT_NOT_YET;
    return false;
}

const rf_hooks rf_security_group_rule_hooks = {
    .name = "ec2.SecurityGroupRule",
    .calls = "AuthorizeSecurityGroupEgress AuthorizeSecurityGroupIngress RevokeSecurityGroupEgress "
             "RevokeSecurityGroupIngress UpdateSecurityGroupRuleDescriptionsEgress "
             "UpdateSecurityGroupRuleDescriptionsIngress",
    .variables = "hash",
    .prepare = prepare_rule,
    .choose = choose_rules,
    .describe = describe_rule,
    .create = create_rule,
    .update = update_rule,
    .remove = remove_rule};

// Gives one spelling to rules that mean the same: ports that the protocol ignores become 0, and a
// group that names itself as the source becomes `self: true`.
static void tidy_group_rule(rf_arena *arena, rf_value *inputs) {
    const char *protocol = rf_ip_protocol(arena, rf_get(inputs, "protocol"));
    if (protocol && !rf_ip_protocol_uses_ports(protocol)) {
        rf_set(arena, inputs, "fromPort", rf_number(arena, 0));
        rf_set(arena, inputs, "toPort", rf_number(arena, 0));
    }
    const char *peer = rf_get_str(inputs, "sourceSecurityGroupId");
    if (!rf_blank(peer) && rf_eq(peer, rf_get_str(inputs, "securityGroupId"))) {
        rf_set(arena, inputs, "sourceSecurityGroupId", NULL);
        rf_set(arena, inputs, "self", rf_bool(true));
    }
}

const rf_rules rf_group_rule_rules = {.name = "ec2.SecurityGroupRule", .tidy = tidy_group_rule};
