// Kinds that are one member of one binding in an IAM policy. The policy is shared, so a write
// carries the etag and everything else as it was read.
#include "adapters/gcp/kinds.h"
#include "adapters/gcp/reply.h"
#include "refold/meaning.h"

#include <string.h>
#include <strings.h>

enum { WITH_CONDITIONS = 3 }; // the policy version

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

static grant grant_of(const rf_gcp_work *work) {
    const rf_field *fields = &work->task->kind->for_provider;
    grant g = {.role = rf_bytes_of(rf_get_str(work->variables, "role")).data,
               .member = rf_bytes_of(rf_get_str(work->variables, "member")).data,
               .member_field = rf_field_named(fields, "member"),
               .condition_field = rf_field_named(fields, "condition")};
    g.condition = normal_condition(work->arena, &g, rf_get(work->variables, "condition"));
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

// As the policy spells it, or NULL.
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

// With a binding misshapen, or its conditions hidden, to write it back would destroy grants.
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

static const char *resource_of(const rf_gcp_work *work) {
    return rf_text_of(work->arena, rf_gcp_fill(work, rf_at(work->calls, "policy.of")));
}

static const char *id_of(const rf_gcp_work *work, const grant *g) {
    const char *title = rf_get_str(g->condition, "title");
    return rf_format(work->arena, "%s/%s/%s%s%s", resource_of(work), g->role,
                     normal_member(work->arena, g, g->member), title ? "/" : "",
                     title ? title : "");
}

// The status leaves out the etag, or each write would be news for every member of the policy.
static bool describe(rf_gcp_work *work, const grant *g, const char *member) {
    rf_arena *arena = work->arena;
    rf_found *found = &work->result->found;
    rf_value *fields = rf_edit(arena, rf_gcp_fill(work, rf_get(work->calls, "status")));
    found->id = id_of(work, g);
    rf_set_str(arena, fields, "id", found->id);
    rf_set_str(arena, fields, "role", g->role);
    rf_set_str(arena, fields, "member", member);
    rf_set(arena, fields, "condition", g->condition);
    found->observation = (rf_observation){.presence = RF_READY, .fields = rf_json(arena, fields)};
    return true;
}

static bool fail(rf_gcp_work *work, const rf_reply *reply) {
    rf_job_fail(work->result, reply);
    if (reply->fault == RF_FAULT_ABSENT && work->task->type == RF_TASK_CREATE)
        work->result->fault = RF_FAULT_NOT_YET; // what holds the policy may be new
    if (rf_eq(reply->code, RF_GCP_ABORTED))
        work->result->fault = RF_FAULT_THROTTLED; // whose back-off stays short
    return true;
}

// A delete writes even if the member isn't there: the read may be stale, which the etag shows.
static bool write_policy(rf_gcp_work *work, const grant *g, const rf_value *policy) {
    rf_arena *arena = work->arena;
    bool creates = work->task->type == RF_TASK_CREATE;
    if (creates && find_member(arena, g, policy))
        return rf_job_refuse(work->job, work->result, RF_FAULT_CONFLICT,
                             "%s has %s already; refold will look again", g->member, g->role);
    rf_value *changed = rf_edit(arena, policy);
    rf_set(arena, changed, "bindings",
           creates ? bindings_with(arena, g, policy) : bindings_without(arena, g, policy));
    rf_set(arena, changed, "version", rf_number(arena, WITH_CONDITIONS));
    rf_set(arena, work->variables, "policy", changed);
    const rf_reply *reply = rf_gcp_call(work, RF_WRITE, rf_at(work->calls, "policy.set"), true);
    if (!reply)
        return false;
    if (rf_eq(reply->code, RF_GCP_ABORTED) && rf_job_start_over(work->job))
        return rf_gcp_run_member(work);
    if (reply->fault)
        return fail(work, reply);
    work->result->found.id = id_of(work, g);
    return true;
}

bool rf_gcp_run_member(rf_gcp_work *work) {
    rf_task_type type = work->task->type;
    bool writes = type == RF_TASK_CREATE || type == RF_TASK_DELETE;
    const rf_value *get = rf_at(work->calls, "policy.get");
    const char *call = rf_get_str(get, "call"), *resource = resource_of(work);
    if (writes && !rf_job_lock(work->job, rf_format(work->arena, "%s %s", call, resource)))
        return false;
    const rf_reply *reply = rf_gcp_call(work, RF_READ_ONE, get, true);
    if (!reply)
        return false;
    if (reply->fault)
        return (reply->fault == RF_FAULT_ABSENT && !writes) || fail(work, reply);
    if (!is_whole(reply->value))
        return rf_job_refuse(work->job, work->result, RF_FAULT_UNKNOWN,
                             "%s: the reply is not a whole policy; check %s", call,
                             "REFOLD_GCP_ENDPOINT and any proxy");
    grant g = grant_of(work);
    if (writes)
        return write_policy(work, &g, reply->value);
    const char *member = find_member(work->arena, &g, reply->value);
    return !member || describe(work, &g, member);
}
