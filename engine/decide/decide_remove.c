// Lets go of an object: deletes it, orphans it, or hands it to the next claimant.
#include "engine/decide/decider.h"

#include "engine/resolve/connection.h"
#include "engine/resolve/family.h"
#include "engine/spec/lineage.h"

// After a delete, how long the object may still show as ready before it is deleted again.
#define LINGERING (10 * RF_SECOND)

// An attempt that is still on its way would hit the object's next owner, or the next of its name.
static bool is_clear_of_calls(rf_decider *d) {
    return rf_not_before(d, d->resource->unanswered_until) &&
           rf_not_before(d, d->resource->uncertain_until);
}

static void drop(rf_decider *d, const rf_object_state *object, const char *reason) {
    bool beyond_reach = d->kind->naming == RF_NAMED_BY_CLOUD && object->deleted;
    if (!beyond_reach && !is_clear_of_calls(d))
        return;
    rf_dropped_event *dropped = &rf_append(d, RF_DROPPED)->dropped;
    dropped->object = object->serial;
    dropped->reason = reason;
}

static void offer(rf_decider *d, const rf_object_state *object, const rf_lock_request *heir) {
    rf_offered_event *offered = &rf_append(d, RF_OFFERED)->offered;
    offered->object = object->serial;
    offered->heir = heir ? heir->resource : NULL;
    offered->claimed_at = heir ? heir->offset : RF_NONE;
}

static bool holds_same(const rf_resource *resource, const rf_identity *identity) {
    for (const rf_object_state *each = resource ? resource->objects : NULL; each; each = each->next)
        if (each->origin != RF_BY_WATCHING && rf_eq(each->identity.id, identity->id) &&
            rf_eq(each->identity.account, identity->account) &&
            (rf_blank(identity->key) || rf_eq(each->identity.key, identity->key)))
            return true;
    return false;
}

static bool offer_stands(const rf_decider *d, const rf_object_state *object) {
    const rf_state *state = d->view->state;
    const rf_key_lock *claim =
        rf_key_lock_find(state, rf_key_lock_name(d->arena, d->kind, &object->identity));
    for (size_t i = 0; claim && i < claim->count; i++)
        if (claim->requesters[i].offset == object->heir_lock)
            return rf_key_lock_is_live(state, claim, &claim->requesters[i]);
    return false;
}

// The offer is withdrawn only when the heir can no longer accept it, so exactly one of the two
// ends up with the object.
static void see_offer_through(rf_decider *d, const rf_object_state *object) {
    const rf_resource *heir = rf_resource_find(d->view->state, object->heir);
    if (holds_same(heir, &object->identity)) {
        drop(d, object, "handed over");
    } else if (!offer_stands(d, object)) {
        if (rf_pass_barrier(d))
            offer(d, object, NULL);
    } else if (heir && heir->hold && heir->hold->why == RF_CAUSE_BLOCKED && !d->local->recheck) {
        rf_wait_for(d, heir->key); // which can't accept until a person has cleared its way
    } else {
        const rf_found *found = rf_read_object(d, object);
        rf_finding finding = found ? rf_judge(d, object, found) : RF_IS_THERE;
        bool is_new = rf_is_new(d, object);
        if (finding == RF_IS_USURPED || finding == RF_IS_TAKEN ||
            (finding == RF_IS_ABSENT && !is_new))
            drop(d, object, finding == RF_IS_TAKEN ? "taken" : "absent");
        else if (found)
            rf_poll(d, d->resource->requested_time, RF_NEVER);
    }
}

static void intend_removal(rf_decider *d, const rf_object_state *object, rf_verb verb) {
    rf_intended_event *intended =
        &rf_intend(d, verb, &object->identity, rf_recorded_inputs(d->arena, object))->intended;
    intended->object = object->serial;
    intended->reason = object->origin == RF_AS_DUPLICATE ? "it is a twin, left by a create in doubt"
                       : d->resource->deleting           ? "the resource was deleted"
                                                         : "it is being replaced";
}

// The write that marks an adopted object may land as late as its deadline.
static bool owner_tags_may_lag(const rf_decider *d, const rf_object_state *object) {
    int64_t shown = d->read_at - d->window;
    return object->origin != RF_BY_CREATION &&
           (shown < object->written || shown < d->resource->unanswered_until ||
            shown < d->resource->uncertain_until);
}

// For a setting: the resource whose object it was part of, if that no longer holds the object.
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

// A fresh read of an object that is still the resource's to remove, or that may be.
static const rf_found *find_to_remove(rf_decider *d, const rf_object_state *object) {
    const rf_found *found = rf_read_object(d, object);
    if (!found)
        return NULL;
    rf_finding finding = rf_judge(d, object, found);
    bool absent = finding == RF_IS_ABSENT || finding == RF_IS_UNSEEN;
    bool is_new = rf_is_new(d, object);
    bool lagging = owner_tags_may_lag(d, object);
    // A delete is sent whatever the reads say. Tags can be taken only off what has been seen.
    bool unseen = finding == RF_IS_UNSEEN && !object->seen;
    if ((unseen && (!d->spec.may_delete || found->observation.presence != RF_ABSENT)) ||
        (finding == RF_IS_USURPED && is_new))
        rf_poll(d, object->created, object->created + d->window);
    else if (finding == RF_IS_TAKEN && lagging)
        rf_poll(d, object->written, object->written + d->window);
    else if (finding == RF_IS_THERE || (absent && is_new && !former_parent(d, object)))
        return found;
    else
        drop(d, object, finding == RF_IS_TAKEN ? "taken" : object->deleted ? "deleted" : "absent");
    return NULL;
}

static void orphan(rf_decider *d, const rf_object_state *object) {
    if (!object->orphaned && !rf_is_its_turn(d, object))
        return;
    if (object->orphaned || d->kind->tagging == RF_TAGS_NEVER) {
        drop(d, object, "orphaned");
        return;
    }
    const rf_found *found =
        rf_has_backed_off(d, object->failure, NULL) ? find_to_remove(d, object) : NULL;
    if (!found)
        return;
    if (found->observation.presence != RF_ABSENT &&
        !rf_is_marked_here(d, &found->observation.owner_tags) && !owner_tags_may_lag(d, object))
        drop(d, object, "orphaned");
    else if (rf_may_write(d, RF_ORPHAN))
        intend_removal(d, object, RF_ORPHAN);
}

static const rf_lock_request *heir_to(const rf_decider *d, const rf_object_state *object) {
    // A condemned object is in its own successor's way, so until there is one it can't be given
    // away.
    if (object->deleted || object->origin == RF_AS_DUPLICATE ||
        (object->standing == RF_CONDEMNED && !d->resource->deleting && !rf_current(d->resource)))
        return NULL;
    const char *key = rf_key_lock_name(d->arena, d->kind, &object->identity);
    return rf_key_lock_heir(d->view->state, key, d->resource);
}

// True for an object that has had no delete yet, or has outlasted one.
static bool needs_a_delete(rf_decider *d, const rf_object_state *object) {
    if (!object->deleted)
        return true;
    const rf_found *found = find_to_remove(d, object);
    if (!found)
        return false;
    int64_t wait = object->written - d->resource->requested_time; // so it doubles with each delete
    wait = wait < LINGERING ? LINGERING : wait > RF_HOUR ? RF_HOUR : wait;
    bool going =
        (found->observation.presence == RF_PENDING && !rf_failed_state(d, &found->observation)) ||
        d->now < object->written + wait;
    return !going || rf_poll(d, object->written, RF_NEVER);
}

// The edit that turns it off may have come just before the deletion, and so not have been made yet.
static bool is_to_be_turned_off(const rf_decider *d, const rf_field *field) {
    const rf_value *wanted = rf_get(d->spec.for_provider, field->name);
    return d->resource->deleting && wanted && rf_is_zero(wanted) && d->spec.may_update;
}

// The last step before the delete, so that the guard stays on if the deletion doesn't go through.
static bool is_unlocked(rf_decider *d, const rf_object_state *object) {
    const rf_field *field = rf_blocking_field(d->arena, &d->spec, object);
    if (!field || object->origin == RF_AS_DUPLICATE || !is_to_be_turned_off(d, field))
        return true;
    rf_update_field(d, object, field);
    return false;
}

static bool is_deletable(rf_decider *d, const rf_object_state *object) {
    const rf_field *field = rf_blocking_field(d->arena, &d->spec, object);
    if (!field || !d->resource->deleting || is_to_be_turned_off(d, field))
        return true;
    // It may have been turned off by hand, which a request or a sweep finds out.
    rf_finding finding = RF_IS_THERE;
    if (!rf_is_unheld(d) || !rf_refresh(d, object, &finding) || finding != RF_IS_THERE)
        return finding != RF_IS_THERE;
    rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_BLOCKED,
                "the cloud would refuse to delete it, as %s is on; apply it with %s: false, which "
                "calls this deletion off, and then delete it again",
                field->name, field->name);
    rf_mark_hold(d);
    return false;
}

static bool is_asked_for(rf_decider *d) {
    rf_harm harm = rf_unapproved_deletion(d->arena, d->view, d->resource, &d->spec);
    if (!harm.type)
        return true;
    const rf_resource *first = rf_first_deleted(d->arena, d->view, d->resource);
    bool dropped = rf_parent_of(d->arena, d->view, first) != NULL, own = first == d->resource;
    const char *name = own ? "it" : rf_label(d, first->key);
    return rf_hold_for(
        d, RF_PHASE_STUCK, RF_CAUSE_HARMFUL_DELETION,
        "%s, and deleting it %s; %s %s %s to keep it, or run `%s`",
        rf_format(d->arena, dropped ? "its Composition no longer has %s" : "%s was pruned", name),
        harm.words, dropped ? "put" : "apply", own ? "it" : "that", dropped ? "back" : "again",
        rf_approve_command(d, d->resource->key));
}

static bool may_be_deleted(rf_decider *d, const rf_object_state *object, bool has_heir) {
    bool is_own_choice = !has_heir && !object->deleted && object->origin != RF_AS_DUPLICATE;
    if (is_own_choice && !(rf_outlives_its_parent(d, object) && is_asked_for(d) &&
                           is_deletable(d, object) && rf_is_its_turn(d, object)))
        return false;
    return rf_is_unused(d, object, has_heir);
}

static void delete (rf_decider *d, const rf_object_state *object) {
    // One that has come back, and is held for its users, isn't read again until they have gone.
    const rf_hold *hold = d->resource->hold;
    bool held = hold && (hold->why == RF_CAUSE_USED || hold->why == RF_CAUSE_USERS_LEAVING) &&
                d->now >= object->written + LINGERING;
    if (!held && !needs_a_delete(d, object))
        return;
    const rf_lock_request *heir = heir_to(d, object);
    if (!may_be_deleted(d, object, heir != NULL)) {
        if (d->local->recheck && d->step.type == RF_STEP_IDLE) // nothing can use it if it has gone
            find_to_remove(d, object);
        return;
    }
    if (!needs_a_delete(d, object) || !rf_may_write(d, RF_DELETE) ||
        (!heir && !rf_has_backed_off(d, object->failure, NULL)) || !rf_pass_barrier(d))
        return;
    if (heir) {
        offer(d, object, heir);
        return;
    }
    const rf_found *found = find_to_remove(d, object);
    if (found && object->origin == RF_AS_DUPLICATE &&
        !rf_eq(found->observation.owner_tags.token, object->token))
        drop(d, object, "stray");
    else if (found && is_unlocked(d, object))
        intend_removal(d, object, RF_DELETE);
}

static bool is_due_to_go(const rf_decider *d, const rf_object_state *object) {
    const rf_object_state *current = rf_current(d->resource);
    if (d->resource->deleting || object->standing == RF_CONDEMNED ||
        object->origin == RF_AS_DUPLICATE || !current ||
        (current->settled && current->observation.presence != RF_ABSENT))
        return true;
    // The successor may be unable to settle until what this one pins has been made again.
    return current->observation.presence != RF_PENDING && rf_condemned_pin(d, object);
}

static void hold_protected(rf_decider *d) {
    const char *above = d->spec.protected_by;
    if (above)
        rf_await(d, above);
    rf_hold_on(d, above, RF_PHASE_STUCK, RF_CAUSE_FORBIDDEN,
               "its %sobject can't be deleted while %s is protected; remove the annotation "
               "refold.io/protect, or keep the object with deletionPolicy: Orphan",
               d->resource->deleting ? "" : "old ", above ? rf_label(d, above) : "it");
}

bool rf_stays_deleted(rf_decider *d) {
    const rf_resource *resource = d->resource;
    bool has_object = false;
    if (!resource->deleting || resource->next_uid == RF_NONE)
        return true;
    for (const rf_object_state *object = resource->objects; object; object = object->next) {
        if (object->standing == RF_CURRENT && (object->deleted || !rf_blank(object->heir)))
            return true;
        has_object |=
            !object->deleted && object->origin != RF_AS_DUPLICATE && rf_blank(object->heir);
    }
    if (has_object && is_clear_of_calls(d))
        rf_append(d, RF_REINSTATED);
    return !has_object;
}

void rf_decide_remove(rf_decider *d, const rf_object_state *object) {
    const rf_object_state *current = rf_current(d->resource);
    bool duplicate = object->origin == RF_AS_DUPLICATE;
    bool shares_key = current && current != object && !rf_blank(object->identity.key) &&
                      d->kind->naming != RF_NAMED_BY_CLOUD &&
                      rf_eq(object->identity.key, current->identity.key);
    if (object->origin == RF_BY_WATCHING || shares_key)
        drop(d, object, shares_key ? "absent" : "unwatched");
    else if (!object->deleted && rf_has_lost_secret(d->kind, object))
        rf_leave_presumed(d, object);
    else if (!rf_blank(object->heir))
        see_offer_through(d, object);
    else if (!is_due_to_go(d, object) || !rf_is_sole_owner(d, object))
        return;
    else if (!duplicate && !d->spec.may_delete && !object->deleted)
        orphan(d, object);
    else if (object->standing != RF_CURRENT && rf_exists(former_parent(d, object)))
        drop(d, object, "absent"); // it has gone with the replaced parent, or stays behind with it
    else if (!duplicate && d->spec.protect && !object->deleted)
        hold_protected(d);
    else
        delete (d, object);
}

bool rf_take_duplicate(rf_decider *d) {
    const rf_duplicate *duplicate = d->local->duplicate;
    if (!duplicate || !d->kind->disposable || holds_same(d->resource, &duplicate->identity))
        return true;
    // Whoever has claimed it may be about to adopt it: this resource too, unless it lacks a value.
    const rf_lock_request *winner = rf_key_lock_holder(
        d->view->state, rf_key_lock_name(d->arena, d->kind, &duplicate->identity));
    if (winner && !(rf_eq(winner->resource, d->resource->key) && rf_lacks_a_value(d->resource)))
        return true;
    rf_adopted_event *adopted = &rf_append(d, RF_ADOPTED)->adopted;
    adopted->origin = RF_AS_DUPLICATE;
    adopted->identity = duplicate->identity;
    adopted->observation = duplicate->observation;
    return false;
}
