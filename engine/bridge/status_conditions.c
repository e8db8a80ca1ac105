// Works out the conditions of a cluster's object, and the Events for a change in them.
#include "engine/bridge/status_parts.h"

#include "engine/decide/decide.h"
#include "refold/status.h"

enum { DEEPEST_FAMILY = 32, LONGEST_EVENT = 1000 };

typedef struct {
    const char *status, *reason, *message;
} condition;

static const condition pending = {"Unknown", RF_PENDING_REASON, "waiting for a refold worker"};

const rf_value *rf_condition_named(const rf_value *conditions, const char *type) {
    RF_EACH(each, conditions)
        if (rf_eq(rf_get_str(each->value, "type"), type))
            return each->value;
    return NULL;
}

static const rf_value *shown(const rf_status_facts *facts, const char *type) {
    return rf_condition_named(rf_at(facts->object, "status.conditions"), type);
}

static const rf_value *generation_of(const rf_status_facts *facts) {
    return rf_at(facts->object, "metadata.generation");
}

// The resource, if its state is about what the object says now.
static const rf_resource *admitted(const rf_status_facts *facts) {
    return facts->verdict.current && rf_exists(facts->verdict.resource) ? facts->verdict.resource
                                                                        : NULL;
}

static bool is_xrd(const rf_status_facts *facts) {
    return rf_eq(facts->kind->id, RF_XRD_ID);
}

// Synced.

// An error that is likely to pass counts as a wait, until it has lasted too long.
static bool failure_passes(const rf_failure *failure) {
    int64_t lasted = failure->time - failure->since;
    return failure->fault == RF_FAULT_NOT_YET
               ? lasted < 10 * RF_MINUTE
               : rf_is_transient(failure->fault) && lasted < RF_MINUTE;
}

// Whether a held or failed resource will go on without a person. A composite repeats its child's
// problem, so the child is asked.
static bool is_waiting(const rf_state *state, const rf_resource *resource, int depth) {
    const rf_hold *hold = resource->hold;
    if (!hold)
        return !rf_failure_of(resource) || failure_passes(rf_failure_of(resource));
    if (hold->why == RF_CAUSE_CHILD_HELD && depth < DEEPEST_FAMILY) {
        const rf_resource *child = rf_resource_find(state, hold->subject);
        return !rf_exists(child) || is_waiting(state, child, depth + 1);
    }
    return !hold->needs_person &&
           (rf_cause_lacks_value(hold->why) || hold->why >= RF_CAUSE_USERS_LEAVING);
}

static condition synced_of_resource(const rf_status_facts *facts) {
    const rf_resource *resource = facts->verdict.resource;
    const rf_failure *failure = rf_failure_of(resource);
    rf_condition own = rf_synced_condition(resource);
    if (own.status)
        return (condition){"True", own.reason, NULL};
    // A problem from before the latest request may be the very one that the request has cured.
    if ((resource->hold ? resource->hold->offset : failure->offset) < resource->requested)
        return pending;
    if (is_waiting(facts->view->state, resource, 0))
        return (condition){"Unknown", own.reason, own.message};
    bool for_child = resource->hold && resource->hold->why == RF_CAUSE_CHILD_HELD;
    return (condition){"False", for_child ? "ReconcileError" : own.reason, own.message};
}

static condition synced_of(const rf_status_facts *facts) {
    const rf_bridge_verdict *verdict = &facts->verdict;
    if (verdict->problem)
        return (condition){verdict->problem == RF_BRIDGE_WAITING ? "Unknown" : "False",
                           verdict->reason, verdict->message};
    if (!admitted(facts))
        return pending;
    if (is_xrd(facts) && facts->crd_problem && !facts->verdict.resource->deleting)
        return (condition){"False", "CRDsNotApplied", facts->crd_problem};
    return synced_of_resource(facts);
}

// Ready.

// The repair of drift also unsettles a resource. That is no edit, so what was ready stays so.
static bool is_carried_out(const rf_status_facts *facts) {
    const rf_resource *resource = admitted(facts);
    const rf_value *ready = shown(facts, "Ready");
    if (!resource)
        return false;
    return resource->settled ||
           (resource->observed_generation == resource->generation &&
            rf_eq(rf_get_str(ready, "status"), "True") &&
            rf_equal(rf_get(ready, "observedGeneration"), generation_of(facts)));
}

static condition ready_of(rf_arena *arena, const rf_status_facts *facts) {
    const rf_resource *resource = facts->verdict.resource;
    if (rf_at(facts->object, "metadata.deletionTimestamp"))
        return (condition){"False", "Deleting", NULL};
    if (!rf_exists(resource))
        return (condition){"False", RF_PENDING_REASON, NULL};
    rf_condition own = rf_full_ready_condition(arena, resource);
    if (facts->view->state->paused && !resource->settled)
        own.message = "`refold pause` has stopped all writes to the cloud";
    if (!own.status)
        return (condition){"False", own.reason, own.message};
    if (resource->hold && resource->hold->why == RF_CAUSE_PAUSED)
        return (condition){"Unknown", resource->hold->reason, NULL};
    if (!is_carried_out(facts))
        return (condition){"False", "Updating",
                           rf_blank(own.message) ? "the latest change is not carried out yet"
                                                 : own.message};
    if (is_xrd(facts) && !facts->established)
        return (condition){"False", "Creating", "the cluster doesn't serve its kinds yet"};
    return (condition){"True", own.reason, NULL};
}

// The list.

static const rf_value *condition_value(rf_arena *arena, const rf_status_facts *facts,
                                       const char *type, condition now) {
    const rf_value *before = shown(facts, type);
    const char *since = rf_get_str(before, "lastTransitionTime");
    if (!since || !rf_eq(rf_get_str(before, "status"), now.status))
        since = rf_time_text(arena, facts->now, false);
    rf_value *value = rf_object(arena);
    rf_set_str(arena, value, "type", type);
    rf_set_str(arena, value, "status", now.status ? now.status : "Unknown");
    rf_set_str(arena, value, "reason", rf_blank(now.reason) ? "Unspecified" : now.reason);
    if (!rf_blank(now.message))
        rf_set_str(arena, value, "message", now.message);
    rf_set_str(arena, value, "lastTransitionTime", since);
    rf_set(arena, value, "observedGeneration", generation_of(facts));
    return value;
}

// Scripts wait for these two. Argo CD takes either as healthy, so neither is True before Ready is.
static void add_xrd_conditions(rf_arena *arena, const rf_status_facts *facts, condition ready,
                               rf_value *conditions) {
    const rf_definition *xrd =
        rf_exists(facts->verdict.resource)
            ? rf_definition_at(facts->view->catalog, facts->verdict.resource->key)
            : NULL;
    rf_push(arena, conditions, condition_value(arena, facts, "Established", ready));
    if (xrd && xrd->claim)
        rf_push(arena, conditions, condition_value(arena, facts, "Offered", ready));
}

const rf_value *rf_cluster_conditions(rf_arena *arena, const rf_status_facts *facts,
                                      const rf_value *custom) {
    rf_value *conditions = rf_list(arena);
    condition ready = ready_of(arena, facts);
    // Older health checks stop at the first condition that they know.
    rf_push(arena, conditions, condition_value(arena, facts, "Synced", synced_of(facts)));
    rf_push(arena, conditions, condition_value(arena, facts, "Ready", ready));
    if (is_xrd(facts))
        add_xrd_conditions(arena, facts, ready, conditions);
    RF_EACH(each, custom) {
        const char *type = rf_get_str(each->value, "type");
        condition given = {rf_get_str(each->value, "status"), rf_get_str(each->value, "reason"),
                           rf_get_str(each->value, "message")};
        if (rf_is_custom_condition(type) && !rf_condition_named(conditions, type))
            rf_push(arena, conditions, condition_value(arena, facts, type, given));
    }
    return conditions;
}

// Events.

static bool differs_in(const rf_value *a, const rf_value *b, const char *key) {
    return !rf_eq(rf_get_str(a, key), rf_get_str(b, key));
}

static void add_event(rf_arena *arena, rf_value *events, bool warns, const rf_value *about,
                      const char *otherwise) {
    const char *message = rf_get_str(about, "message");
    if (!about || rf_eq(rf_get_str(about, "reason"), RF_PENDING_REASON))
        return;
    rf_value *event = rf_object(arena);
    rf_set_str(arena, event, "type", warns ? "Warning" : "Normal");
    rf_set(arena, event, "reason", rf_get(about, "reason"));
    rf_set_str(arena, event, "message",
               rf_one_line(arena, message ? message : otherwise, LONGEST_EVENT));
    rf_push(arena, events, event);
}

// An Event is a write of its own, so only a problem, a wait and a change of readiness get one.
const rf_value *rf_status_events(rf_arena *arena, const rf_value *before, const rf_value *after) {
    rf_value *events = rf_list(arena);
    const rf_value *was = rf_condition_named(before, "Synced");
    const rf_value *is = rf_condition_named(after, "Synced");
    bool failed = rf_eq(rf_get_str(is, "status"), "False");
    if (!rf_eq(rf_get_str(is, "status"), "True") &&
        (differs_in(was, is, "status") || differs_in(was, is, "reason") ||
         (failed && differs_in(was, is, "message"))))
        add_event(arena, events, failed, is, "it is not synced");
    was = rf_condition_named(before, "Ready");
    is = rf_condition_named(after, "Ready");
    const char *reason = rf_get_str(is, "reason");
    if (!differs_in(was, is, "reason"))
        return events;
    if (rf_eq(rf_get_str(is, "status"), "True"))
        add_event(arena, events, false, is, "it is ready, and as its spec says");
    else if (rf_eq(reason, "Unavailable"))
        add_event(arena, events, true, is, "it is no longer ready");
    else if (rf_eq(reason, "Deleting"))
        add_event(arena, events, false, is, "its deletion was requested");
    return events;
}
