// Checks across fields, and the tidying of inputs, for the kinds whose files name `rules`.
#include "adapters/aws/hooks/hooks.h"
#include "refold/meaning.h"

#include <string.h>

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

static bool check_object(const rf_value *fields, const char **field, rf_error *err) {
    enum { MOST_TAGS = 7 };
    RF_SCRATCH(arena);
    rf_bytes body;
    const char *encoded = rf_get_str(fields, "contentBase64");
    if (encoded && !rf_unbase64(&arena, encoded, &body)) {
        *field = "contentBase64";
        return rf_fail(err, RF_BAD_INPUT, "is not base64: put plain text in content");
    }
    if (rf_count(rf_get(fields, "tags")) > MOST_TAGS) {
        *field = "tags";
        return rf_fail(err, RF_BAD_INPUT,
                       "S3 allows an object 10 tags and refold needs 3: give at most %d",
                       MOST_TAGS);
    }
    return true;
}

// S3 keeps metadata keys in lower case, and upstream's client drops a key's leading slashes.
static void tidy_object(rf_arena *arena, rf_value *inputs) {
    const rf_value *given = rf_get(inputs, "metadata");
    rf_value *metadata = rf_object(arena);
    RF_EACH(entry, given)
        rf_set(arena, metadata, rf_lower(arena, entry->key), entry->value);
    if (given)
        rf_set(arena, inputs, "metadata", metadata);
    const char *key = rf_get_str(inputs, "key");
    if (key)
        rf_set_str(arena, inputs, "key", key + strspn(key, "/"));
}

const rf_rules rf_group_rule_rules = {"ec2.SecurityGroupRule", NULL, tidy_group_rule};
const rf_rules rf_role_rules = {"iam.Role", check_role, tidy_role};
const rf_rules rf_s3_object_rules = {"s3.Object", check_object, tidy_object};
