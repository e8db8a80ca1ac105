// Rules for a plain or delegated object, whose status a controller in the cluster writes.
#include "engine/decide/rules.h"

#include "engine/catalog/cluster_kinds.h"
#include "engine/resolve/family.h"
#include "engine/state/in_cluster.h"

// How long a new object of an unknown kind may take to get its first status.
#define FIRST_STATUS (10 * RF_SECOND)
// How long a composite's wait is worth polling for. After that, sweeps serve.
#define LONGEST_POLLING (15 * RF_MINUTE)

enum { LONGEST_MESSAGE = 400 };

static const rf_value *condition_of(const rf_value *live, const char *type) {
    RF_EACH(each, rf_at(live, "status.conditions"))
        if (rf_eq(rf_get_str(each->value, "type"), type))
            return each->value;
    return NULL;
}

// The condition in which a provider reports an error, or NULL.
static const rf_value *failed_condition(const rf_value *live) {
    static const char *const types[] = {"Synced", "LastAsyncOperation"};
    for (size_t i = 0; rf_at(live, "spec.forProvider") && i < RF_COUNT(types); i++) {
        const rf_value *condition = condition_of(live, types[i]);
        if (rf_eq(rf_get_str(condition, "status"), "False"))
            return condition;
    }
    return NULL;
}

const char *rf_why_controller_is_awaited(const rf_decider *d, const rf_object_state *object,
                                         const rf_value *live) {
    // A provider leaves Ready true while it refuses an edit.
    if (!d->resource->settled && failed_condition(live))
        return "its controller reports an error";
    // Nothing but the object itself can say that it works, if no composite judges it.
    if (d->kind->scope != RF_SCOPE_UNKNOWN || d->spec.controller || !rf_get(live, "spec"))
        return NULL;
    const rf_value *ready = condition_of(live, "Ready");
    if (ready)
        return rf_eq(rf_get_str(ready, "status"), "True") ? NULL : "its condition Ready isn't True";
    bool is_new = !object->settled && d->now < object->created + FIRST_STATUS;
    return is_new && !rf_count(rf_get(live, "status")) ? "it has no status yet" : NULL;
}

// Many of a provider's errors pass, such as that of a reference to what isn't ready. So the hold
// needs no person, and polling goes on.
rf_ruling rf_wait_for_controller(rf_decider *d, const rf_object_state *object) {
    const rf_value *failed =
        d->kind->in_cluster ? failed_condition(rf_live_object(d->arena, d->resource)) : NULL;
    if (failed) {
        const char *message = rf_get_str(failed, "message");
        message = rf_blank(message) ? rf_get_str(failed, "reason") : message;
        rf_hold_on(d, NULL, RF_PHASE_WAITING, RF_CAUSE_FAILED_STATE, "its controller says: %s",
                   rf_one_line(d->arena, message, LONGEST_MESSAGE));
    } else if (d->kind->in_cluster && d->resource->hold) { // only a write or Settled ends a hold
        rf_hold_on(d, NULL, RF_PHASE_WAITING, RF_CAUSE_SOURCE_NOT_READY,
                   "its controller has not made it ready yet");
    }
    return rf_poll(d, object->written, RF_NEVER);
}

// A paused resource takes no other edit, so its annotation is sent by itself. The end of a pause
// goes with the next update, except before a deletion, which a paused controller would never
// finish.
bool rf_want_pause_passed_on(rf_decider *d, const rf_object_state *object) {
    static const char path[] = "manifest.metadata.annotations[crossplane.io/paused]";
    bool pauses = d->spec.paused && !d->spec.paused_by;
    bool resumes = !d->spec.paused && d->resource->deleting && d->spec.may_delete;
    if (!d->kind->in_cluster || !(pauses || resumes) || !object || object->deleted ||
        object->observation.presence == RF_ABSENT ||
        !rf_is_tagged_as_ours(d, &object->observation.owner_tags))
        return false;
    const rf_value *recorded = rf_recorded_inputs(d->arena, object);
    if (!rf_get(recorded, "manifest") || rf_eq(rf_str(rf_at(recorded, path)), "true") == pauses)
        return false;
    d->wanted = (rf_resolution){
        .inputs = rf_with(d->arena, recorded, path, pauses ? rf_string(d->arena, "true") : NULL),
        .uses = object->uses,
        .region = object->identity.region,
        .config = object->identity.config};
    return true;
}

// The bridge writes a composed Secret until that gets a copy, and then deletes its own.
RF_RULE rf_wait_for_bridge(rf_decider *d, const rf_found *existing) {
    if (!rf_eq(d->kind->id, RF_SECRET_COPY_ID))
        return RF_GO_ON;
    const rf_value *fields = rf_json_read(d->arena, existing->observation.fields);
    const char *log = rf_get_str(rf_at(fields, "manifest.metadata.annotations"), RF_WRITTEN_BY);
    int64_t since = d->resource->requested_time;
    if (!log || !rf_eq(log, rf_log_id(d->view->state)) || d->now >= since + RF_MINUTE)
        return RF_GO_ON;
    return rf_poll(d, since, since + RF_MINUTE);
}

// The hold of a composite that waits only for the cluster's controllers, or NULL.
static const rf_hold *wait_of_composite(const rf_decider *d) {
    const rf_resource *parent = rf_parent_of(d->arena, d->view, d->resource);
    const rf_hold *hold = parent && !parent->deleting ? rf_fresh_hold(parent) : NULL;
    if (!hold || hold->why != RF_CAUSE_VALUE_MISSING || hold->needs_person)
        return NULL;
    const rf_kind *awaited = rf_kind_of_key(d->view->catalog, hold->subject);
    return rf_blank(hold->subject) || (awaited && awaited->in_cluster) ? hold : NULL;
}

// Only the composite knows what makes a Deployment ready, so the resource itself settles as soon as
// it is applied.
rf_ruling rf_poll_for_composite(rf_decider *d, const rf_object_state *object) {
    const rf_hold *hold = d->kind->in_cluster ? wait_of_composite(d) : NULL;
    if (!hold || d->now >= hold->time + LONGEST_POLLING)
        return RF_STOP;

    rf_object_read read;
    RF_TRY(rf_refresh(d, object, &read));
    return rf_poll(d, hold->time, RF_NEVER);
}
