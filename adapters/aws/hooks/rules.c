// Checks across fields, and the tidying of inputs, for the kinds whose files name `rules`.
#include "adapters/aws/hooks/hooks.h"
#include "refold/meaning.h"

const char *rf_ip_protocol(rf_arena *arena, const rf_value *protocol) {
    static const rf_field field = {.name = "protocol", .meaning = RF_MEANS_PROTOCOL};
    return protocol ? rf_text_of(arena, rf_normal(arena, &field, protocol)) : NULL;
}

bool rf_ip_protocol_has_ports(const char *number) {
    return rf_eq(number, "6") || rf_eq(number, "17");
}

bool rf_ip_protocol_is_icmp(const char *number) {
    return rf_eq(number, "1") || rf_eq(number, "58");
}

// A security group rule keeps ICMP's type and code in its ports.
static bool group_rule_ignores_ports(const char *protocol) {
    return protocol && !rf_ip_protocol_has_ports(protocol) && !rf_ip_protocol_is_icmp(protocol);
}

static void tidy_group_rule(rf_arena *arena, rf_value *inputs) {
    if (group_rule_ignores_ports(rf_ip_protocol(arena, rf_get(inputs, "protocol")))) {
        rf_set(arena, inputs, "fromPort", rf_number(arena, 0));
        rf_set(arena, inputs, "toPort", rf_number(arena, 0));
    }
    const char *source = rf_get_str(inputs, "sourceSecurityGroupId");
    if (!rf_blank(source) && rf_eq(source, rf_get_str(inputs, "securityGroupId"))) {
        rf_set(arena, inputs, "sourceSecurityGroupId", NULL);
        rf_set(arena, inputs, "self", rf_bool(true));
    }
}

// A policy without a name, or with another's, could never be brought about.
static bool check_role(const rf_value *fields, const char **field, rf_error *err) {
    RF_SCRATCH(arena);
    rf_value *names = rf_object(&arena);
    RF_EACH(policy, rf_get(fields, "inlinePolicy")) {
        const char *name = rf_get_str(policy->value, "name");
        if (!rf_blank(name)) {
            rf_add_unsorted(&arena, names, rf_lower(&arena, name), policy->value);
        } else if (!rf_blank(rf_get_str(policy->value, "policy"))) {
            *field = "inlinePolicy";
            return rf_fail(err, RF_BAD_INPUT, "has a policy without a name: give it one");
        }
    }
    const char *repeated = rf_sort_keys(names);
    if (!repeated)
        return true;
    *field = "inlinePolicy";
    return rf_fail(err, RF_BAD_INPUT, "has two policies named %s: rename one of them", repeated);
}

// Upstream writes "no inline policies" as a list of one empty policy.
static void tidy_role(rf_arena *arena, rf_value *inputs) {
    const rf_value *given = rf_get(inputs, "inlinePolicy");
    rf_value *policies = rf_list(arena);
    RF_EACH(policy, given)
        if (!rf_blank(rf_get_str(policy->value, "name")) ||
            !rf_blank(rf_get_str(policy->value, "policy")))
            rf_push(arena, policies, policy->value);
    if (given)
        rf_set(arena, inputs, "inlinePolicy", policies);
}

const rf_rules rf_group_rule_rules = {"ec2.SecurityGroupRule", NULL, tidy_group_rule};
const rf_rules rf_role_rules = {"iam.Role", check_role, tidy_role};
