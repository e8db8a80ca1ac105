// Reads and writes one grant in an IAM policy. Others write the same policy, so a write sends the
// etag and every other binding back exactly as they were read.
#include "adapters/gcp/iam_member.h"

#include "adapters/cloud/table/operation.h"
#include "adapters/gcp/reply.h"
#include "refold/meaning.h"

#include <string.h>
#include <strings.h>

enum { WITH_CONDITIONS = 3 }; // the policy version that shows conditions

typedef struct {
    const char *role, *member;
    const rf_value *condition; // NULL for none
    const rf_field *member_field, *condition_field;
} grant;

static const rf_value *normal_condition(rf_arena *arena, const grant *g, const rf_value *written) {
    const rf_value *condition = rf_normal(arena, g->condition_field, written);
    return rf_is_zero(condition) ? NULL : condition;
}

static const char *normal_member(rf_arena *arena, const grant *g, const char *member) {
    return rf_str(rf_normal(arena, g->member_field, rf_string(arena, member)));
}

// The grant comes from the recorded identity, never from the manifest, which may have changed.
static grant grant_of(const rf_operation *op) {
    const rf_field *fields = &op->kind->for_provider;
    const rf_value *locator = rf_json_read(op->arena, op->task->identity.locator);
    grant g = {.role = rf_bytes_of(rf_get_str(locator, "role")).data,
               .member = rf_bytes_of(rf_get_str(locator, "member")).data,
               .member_field = rf_field_named(fields, "member"),
               .condition_field = rf_field_named(fields, "condition")};
    g.condition = normal_condition(op->arena, &g, rf_get(locator, "condition"));
    return g;
}

static bool is_binding(rf_arena *arena, const grant *g, const rf_value *binding) {
    if (!rf_eq(rf_get_str(binding, "role"), g->role))
        return false;
    const rf_value *condition = normal_condition(arena, g, rf_get(binding, "condition"));
    return condition && g->condition ? rf_equal(condition, g->condition)
                                     : condition == g->condition;
}

static bool is_member(rf_arena *arena, const grant *g, const char *member) {
    return member && strcasecmp(member, g->member) == 0 &&
           rf_eq(normal_member(arena, g, member), normal_member(arena, g, g->member));
}

// The member as the policy spells it, or NULL if the policy lacks the grant.
static const char *find_member(rf_arena *arena, const grant *g, const rf_value *policy) {
    RF_EACH(binding, rf_get(policy, "bindings")) {
        if (!is_binding(arena, g, binding->value))
            continue;
        RF_EACH(member, rf_get(binding->value, "members"))
            if (is_member(arena, g, rf_str(member->value)))
                return rf_str(member->value);
    }
    return NULL;
}

static const rf_value *bindings_with(rf_arena *arena, const grant *g, const rf_value *policy) {
    rf_value *bindings = rf_list(arena), *members = rf_list(arena), *own = NULL;
    RF_EACH(binding, rf_get(policy, "bindings")) {
        bool joins = !own && is_binding(arena, g, binding->value);
        if (joins)
            own = rf_edit(arena, binding->value);
        rf_push(arena, bindings, joins ? own : binding->value);
    }
    if (!own) {
        own = rf_object(arena);
        rf_set_str(arena, own, "role", g->role);
        rf_set(arena, own, "condition", g->condition);
        rf_push(arena, bindings, own);
    }
    RF_EACH(member, rf_get(own, "members"))
        rf_push(arena, members, member->value);
    rf_push(arena, members, rf_string(arena, g->member));
    rf_set(arena, own, "members", members);
    return bindings;
}

static const rf_value *bindings_without(rf_arena *arena, const grant *g, const rf_value *policy) {
    rf_value *bindings = rf_list(arena);
    RF_EACH(binding, rf_get(policy, "bindings")) {
        if (!is_binding(arena, g, binding->value)) {
            rf_push(arena, bindings, binding->value);
            continue;
        }
        rf_value *others = rf_list(arena);
        RF_EACH(member, rf_get(binding->value, "members"))
            if (!is_member(arena, g, rf_str(member->value)))
                rf_push(arena, others, member->value);
        if (rf_count(others)) // Google refuses an empty binding
            rf_push(arena, bindings, rf_with(arena, binding->value, "members", others));
    }
    return bindings;
}

// Writing back a policy with a malformed binding would destroy grants. So would writing back a
// version 1 view, which hides each condition behind a role name with "_withcond_".
static bool is_whole(const rf_value *policy) {
    const rf_value *bindings = rf_get(policy, "bindings");
    RF_EACH(binding, bindings) {
        const char *role = rf_get_str(binding->value, "role");
        const rf_value *members = rf_get(binding->value, "members");
        if (!role || strstr(role, "_withcond_") || (members && !rf_is(members, RF_LIST)))
            return false;
    }
    return !bindings || rf_is(bindings, RF_LIST);
}

// What holds the policy, such as "b/assets".
static const char *holder_of(rf_operation *op) {
    return rf_text_of(op->arena, rf_op_pick(op, NULL, op->table->cloud_form));
}

static const char *id_of(rf_operation *op, const grant *g) {
    const char *title = rf_get_str(g->condition, "title");
    return rf_format(op->arena, "%s/%s/%s%s%s", holder_of(op), g->role,
                     normal_member(op->arena, g, g->member), title ? "/" : "", title ? title : "");
}

// A reply without a fault holds a policy that is safe to write back.
static const rf_reply *try_read_policy(rf_operation *op) {
    const rf_call_spec *get = &op->table->read.request;
    const rf_reply *reply = rf_op_try_page(op, get->call, rf_op_with(op, get));
    if (!reply || reply->fault || is_whole(reply->value))
        return reply;
    rf_op_refuse(op, RF_FAULT_UNKNOWN,
                 "%s: the reply is not a whole policy; check REFOLD_GCP_ENDPOINT and any proxy",
                 get->call);
    return NULL;
}

// The item omits the policy's etag. Otherwise a write of one grant would change the status of every
// other grant in the policy.
static bool fetch(rf_operation *op, const rf_value **item) {
    const rf_reply *reply = try_read_policy(op);
    if (!reply || reply->fault)
        return rf_op_missed(op, reply);
    grant g = grant_of(op);
    const char *member = find_member(op->arena, &g, reply->value);
    if (!member)
        return true;
    rf_value *found = rf_object(op->arena);
    rf_set_str(op->arena, found, "id", id_of(op, &g));
    rf_set_str(op->arena, found, "role", g.role);
    rf_set_str(op->arena, found, "member", member);
    rf_set(op->arena, found, "condition", g.condition);
    *item = found;
    return true;
}

// The id always follows from the grant, whatever external name the manifest gave.
static bool describe(rf_operation *op, const rf_value *item, rf_value *fields) {
    op->result->found.id = rf_get_str(item, "id");
    rf_set(op->arena, fields, "id", rf_get(item, "id"));
    return true;
}

// A delete writes the policy even if the read lacks the member. The read may be stale, and in that
// case Google refuses the write because of its etag.
static bool change_policy(rf_operation *op) {
    rf_arena *arena = op->arena;
    const rf_reply *reply = try_read_policy(op);
    if (!reply || reply->fault)
        return reply && rf_op_fail(op, reply);
    const rf_value *policy = reply->value;
    bool creates = op->task->type == RF_TASK_CREATE;
    grant g = grant_of(op);
    if (creates && find_member(arena, &g, policy))
        return rf_op_refuse(op, RF_FAULT_CONFLICT, "%s has %s already; refold will look again",
                            g.member, g.role);
    rf_value *changed = rf_edit(arena, policy);
    rf_set(arena, changed, "bindings",
           creates ? bindings_with(arena, &g, policy) : bindings_without(arena, &g, policy));
    rf_set(arena, changed, "version", rf_number(arena, WITH_CONDITIONS));
    const rf_write_step *set = &op->table->create;
    const rf_value *params = rf_op_with(op, &set->request);
    if (!params || !rf_op_write(op, set->request.call, rf_with(arena, params, set->into, changed)))
        return false;
    op->result->found.id = id_of(op, &g);
    return true;
}

static bool has_stale_etag(const rf_operation *op) {
    return op->refusal && rf_eq(op->refusal->code, RF_GCP_ABORTED);
}

// Writes to one policy take a lock, since they would otherwise make each other's etags stale.
static bool write_grant(rf_operation *op) {
    const char *lock = rf_format(op->arena, "%s %s", op->table->read.request.call, holder_of(op));
    if (!rf_job_lock(op->job, lock)) {
        op->waiting = true;
        return false;
    }
    if (change_policy(op))
        return true;
    if (has_stale_etag(op) && rf_job_start_over(op->job)) {
        *op->result = (rf_result){0};
        op->refusal = NULL;
        return write_grant(op);
    }
    if (has_stale_etag(op))
        op->result->fault = RF_FAULT_THROTTLED; // the engine retries throttled writes soon
    else if (op->result->fault == RF_FAULT_ABSENT && op->task->type == RF_TASK_CREATE)
        op->result->fault = RF_FAULT_NOT_YET; // the policy's holder may be too new to be seen
    return false;
}

static bool remove_grant(rf_operation *op, const rf_value *item) {
    (void)item;
    return write_grant(op);
}

// Every field is part of the key, so a grant that exists has nothing to update.
static bool update_nothing(rf_operation *op, const rf_value *item) {
    (void)op, (void)item;
    return true;
}

static const rf_hooks member_hooks = {.skips_read = true,
                                      .fetch = fetch,
                                      .describe = describe,
                                      .create = write_grant,
                                      .update = update_nothing,
                                      .remove = remove_grant};

void rf_gcp_read_iam_member(rf_section *calls, rf_table *table) {
    static const char *const needed[] = {"role", "member", "condition"};
    rf_section keys = rf_key_section(calls, "iamMember");
    if (!keys.value)
        return;
    rf_section get = rf_key_section(&keys, "get"), set = rf_key_section(&keys, "set");
    table->hooks = &member_hooks;
    table->cloud_form = rf_key_source(&keys, "of");
    table->read.request = rf_key_call(&get, "call");
    table->create.request = rf_key_call(&set, "call");
    table->create.into = rf_key_path(&set, "into");
    rf_section_end(&get);
    rf_section_end(&set);
    rf_section_end(&keys);
    rf_section_require(&keys, "of");
    rf_section_require(&keys, "get");
    rf_section_require(&keys, "set");
    rf_section_require(&get, "call");
    rf_section_require(&set, "call");
    rf_section_require(&set, "into");
    for (size_t i = 0; i < RF_COUNT(needed); i++)
        rf_section_insist(&keys, rf_has_str(table->kind->key, needed[i]), NULL,
                          "the kind's key must have the field %s", needed[i]);
}
