// IAM: sweeps by listing the account, a role's own policies, and a policy's versions.
#include "adapters/aws/hooks/hooks.h"
#include "refold/meaning.h"

#include <string.h>

enum {
    LEAST_PEERS_TO_LIST = 20,
    MOST_POLICY_VERSIONS = 5,
};

typedef struct {
    const char *counter; // in the account's summary
    const char *call, *params, *items, *name;
} listing;

static const listing user_details = {"SummaryMap.Users", "GetAccountAuthorizationDetails",
                                     "{'Filter': ['User'], 'MaxItems': 1000}", "UserDetailList",
                                     "UserName"};
static const listing role_details = {"SummaryMap.Roles", "GetAccountAuthorizationDetails",
                                     "{'Filter': ['Role'], 'MaxItems': 1000}", "RoleDetailList",
                                     "RoleName"};
static const listing group_details = {"SummaryMap.Groups", "GetAccountAuthorizationDetails",
                                      "{'Filter': ['Group'], 'MaxItems': 1000}", "GroupDetailList",
                                      "GroupName"};
static const listing role_settings = {"SummaryMap.Roles", "ListRoles", "{'MaxItems': 1000}",
                                      "Roles", "RoleName"};

// The entity from a listing of the account. *entity is NULL where single reads are cheaper, or
// where the listing fails: it takes permissions that a worker can do without.
static bool look_up(rf_operation *op, const listing *how, const char *name,
                    const rf_value **entity) {
    *entity = NULL;
    size_t peers = rf_job_peer_count(op->job);
    if (!op->task->background || peers < LEAST_PEERS_TO_LIST || !name)
        return true;
    const char *memo = rf_format(op->arena, "iam %s", how->items);
    const rf_value *index = rf_job_memo(op->job, memo);
    if (!index) {
        const rf_reply *summary = rf_op_try(op, "GetAccountSummary", rf_object(op->arena));
        if (!summary)
            return false;
        if (summary->fault ||
            rf_num(rf_at(summary->value, how->counter)) > (double)(peers * RF_MOST_LISTED_PER_PEER))
            return true;
        const rf_reply *reply = rf_op_try(op, how->call, rf_op_params(op, how->params));
        if (!reply)
            return false;
        index = rf_group_by(rf_job_batch_arena(op->job),
                            reply->fault ? NULL : rf_get(reply->value, how->items), how->name);
        rf_job_set_memo(op->job, memo, index);
    }
    *entity = rf_item(rf_get(index, name), 0);
    return true;
}

static const rf_value *list_of_one(rf_arena *arena, const rf_value *item) {
    rf_value *list = rf_list(arena);
    rf_push(arena, list, item);
    return list;
}

static bool recall_entity(rf_operation *op, const listing *how, const rf_value **items) {
    const rf_value *entity;
    if (!look_up(op, how, rf_op_text(op, RF_NAME_INPUT), &entity))
        return false;
    *items = entity ? list_of_one(op->arena, entity) : NULL;
    return true;
}

static bool recall_user(rf_operation *op, const rf_value **items) {
    return recall_entity(op, &user_details, items);
}

static bool recall_group(rf_operation *op, const rf_value **items) {
    return recall_entity(op, &group_details, items);
}

const rf_hooks rf_user_hooks = {.name = "iam.User", .recall = recall_user};
const rf_hooks rf_iam_group_hooks = {.name = "iam.Group", .recall = recall_group};

// One listing has a role's tags, and the other its description and session length.
static bool recall_role(rf_operation *op, const rf_value **items) {
    const char *name = rf_op_text(op, RF_NAME_INPUT);
    const rf_value *details, *settings;
    bool has_details = look_up(op, &role_details, name, &details);
    if (!look_up(op, &role_settings, name, &settings) || !has_details)
        return false;
    if (details && settings)
        *items = list_of_one(op->arena, rf_merge(op->arena, settings, details));
    return true;
}

static bool recall_attachment(rf_operation *op, const rf_value **items) {
    const char *user = rf_op_text(op, "user");
    const rf_value *holder;
    if (!look_up(op, user ? &user_details : &role_details, user ? user : rf_op_text(op, "role"),
                 &holder))
        return false;
    *items = rf_get(holder, "AttachedManagedPolicies");
    return true;
}

const rf_hooks rf_attachment_hooks = {.name = "iam.PolicyAttachment", .recall = recall_attachment};

static bool recall_role_policy(rf_operation *op, const rf_value **items) {
    const rf_value *role;
    if (!look_up(op, &role_details, rf_op_text(op, "role"), &role))
        return false;
    *items = rf_get(rf_group_by(op->arena, rf_get(role, "RolePolicyList"), "PolicyName"),
                    rf_op_text(op, RF_NAME_INPUT));
    return true;
}

const rf_hooks rf_role_policy_hooks = {.name = "iam.RolePolicy", .recall = recall_role_policy};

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

// UpdateRole resets the setting that it isn't given.
static bool amend_role(rf_operation *op, rf_value *params) {
    static const char *const settings[] = {"Description", "MaxSessionDuration"};
    if (!rf_eq(op->task->call, "settings"))
        return true;
    const rf_value *role = rf_op_existing(op);
    for (size_t i = 0; i < RF_COUNT(settings); i++)
        if (!rf_get(params, settings[i]))
            rf_set(op->arena, params, settings[i], rf_get(role, settings[i]));
    return role != NULL;
}

const rf_hooks rf_role_hooks = {.name = "iam.Role",
                                .recall = recall_role,
                                .describe = describe_role,
                                .amend = amend_role,
                                .update = update_role_policies};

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

// A profile holds one role, so the old one leaves first.
static bool update_profile_role(rf_operation *op, const rf_value *profile) {
    const rf_value *want = rf_op_var(op, "role"), *have = rf_at(profile, "Roles[0].RoleName");
    if (rf_op_same(op, "role", want, have))
        return true;
    rf_value *params = rf_op_target(op);
    if (!params)
        return false;
    rf_set(op->arena, params, "RoleName", have ? have : want);
    return have ? rf_op_step(op, "RemoveRoleFromInstanceProfile", params, !want)
                : rf_op_step(op, "AddRoleToInstanceProfile", params, true);
}

const rf_hooks rf_profile_hooks = {.name = "iam.InstanceProfile", .update = update_profile_role};
