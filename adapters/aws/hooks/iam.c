// IAM: sweeps by listing the account, a role's own policies, and a policy's versions.
#include "adapters/aws/hooks/hooks.h"
#include "refold/meaning.h"

#include <string.h>

enum { MOST_POLICY_VERSIONS = 5 };

static const rf_value *arns_of(rf_arena *arena, const rf_value *policies) {
    const rf_value *by_arn = rf_group_by(arena, policies, "PolicyArn");
    rf_value *arns = rf_list(arena);
    RF_EACH(policy, by_arn)
        rf_push(arena, arns, rf_string(arena, policy->key));
    return arns;
}

static const rf_value *attached_arns(rf_operation *op) {
    const rf_value *output = rf_op_read(op, "ListAttachedRolePolicies", rf_op_target(op));
    return output ? arns_of(op->arena, rf_get(output, "AttachedPolicies")) : NULL;
}

static rf_value *role_and(rf_operation *op, const char *member, const char *value) {
    rf_value *params = rf_op_target(op);
    if (params)
        rf_set_str(op->arena, params, member, value);
    return params;
}

// As [{name, policy}], by name.
static const rf_value *documents_of(rf_arena *arena, const rf_value *policies) {
    const rf_value *by_name = rf_group_by(arena, policies, "PolicyName");
    rf_value *documents = rf_list(arena);
    RF_EACH(each, by_name) {
        rf_value *policy = rf_object(arena);
        rf_set_str(arena, policy, "name", each->key);
        rf_set_str(arena, policy, "policy",
                   rf_url_decode(arena, rf_str(rf_at(each->value, "[0].PolicyDocument"))));
        rf_push(arena, documents, policy);
    }
    return documents;
}

static const rf_value *inline_policies(rf_operation *op) {
    const rf_value *output = rf_op_read(op, "ListRolePolicies", rf_op_target(op));
    if (!output)
        return NULL;
    const rf_value *names = rf_group_by(op->arena, rf_get(output, "PolicyNames"), NULL);
    rf_value *policies = rf_list(op->arena);
    RF_EACH(name, names) {
        const rf_value *read =
            rf_op_read(op, "GetRolePolicy", role_and(op, "PolicyName", name->key));
        if (read)
            rf_push(op->arena, policies, read);
    }
    return rf_count(policies) == rf_count(names) ? documents_of(op->arena, policies) : NULL;
}

// A role's policies are read only where its manifest lists them. Otherwise they are the business
// of other resources, whose changes must not look like changes of the role.
static bool describe_role(rf_operation *op, const rf_value *role, rf_value *fields) {
    const rf_value *attached = rf_get(role, "AttachedManagedPolicies"); // if it is from a listing
    const rf_value *own = rf_get(role, "RolePolicyList");
    if (rf_get(op->task->inputs, "managedPolicyArns"))
        rf_set(op->arena, fields, "managedPolicyArns",
               attached ? arns_of(op->arena, attached) : attached_arns(op));
    if (rf_get(op->task->inputs, "inlinePolicy"))
        rf_set(op->arena, fields, "inlinePolicy",
               own ? documents_of(op->arena, own) : inline_policies(op));
    return !op->waiting && !op->result->fault;
}

// The calls that an update needs, of which a task makes the first.
typedef struct {
    const char *call;
    const rf_value *params;
    size_t count;
} todo;

static void plan(todo *calls, const char *call, const rf_value *params) {
    if (calls->count++ == 0) {
        calls->call = call;
        calls->params = params;
    }
}

// The items that the engine saw and found no other holder of. No other may be removed.
static const rf_value *removable(const rf_operation *op, const char *field) {
    return rf_get(rf_get(op->task->changes, field), "from");
}

// Grants come before removals, so that the role never has less than either list gives it.
static bool plan_attachments(rf_operation *op, todo *calls) {
    const rf_value *want = rf_get(op->task->inputs, "managedPolicyArns"), *have = attached_arns(op);
    RF_EACH(arn, want)
        if (!rf_has_str(have, rf_str(arn->value)))
            plan(calls, "AttachRolePolicy", role_and(op, "PolicyArn", rf_str(arn->value)));
    RF_EACH(arn, have)
        if (!rf_has_str(want, rf_str(arn->value)) &&
            rf_has_str(removable(op, "managedPolicyArns"), rf_str(arn->value)))
            plan(calls, "DetachRolePolicy", role_and(op, "PolicyArn", rf_str(arn->value)));
    return have != NULL;
}

static bool plan_inline_policies(rf_operation *op, todo *calls) {
    const rf_value *existing = inline_policies(op);
    const rf_value *have = rf_group_by(op->arena, existing, "name");
    const rf_value *want = rf_group_by(op->arena, rf_get(op->task->inputs, "inlinePolicy"), "name");
    const rf_field *field = rf_field_named(&op->kind->for_provider, "inlinePolicy");
    RF_EACH(policy, want) {
        if (rf_satisfies(op->arena, field, policy->value, rf_get(have, policy->key)))
            continue;
        const rf_value *document = rf_at(policy->value, "[0].policy");
        plan(calls, "PutRolePolicy",
             rf_with(op->arena, role_and(op, "PolicyName", policy->key), "PolicyDocument",
                     document));
    }
    const rf_value *may_go = rf_group_by(op->arena, removable(op, "inlinePolicy"), "name");
    RF_EACH(policy, have)
        if (!rf_get(want, policy->key) && rf_get(may_go, policy->key))
            plan(calls, "DeleteRolePolicy", role_and(op, "PolicyName", policy->key));
    return existing != NULL;
}

static bool update_role_policies(rf_operation *op, const rf_value *role) {
    (void)role;
    todo calls = {0};
    if (!(rf_eq(op->task->call, "inlinePolicies") ? plan_inline_policies(op, &calls)
                                                  : plan_attachments(op, &calls)))
        return false;
    return !calls.count || rf_op_step(op, calls.call, calls.params, calls.count == 1);
}

const rf_hooks rf_role_hooks = {
    .name = "iam.Role", .describe = describe_role, .update = update_role_policies};

// Versions are named v1, v2 and so on, in the order of their making.
static const rf_value *oldest_spare_version(rf_operation *op, const rf_value *versions) {
    const rf_value *oldest = NULL;
    const char *least = NULL;
    RF_EACH(version, versions) {
        const rf_value *id = rf_get(version->value, "VersionId");
        const char *padded = rf_format(op->arena, "%20s", rf_text_of(op->arena, id));
        if (!rf_true(rf_get(version->value, "IsDefaultVersion")) &&
            (!least || strcmp(padded, least) < 0)) {
            oldest = id;
            least = padded;
        }
    }
    return oldest;
}

static bool update_policy_document(rf_operation *op, const rf_value *policy) {
    (void)policy;
    rf_value *params = rf_op_target(op);
    const rf_value *output = rf_op_read(op, "ListPolicyVersions", params);
    if (!output)
        return false;
    const rf_value *versions = rf_get(output, "Versions");
    if (rf_count(versions) >= MOST_POLICY_VERSIONS) {
        rf_set(op->arena, params, "VersionId", oldest_spare_version(op, versions));
        return rf_op_step(op, "DeletePolicyVersion", params, false);
    }
    rf_set(op->arena, params, "PolicyDocument", rf_op_var(op, "policy"));
    rf_set(op->arena, params, "SetAsDefault", rf_bool(true));
    return rf_op_step(op, "CreatePolicyVersion", params, true);
}

const rf_hooks rf_policy_hooks = {.name = "iam.Policy", .update = update_policy_document};
