// Names a call's IAM action, and writes actions as policies that IAM accepts.
#include "adapters/aws/policy.h"

#include "refold/text.h"

#include <string.h>

// IAM's limit for a managed policy, in characters other than white space.
enum { LARGEST_POLICY = 6144 };

bool rf_aws_only_reads(const char *call) {
    return rf_starts(call, "Describe") || rf_starts(call, "Get") || rf_starts(call, "Head") ||
           rf_starts(call, "List");
}

const char *rf_aws_service_prefix(const char *api) {
    static const char *const prefixes[][2] = {{"efs", "elasticfilesystem"},
                                              {"elbv2", "elasticloadbalancing"}};
    for (size_t i = 0; i < RF_COUNT(prefixes); i++)
        if (rf_eq(api, prefixes[i][0]))
            return prefixes[i][1];
    return api;
}

const char *rf_aws_usual_permission(rf_arena *arena, const char *api, const char *call) {
    return rf_format(arena, "%s:%s", rf_aws_service_prefix(api), call);
}

static rf_value *allowing(rf_arena *arena, const rf_value *actions) {
    rf_value *statement = rf_object(arena);
    rf_set_str(arena, statement, "Effect", "Allow");
    rf_set(arena, statement, "Action", actions);
    rf_set_str(arena, statement, "Resource", "*");
    return statement;
}

// The statement for passing a role, or for making a service-linked one, limited to some services.
static const rf_value *limited(rf_arena *arena, const rf_entry *permission) {
    rf_value *actions = rf_list(arena), *services = rf_list(arena), *test = rf_object(arena);
    rf_push(arena, actions, rf_string(arena, permission->key));
    RF_EACH(service, permission->value)
        rf_push(arena, services, rf_string(arena, service->key));
    bool passes = rf_eq(permission->key, "iam:PassRole");
    rf_set(arena, test, passes ? "iam:PassedToService" : "iam:AWSServiceName", services);
    return rf_with(arena, allowing(arena, actions), "Condition.StringLike", test);
}

// The limited statements, and one statement for all of `actions`.
static const rf_value *policy_of(rf_arena *arena, const rf_value *limits, const rf_value *actions) {
    rf_value *policy = rf_object(arena), *statements = rf_list(arena);
    rf_push(arena, statements, allowing(arena, actions));
    RF_EACH(each, limits)
        rf_push(arena, statements, each->value);
    rf_set_str(arena, policy, "Version", "2012-10-17");
    rf_set(arena, policy, "Statement", statements);
    return policy;
}

const rf_value *rf_aws_permission_documents(rf_arena *arena, const rf_value *permissions) {
    rf_value *documents = rf_list(arena), *actions = rf_list(arena), *limits = rf_list(arena);
    RF_EACH(each, permissions)
        if (!rf_true(each->value))
            rf_push(arena, limits, limited(arena, each));
    size_t size = strlen(rf_json(arena, policy_of(arena, limits, actions)));
    RF_EACH(each, permissions) {
        if (!rf_true(each->value))
            continue;
        size_t length = strlen(each->key) + strlen("\"\",");
        if (size + length > LARGEST_POLICY) {
            const char *full = rf_json_pretty(arena, policy_of(arena, limits, actions));
            rf_push(arena, documents, rf_string(arena, full));
            actions = rf_list(arena);
            limits = NULL;
            size = strlen(rf_json(arena, policy_of(arena, limits, actions)));
        }
        rf_push(arena, actions, rf_string(arena, each->key));
        size += length;
    }
    const char *last = rf_json_pretty(arena, policy_of(arena, limits, actions));
    rf_push(arena, documents, rf_string(arena, last));
    return documents;
}

const rf_value *rf_aws_add_statement(rf_arena *arena, const rf_value *documents,
                                     const rf_value *statement) {
    size_t count = rf_count(documents);
    rf_value *policy = rf_edit(arena, rf_json_read(arena, rf_str(rf_item(documents, count - 1))));
    bool fits = strlen(rf_json(arena, policy)) + strlen(rf_json(arena, statement)) < LARGEST_POLICY;
    rf_value *statements = fits ? rf_edit(arena, rf_get(policy, "Statement")) : rf_list(arena);
    rf_push(arena, statements, statement);
    rf_set(arena, policy, "Statement", statements);
    rf_value *all = rf_list(arena);
    for (size_t i = 0; i < count - fits; i++)
        rf_push(arena, all, rf_item(documents, i));
    rf_push(arena, all, rf_string(arena, rf_json_pretty(arena, policy)));
    return all;
}
