// The order in which the bridge's rules apply to an object.
#include "engine/bridge/object.h"

#include "engine/admission/bridged.h"
#include "engine/spec/lineage.h"
#include "engine/state/copies.h"

#include <string.h>

#define FINALIZER "refold.io/log-"

const char *rf_bridge_finalizer(rf_arena *arena, const rf_state *state) {
    return rf_format(arena, FINALIZER "%s", rf_log_id(state));
}

// Finalizers.

// The first finalizer of any log. If two bridges added theirs at once, that one counts.
static const char *first_finalizer(const rf_bridged_object *o) {
    RF_EACH(each, rf_get(o->metadata, "finalizers"))
        if (rf_starts(rf_str(each->value), FINALIZER))
            return rf_str(each->value);
    return NULL;
}

static rf_bridge_step set_finalizers(const rf_bridged_object *o, bool ours, bool crossplanes,
                                     const char *note) {
    const char *own = rf_bridge_finalizer(o->arena, o->facts->state);
    rf_value *list = rf_list(o->arena);
    RF_EACH(each, rf_get(o->metadata, "finalizers")) {
        const char *name = rf_str(each->value);
        if (rf_eq(name, own) ? ours : crossplanes || !rf_is_crossplane_finalizer(name))
            rf_push(o->arena, list, each->value);
    }
    if (ours && !rf_has_str(list, own))
        rf_push(o->arena, list, rf_string(o->arena, own));
    rf_bridge_step step = rf_step_of(o, RF_BRIDGE_FINALIZERS, note);
    step.finalizers = list;
    return step;
}

// Lets the object go. `why` is noted if its resource stays.
static rf_bridge_step release(const rf_bridged_object *o, const char *why) {
    bool stays = why && rf_exists(o->resource) && !rf_is_leaving(o->resource);
    return set_finalizers(o, false, false,
                          stays ? rf_format(o->arena,
                                            "%s, so the resource stays in the log and the cloud; "
                                            "`refold delete` deletes it",
                                            why)
                                : NULL);
}

// Statuses.

static rf_bridge_step show(const rf_bridged_object *o, rf_bridge_problem problem,
                           const char *reason, const char *message) {
    rf_bridge_step step = rf_step_of(o, RF_BRIDGE_STATUS, NULL);
    bool own = (o->drives || o->composed) && rf_exists(o->resource);
    step.verdict = (rf_bridge_verdict){own ? o->resource : NULL,
                                       own && (!problem || problem == RF_BRIDGE_HELD), problem,
                                       reason, message};
    return step;
}

static rf_bridge_step wait_for(const rf_bridged_object *o, const char *what) {
    rf_bridge_step step =
        show(o, RF_BRIDGE_WAITING, "WaitingForDefinition",
             rf_format(o->arena, "the log has no XRD for %s; apply the XRD", what));
    step.recheck = true;
    return step;
}

static rf_bridge_step superseded(const rf_bridged_object *o, const char *reason, const char *why) {
    return show(o, RF_BRIDGE_SUPERSEDED, reason,
                rf_format(o->arena, "%s; to apply this object all the same, set %s", why,
                          rf_next_approval(o, o->copy)));
}

// The resource's hold, if it is about the latest request and an approval would lift it.
static const rf_hold *approvable_hold(const rf_resource *resource) {
    const rf_hold *hold = rf_exists(resource) ? resource->hold : NULL;
    if (!hold || hold->offset <= resource->requested)
        return NULL;
    bool adopts = hold->why == RF_CAUSE_UNOWNED || hold->why == RF_CAUSE_OWNED_ELSEWHERE;
    return adopts || rf_cause_is_approvable(hold->why) ? hold : NULL;
}

// The status of an object that the journal has heard of, as it last heard of it.
static rf_bridge_step status(const rf_bridged_object *o) {
    const rf_cluster_copy *copy = o->copy;
    if (copy->refusal == RF_REFUSAL_SUPERSEDED)
        return superseded(o, "Superseded", copy->reason);
    if (copy->refusal) {
        rf_bridge_step step =
            show(o, RF_BRIDGE_REJECTED,
                 copy->from.asks == RF_ASKS_DELETE ? "DeletionRefused" : "Rejected", copy->reason);
        step.recheck = true;
        return step;
    }
    if (!o->drives)
        return superseded(o, "Superseded",
                          "an object in another cluster or API group has taken over");
    if (o->resource->bridged->overridden && !o->from.terminating)
        return superseded(o, "Overridden",
                          rf_exists(o->resource) && !rf_is_leaving(o->resource)
                              ? "another client has edited the resource, as `refold history` shows"
                              : "another client has deleted the resource");
    const rf_hold *hold = approvable_hold(o->resource);
    if (hold)
        return show(o, RF_BRIDGE_HELD, hold->reason,
                    rf_format(o->arena, "%s; to approve from the cluster, set %s", hold->message,
                              rf_next_approval(o, copy)));
    bool names_secrets = false;
    const char *problem = o->from.terminating ? NULL : rf_secret_problem(o, &names_secrets);
    rf_bridge_step step = problem ? show(o, RF_BRIDGE_REJECTED, "SecretRefused", problem)
                                  : show(o, RF_BRIDGE_FINE, NULL, NULL);
    step.recheck = names_secrets;
    return step;
}

// Approvals.

static bool is_shown(const rf_bridged_object *o, const rf_bridge_verdict *verdict) {
    RF_EACH(each, rf_at(o->object, "status.conditions"))
        if (rf_eq(rf_get_str(each->value, "type"), "Synced"))
            return rf_eq(rf_get_str(each->value, "message"), verdict->message);
    return false;
}

// The step for an object with no news but perhaps its annotation refold.io/approve. The journal
// hears of each new value before the status shows a hold that the value could answer. So a value
// that the journal hasn't heard, on an object that shows a hold, was given for that hold.
static rf_bridge_step settle(const rf_bridged_object *o, rf_op op) {
    rf_bridge_step shown = status(o);
    rf_bridge_problem problem = shown.verdict.problem;
    int64_t more = o->from.approvals - o->copy->from.approvals;
    bool approves = more > 0 && is_shown(o, &shown.verdict);
    if (problem == RF_BRIDGE_HELD && approves)
        return rf_try_request(o, RF_OP_APPROVE, false);
    if (problem == RF_BRIDGE_SUPERSEDED && approves)
        return rf_try_request(o, op, true);
    if (problem == RF_BRIDGE_SUPERSEDED && !o->drives && o->facts->take_over_from) {
        rf_bridge_step move = rf_try_request(o, op, false);
        if (move.action == RF_BRIDGE_SUBMIT && move.request.bridge->insists)
            return move;
    }
    // To repeat the request would undo another client's edit.
    if (o->drives && o->resource->bridged->overridden && op == RF_OP_APPLY)
        return more > 0 ? rf_try_request(o, op, true) : shown;
    if (more)
        return rf_try_request(o, op, false);
    if (!o->copy->refusal || problem != RF_BRIDGE_REJECTED)
        return shown;
    // A worker refused what passed here, so something changed in between, or the worker differs.
    rf_bridge_step retry = rf_try_request(o, op, false);
    return retry.action == RF_BRIDGE_STATUS || rf_may_retry(o) ? retry : shown;
}

// Deletions.

// If a CRD's finalizer was forced off, its objects come back when the CRD is made again.
static bool goes_with_crd(const rf_bridged_object *o) {
    const rf_value *crd = rf_get(o->facts->reads->crd, "metadata");
    const char *made = rf_get_str(crd, "creationTimestamp");
    return !crd || rf_get(crd, "deletionTimestamp") ||
           (made && strcmp(made, rf_get_str(o->metadata, "deletionTimestamp")) > 0);
}

// An edit that came just before the deletion may ask to orphan the object, or lift its protection.
// So may one that is rejected, and the deletion therefore waits until it is corrected.
static rf_bridge_step edit_then_delete(const rf_bridged_object *o) {
    bool counts = o->drives && rf_exists(o->resource) && !rf_is_behind(o->copy, &o->from);
    bool refused = counts && o->copy->refusal && o->copy->from.asks == RF_ASKS_APPLY;
    if (!refused && !(counts && rf_has_news(o)))
        return rf_try_request(o, RF_OP_DELETE, false);
    rf_bridge_step edit =
        rf_has_news(o) ? rf_try_request(o, RF_OP_APPLY, false) : settle(o, RF_OP_APPLY);
    if (edit.action == RF_BRIDGE_STATUS && edit.verdict.problem == RF_BRIDGE_REJECTED &&
        !rf_is_leaving(o->resource)) {
        edit.verdict.reason = "DeletionRefused";
        edit.verdict.message =
            rf_format(o->arena, "its last edit is rejected, and must be corrected first: %s",
                      edit.verdict.message);
    }
    return edit;
}

// Even an object that drives nothing sends a delete. Its refusal fences off an apply that may still
// be on its way, which would otherwise make a cloud object after the cluster's has gone.
static rf_bridge_step leave(const rf_bridged_object *o) {
    if (o->composed)
        return set_finalizers(o, false, false,
                              rf_exists(o->resource) && !rf_is_leaving(o->resource)
                                  ? "only this copy goes; the resource follows its composite"
                                  : NULL);
    if (!o->kind)
        return release(o, "the log lacks this version of its kind");
    if (o->fresh && goes_with_crd(o))
        return release(o, "it goes with its CRD");
    if (!o->fresh && (o->facts->crd_terminating || rf_is_behind(o->copy, &o->from)))
        return rf_step_of(o, RF_BRIDGE_READ, NULL);
    if (!o->known || o->copy->from.asks != RF_ASKS_DELETE)
        return edit_then_delete(o);
    if (!o->drives)
        return release(o, "the log follows another object");
    if (!rf_exists(o->resource) || (!o->copy->refusal && !rf_is_leaving(o->resource)))
        return release(o, "another client has applied it again");
    return rf_has_news(o) ? edit_then_delete(o) : settle(o, RF_OP_DELETE);
}

// Objects that stay.

// Once it is in the log, a composed resource follows its composite, and the object only shows it.
static rf_bridge_step mirror(const rf_bridged_object *o) {
    if (!rf_exists(o->resource))
        return show(o, RF_BRIDGE_WAITING, "Deleted",
                    "the resource was deleted, and only this copy is left; delete it");
    if (o->known && o->from.generation > o->copy->from.generation)
        return show(o, RF_BRIDGE_REJECTED, "Composed",
                    "this copy was edited, which has no effect; edit its composite, and delete "
                    "the copy");
    return show(o, RF_BRIDGE_FINE, NULL, NULL);
}

static rf_bridge_step stay(const rf_bridged_object *o) {
    if (o->composed && rf_was_applied(o->resource))
        return rf_has_crossplane_finalizer(o->object) ? set_finalizers(o, true, false, NULL)
                                                      : mirror(o);
    if (o->composed && !rf_parent_key(o->arena, o->facts->catalog, o->manifest))
        return wait_for(o, "the composite or claim that owns it");
    if (!o->fresh && rf_needs_confirming(o->copy, &o->from))
        return rf_step_of(o, RF_BRIDGE_READ, NULL);
    if (rf_has_news(o))
        return rf_try_request(o, RF_OP_APPLY, false);
    // Nothing else would ever take them off. They stay until now, as proof for the adoption.
    if (o->drives && rf_has_crossplane_finalizer(o->object))
        return set_finalizers(o, true, false, NULL);
    return settle(o, RF_OP_APPLY);
}

// Why the object is Crossplane's, or NULL.
static const char *held_by_crossplane(const rf_bridged_object *o, bool ours) {
    if (o->facts->crossplane == RF_CROSSPLANE_RUNNING)
        return "left alone, because Crossplane's controller for its kind is running; scale that "
               "Deployment to 0";
    if (o->facts->crossplane == RF_CROSSPLANE_UNSEEN && !ours &&
        rf_has_crossplane_finalizer(o->object))
        return "left alone, because it has Crossplane's finalizer; stop Crossplane and its "
               "providers, and then remove that finalizer";
    return NULL;
}

rf_bridge_step rf_bridge_next(rf_arena *arena, const rf_bridge_facts *facts,
                              const rf_value *object) {
    rf_bridged_object o = rf_bridged_object_of(arena, facts, object);
    const char *own = rf_bridge_finalizer(arena, facts->state), *first = first_finalizer(&o);
    bool ours = rf_eq(first, own);
    if (facts->unselected || rf_blank(o.from.uid) || (!ours && rf_is_written_by_refold(object)))
        return rf_step_of(&o, RF_BRIDGE_IGNORE, NULL);
    if (first && !ours)
        return rf_has_str(rf_get(o.metadata, "finalizers"), own)
                   ? set_finalizers(&o, false, true, NULL)
                   : rf_step_of(&o, RF_BRIDGE_IGNORE,
                                rf_format(arena,
                                          "left alone, because it belongs to another log; to move "
                                          "it to this one, remove its finalizer %s",
                                          rf_one_line(arena, first, 100)));
    const char *held = held_by_crossplane(&o, ours);
    if (held || (o.from.terminating && !ours))
        return rf_step_of(&o, RF_BRIDGE_IGNORE, held);
    if (o.from.terminating)
        return leave(&o);
    if (!o.kind)
        return wait_for(&o, "this version of its kind");
    return ours ? stay(&o) : set_finalizers(&o, true, true, NULL);
}
