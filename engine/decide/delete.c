// Rules for an object on its way out: whether it is still the resource's to delete or orphan, and
// whether something forbids that. delete_order.c says when.
#include "engine/decide/rules.h"

#include "engine/resolve/connection.h"
#include "refold/cluster_object.h"

#include <assert.h>

// After a delete, how long the object may still show as ready before it is deleted again, if the
// kind's visibility window is shorter.
#define LINGERING (10 * RF_SECOND)

// Whether a manifest applied during the deletion came in time to keep one of the objects.
static bool can_be_reinstated(const rf_resource *resource) {
    bool has_object = false;
    if (!resource->deleting || resource->next_uid == RF_NONE)
        return false;
    for (const rf_object_state *object = resource->objects; object; object = object->next) {
        bool has_left = object->deleted || !rf_blank(object->heir);
        if (has_left && object->standing == RF_CURRENT)
            return false;
        has_object |= !has_left && object->origin != RF_AS_DUPLICATE;
    }
    return has_object;
}

RF_RULE rf_reinstate_if_reapplied(rf_decider *d) {
    if (!can_be_reinstated(d->resource))
        return RF_GO_ON;
    RF_TRY(rf_wait_for_late_writes(d));
    return rf_append(d, (rf_event){.type = RF_REINSTATED});
}

// Wait for late writes first: one could hit the object after another resource has taken it, or hit
// a new object of the same name. Neither can happen to a deleted object whose id the cloud chose,
// such as a VPC, because that id is never used again.
rf_ruling rf_let_go(rf_decider *d, const rf_object_state *object, const char *reason) {
    if (d->kind->naming != RF_NAMED_BY_CLOUD || !object->deleted)
        RF_TRY(rf_wait_for_late_writes(d));
    return rf_drop(d, object, reason);
}

rf_ruling rf_leave_in_place(rf_decider *d, const rf_object_state *object) {
    return rf_drop(d, object, "left in place, as it may be someone else's");
}

// Two sets of credentials may know one cluster as two accounts. An object's uid still tells.
static bool is_same_in_cluster(const rf_decider *d, const rf_object_state *a,
                               const rf_object_state *b) {
    return rf_is_cluster_kind(d->kind) && !rf_blank(a->observation.birth) &&
           rf_eq(a->observation.birth, b->observation.birth);
}

RF_RULE rf_drop_if_not_ours(rf_decider *d, const rf_object_state *object) {
    const rf_object_state *current = rf_current(d->resource);
    // The old object has the same name as the current one, so a delete would hit the current one.
    if (current && current != object && d->kind->naming != RF_NAMED_BY_CLOUD &&
        !rf_blank(object->identity.key) && rf_eq(object->identity.key, current->identity.key))
        return rf_let_go(d, object, "absent");
    if (current && current != object && is_same_in_cluster(d, current, object))
        return rf_let_go(d, object, "absent");
    if (object->origin == RF_BY_WATCHING)
        return rf_let_go(d, object, "unwatched");
    if (!object->deleted && rf_has_lost_secret(d->kind, object)) // see rf_hold_if_maker_unknown
        return rf_leave_in_place(d, object);
    return RF_GO_ON;
}

// A replaced object stays until its successor has settled.
RF_RULE rf_wait_for_successor(rf_decider *d, const rf_object_state *object) {
    const rf_object_state *successor = rf_current(d->resource);
    if (d->resource->deleting || object->standing == RF_CONDEMNED ||
        object->origin == RF_AS_DUPLICATE || !successor ||
        (successor->settled && successor->observation.presence != RF_ABSENT))
        return RF_GO_ON;
    // Don't wait if this object pins a source that must be deleted before it is made again, as a
    // subnet pins its VPC. The successor may need the new VPC, so the wait would never end.
    bool blocks_successor =
        successor->observation.presence != RF_PENDING && rf_condemned_source(d, object);
    return blocks_successor ? RF_GO_ON : RF_STOP;
}

// deletionPolicy and protection don't apply to a duplicate, which nobody wanted, or to an object
// whose delete has been sent, which can't be taken back.
static bool policies_apply_to(const rf_object_state *object) {
    return object->origin != RF_AS_DUPLICATE && !object->deleted;
}

bool rf_is_to_be_orphaned(const rf_decider *d, const rf_object_state *object) {
    return policies_apply_to(object) && !d->spec.may_delete;
}

RF_RULE rf_hold_if_protected(rf_decider *d, const rf_object_state *object) {
    const char *ancestor = d->spec.protected_by;
    if (!policies_apply_to(object) || !d->spec.protect)
        return RF_GO_ON;
    if (ancestor)
        rf_await(d, ancestor);
    return rf_hold_on(d, ancestor, RF_PHASE_STUCK, RF_CAUSE_FORBIDDEN,
                      "its %sobject can't be deleted while %s is protected; remove the annotation "
                      "refold.io/protect, or keep the object with deletionPolicy: Orphan",
                      d->resource->deleting ? "" : "old ", ancestor ? rf_label(d, ancestor) : "it");
}

// For a setting, such as a bucket's policy: the resource whose object it was part of, if that
// resource no longer holds the object. Else NULL.
static const rf_resource *former_parent(const rf_decider *d, const rf_object_state *object) {
    for (size_t i = 0; d->kind->stakes.part_of && i < object->uses.count; i++) {
        const rf_use *use = &object->uses.items[i];
        const rf_resource *parent = rf_resource_find(d->view->state, use->resource);
        if (rf_eq(use->field, d->kind->stakes.part_of) && use->bond != RF_FLOWS &&
            use->object != RF_NONE && !rf_used_object(d, rf_recorded_text(object), use, parent))
            return parent;
    }
    return NULL;
}

// Whether the setting's parent has certainly been deleted, and not orphaned or handed over.
static bool went_with_parent(const rf_decider *d, const rf_object_state *object) {
    const rf_resource *parent = former_parent(d, object);
    return parent && !parent->has_left_object;
}

// Drops an old setting, such as a bucket's policy, once its parent has dropped the bucket that it
// was on. The policy was deleted along with that bucket, or stays on it if it was orphaned.
RF_RULE rf_drop_if_gone_with_parent(rf_decider *d, const rf_object_state *object) {
    if (object->standing == RF_CURRENT || !rf_exists(former_parent(d, object)))
        return RF_GO_ON;
    return rf_let_go(d, object, "absent");
}

// Whether a read that began at `asked` may not yet show the owner tags that refold wrote to an
// adopted object. That write may land as late as its deadline.
static bool owner_tags_may_lag(const rf_decider *d, const rf_object_state *object, int64_t asked) {
    int64_t shown = asked - d->window;
    return object->origin != RF_BY_CREATION &&
           (shown < object->written || shown < d->resource->unanswered_until ||
            shown < d->resource->uncertain_until);
}

RF_RULE rf_drop_if_gone(rf_decider *d, const rf_object_state *object, rf_object_read *read) {
    RF_TRY(rf_read_object(d, object, read));
    bool too_early = rf_is_too_early(d, object, read->asked);
    switch (read->finding) {
    case RF_FOUND_OURS:
        return RF_GO_ON;
    case RF_FOUND_TAKEN:
        if (owner_tags_may_lag(d, object, read->asked))
            return rf_poll(d, object->written, object->written + d->window);
        return rf_let_go(d, object, "taken");
    case RF_FOUND_NAMESAKE:
        if (too_early)
            return rf_poll_until_visible(d, object);
        break;
    case RF_FOUND_TOO_EARLY:
    case RF_FOUND_NOTHING: {
        // A new object is sent its delete even if no read has shown it yet. But wait for it to show
        // if it is to be orphaned, or if reads still show an earlier object of the same name.
        bool never_shown = read->finding == RF_FOUND_TOO_EARLY && !object->seen;
        if (never_shown && (!d->spec.may_delete || read->found->observation.presence != RF_ABSENT))
            return rf_poll_until_visible(d, object);
        if (too_early && !went_with_parent(d, object))
            return RF_GO_ON;
        break;
    }
    }
    return rf_let_go(d, object, object->deleted ? "deleted" : "absent");
}

// A sweep's listing showed the duplicate with the token of one of this resource's creates. If a
// direct read doesn't show the same token, the object is dropped from the record, not deleted.
RF_RULE rf_drop_if_stray(rf_decider *d, const rf_object_state *object, const rf_object_read *read) {
    if (object->origin != RF_AS_DUPLICATE ||
        rf_eq(read->found->observation.owner_tags.token, object->token))
        return RF_GO_ON;
    return rf_let_go(d, object, "stray");
}

// Unlike a cloud, a cluster can go for good, and no read could then end its objects' records. An
// orphan is to stay as it is anyway, so all that is lost is the removal of its owner tags.
RF_RULE rf_drop_if_cluster_lost(rf_decider *d, const rf_object_state *object) {
    rf_fault fault = rf_is_cluster_kind(d->kind) ? rf_fault_of_read(d, object) : RF_FAULT_NONE;
    if (fault != RF_FAULT_UNSENT && fault != RF_FAULT_DENIED)
        return RF_GO_ON;
    return rf_let_go(d, object, "orphaned");
}

// An object without this log's owner tags needs no write to be orphaned.
RF_RULE rf_drop_if_untagged(rf_decider *d, const rf_object_state *object,
                            const rf_object_read *read) {
    const rf_observation *now = &read->found->observation;
    if (now->presence == RF_ABSENT || rf_is_tagged_by_this_log(d, &now->owner_tags) ||
        owner_tags_may_lag(d, object, read->asked))
        return RF_GO_ON;
    return rf_let_go(d, object, "orphaned");
}

// After a delete call, polls until the object has gone. Goes on if no delete has been sent yet, or
// if the object is still there long after one, so that the delete is sent again.
RF_RULE rf_wait_for_earlier_delete(rf_decider *d, const rf_object_state *object) {
    if (!object->deleted)
        return RF_GO_ON;
    rf_object_read read;
    RF_TRY(rf_drop_if_gone(d, object, &read));
    const rf_observation *now = &read.found->observation;
    int64_t wait = object->written - d->resource->requested_time; // so it doubles with each delete
    int64_t least = d->window > LINGERING ? d->window : LINGERING;
    wait = wait < least ? least : wait > RF_HOUR ? RF_HOUR : wait;
    bool is_going = (now->presence == RF_PENDING && !rf_failed_state(d, now)) ||
                    read.asked < object->written + wait;
    return is_going ? rf_poll(d, object->written, RF_NEVER) : RF_GO_ON;
}

bool rf_is_held_for_users(const rf_decider *d, const rf_object_state *object) {
    const rf_hold *hold = d->resource->hold;
    return hold && (hold->why == RF_CAUSE_USED || hold->why == RF_CAUSE_USERS_LEAVING) &&
           d->now >= object->written + LINGERING;
}

// A user may set deletionProtection: false and delete the resource at once, before the edit has
// reached the cloud. The deletion then has to make that update itself.
static bool manifest_turns_off(const rf_decider *d, const rf_field *field) {
    const rf_value *wanted = rf_get(d->spec.for_provider, field->name);
    return d->resource->deleting && wanted && rf_is_zero(wanted) && d->spec.may_update;
}

const rf_field *rf_protection_to_turn_off(const rf_decider *d, const rf_object_state *object) {
    const rf_field *field = rf_blocking_field(d->arena, &d->spec, object);
    return field && object->origin != RF_AS_DUPLICATE && manifest_turns_off(d, field) ? field
                                                                                      : NULL;
}

// Holds while a field such as deletionProtection is on, and the manifest doesn't turn it off.
RF_RULE rf_hold_if_cloud_protects(rf_decider *d, const rf_object_state *object) {
    const rf_field *field = rf_blocking_field(d->arena, &d->spec, object);
    if (!field || !d->resource->deleting || manifest_turns_off(d, field))
        return RF_GO_ON;
    // Someone may have turned the field off by hand. The object is read again to find out, after
    // each new request and in each sweep.
    rf_object_read read;
    RF_TRY(rf_keep_standing_hold(d));
    RF_TRY(rf_read_object(d, object, &read));
    if (read.finding != RF_FOUND_OURS) {
        // Later rules drop an object that has gone. The step that records its absence is
        // provisional, and is taken only if those rules choose no step of their own.
        d->step_is_provisional = rf_record_news(d, object, &read).stops;
        return RF_GO_ON;
    }
    RF_TRY(rf_record_news(d, object, &read));
    return rf_standing_hold_for(
        d, RF_CAUSE_BLOCKED,
        "the cloud would refuse to delete it, as %s is on; apply it with %s: false, which "
        "calls this deletion off, and then delete it again",
        field->name, field->name);
}

static const char *reason_to_remove(const rf_decider *d, const rf_object_state *object) {
    if (object->origin == RF_AS_DUPLICATE)
        return "it is a twin, left by a create in doubt";
    return d->resource->deleting ? "the resource was deleted" : "it is being replaced";
}

// The write goes by the recorded identity and inputs, since the manifest may name another object.
rf_ruling rf_intend_removal(rf_decider *d, const rf_object_state *object, rf_verb verb) {
    assert(verb == RF_DELETE || verb == RF_ORPHAN);
    assert(object->origin != RF_BY_WATCHING);
    assert(d->resource->deleting || object->standing != RF_CURRENT);
    rf_intended_event removal = {.verb = verb,
                                 .object = object->serial,
                                 .identity = object->identity,
                                 .inputs = rf_json(d->arena, rf_recorded_inputs(d->arena, object)),
                                 .reason = reason_to_remove(d, object)};
    return rf_intend(d, removal);
}

rf_ruling rf_finish_deletion(rf_decider *d) {
    assert(d->resource->deleting && !d->resource->objects);
    RF_TRY(rf_wait_until(d, d->resource->unanswered_until));
    // A late write could bring back an object with a natural key. A sweep finds any other late
    // object by its token.
    if (d->kind->repeat == RF_REPEAT_BY_KEY)
        RF_TRY(rf_wait_until(d, d->resource->uncertain_until));
    return rf_append(d, (rf_event){.type = RF_DELETED});
}
