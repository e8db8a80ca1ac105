// Folds what workers decide without a cloud call: holds, settling, and objects changing hands.
#include "engine/state/fold.h"

void rf_make_current(rf_resource *resource, rf_object_state *object) {
    for (rf_object_state *old = resource->objects, *next; old; old = next) {
        next = old->next;
        bool was_current = old->standing == RF_CURRENT;
        // A new object that no read has shown yet may still appear, so it doesn't count as gone,
        // unless it has a natural key.
        bool gone =
            old->observation.presence == RF_ABSENT && (old->seen || !rf_blank(old->identity.key));
        if (rf_same_object(&old->identity, &object->identity) || (was_current && gone)) {
            rf_object_unlink(resource, old);
            rf_object_free(&old);
        } else if (was_current) {
            old->standing = RF_RETIRING;
        }
    }
    object->standing = RF_CURRENT;
    object->next = resource->objects;
    resource->objects = object;
    resource->has_owned |= object->origin != RF_BY_WATCHING;
    resource->settled = false;
    rf_forget_approvals(resource);
}

void rf_keep_lock(const rf_folding *f, const char *key) {
    f->resource->lock_floor = f->offset;
    rf_store_text(&f->resource->wanted, key);
}

const char *rf_fold_held(rf_folding *f) {
    const rf_event *event = f->event;
    rf_resource *resource = f->resource;
    if (!rf_exists(resource))
        return "the resource is gone";
    rf_hold_free(&resource->hold);
    rf_hold *hold = resource->hold = rf_heap_alloc(sizeof *hold);
    // A hold that was decided before the latest edit may not apply to the new manifest. RF_NONE
    // marks it as older than every request.
    hold->offset = event->generation == resource->generation ? f->offset : RF_NONE;
    hold->time = event->time;
    hold->needs_person = event->held.needs_person;
    hold->why = event->held.why;
    // What a plan has approved is no longer what would happen, and the plan may be deleted next.
    if (hold->why == RF_CAUSE_UNREVIEWED && hold->offset != RF_NONE)
        rf_forget_approvals(resource);
    rf_store_text(&hold->subject, event->held.why ? event->held.subject : NULL);
    rf_store_text(&hold->reason, event->held.reason);
    rf_store_text(&hold->message, event->held.message);
    rf_store_text(&hold->fingerprint, event->held.fingerprint);
    resource->observed_generation = event->generation;
    rf_keep_lock(f, event->held.claim);
    return NULL;
}

const char *rf_fold_settled(rf_folding *f) {
    const rf_event *event = f->event;
    rf_resource *resource = f->resource;
    rf_object_state *object = rf_current(resource);
    if (!rf_exists(resource) || event->settled.object != (object ? object->serial : RF_NONE))
        return "that object is not the current one";
    if (object) {
        rf_store_identity(&object->identity, &event->settled.identity);
        rf_store_text(&object->inputs, event->settled.inputs);
        rf_store_uses(&object->uses, event->settled.uses, event->settled.use_count);
        // The user has applied a later manifest, which states every recorded input. So no input
        // counts as merely inherited from the adoption any more.
        if (object->settled && event->generation > resource->observed_generation &&
            f->state->partitions[f->partition].format > 1)
            rf_store_text(&object->inherited, NULL);
        object->settled = true;
    }
    resource->observed_generation = event->generation;
    resource->settled = event->generation == resource->generation;
    if (resource->settled) {
        rf_forget_approvals(resource);
        resource->side_effect = resource->unasked_edit = false;
    }
    if (resource->settled && resource->answer)
        resource->answer->side_effect = false;
    resource->updates = resource->repeats = 0;
    rf_store_text(&resource->last_change, NULL);
    rf_failure_free(&resource->failure);
    rf_hold_free(&resource->hold);
    rf_keep_lock(f, NULL);
    return NULL;
}

// If the resource is retiring this very object, takes the object out of the list and returns it, so
// that it keeps its recorded state when it becomes current again.
static rf_object_state *revive(rf_resource *resource, const rf_identity *identity) {
    for (rf_object_state *object = resource->objects; object; object = object->next) {
        if (object->standing != RF_CURRENT && object->origin != RF_AS_DUPLICATE &&
            !object->deleted && rf_same_object(&object->identity, identity)) {
            rf_object_unlink(resource, object);
            rf_failure_free(&object->failure);
            return object;
        }
    }
    return NULL;
}

static rf_object_state *adopted_object(const rf_folding *f) {
    const rf_event *event = f->event;
    rf_object_state *object = rf_object_new(f->offset, event->adopted.origin);
    bool foreign =
        event->adopted.origin == RF_BY_EXTERNAL_NAME || event->adopted.origin == RF_BY_APPROVAL;
    rf_store_identity(&object->identity, &event->adopted.identity);
    rf_store_text(foreign ? &object->inherited : &object->inputs, event->adopted.inputs);
    rf_store_uses(&object->uses, event->adopted.uses, event->adopted.use_count);
    if (event->adopted.origin == RF_BY_RECOVERY || event->adopted.origin == RF_AS_DUPLICATE)
        rf_store_text(&object->token, event->adopted.observation.owner_tags.token);
    if (event->adopted.origin != RF_BY_WATCHING) // the object's age is unknown, so treat it as new
        object->created = event->time;
    return object;
}

const char *rf_fold_adopted(rf_folding *f) {
    const rf_event *event = f->event;
    rf_resource *resource = f->resource;
    if (event->adopted.origin != RF_AS_DUPLICATE && (!rf_exists(resource) || resource->deleting))
        return "the resource is gone";
    rf_object_state *object =
        event->adopted.origin == RF_BY_RECOVERY ? revive(resource, &event->adopted.identity) : NULL;
    object = object ? object : adopted_object(f);
    rf_store_observation(&object->observation, &event->adopted.observation);
    object->seen = true;
    if (event->adopted.origin == RF_AS_DUPLICATE) {
        rf_object_state **last = &resource->objects;
        while (*last)
            last = &(*last)->next;
        object->standing = RF_RETIRING;
        *last = object;
        return NULL;
    }
    rf_make_current(resource, object);
    rf_failure_free(&resource->failure);
    rf_hold_free(&resource->hold);
    return NULL;
}

const char *rf_fold_retired(rf_folding *f) {
    rf_resource *resource = f->resource;
    const rf_object_state *current = rf_current(resource);
    if (!current || current->serial != f->event->retired.object)
        return "that object is not the current one";
    // The resource now has no current object, so older objects that were waiting for it to settle
    // are condemned too.
    for (rf_object_state *object = resource->objects; object; object = object->next)
        if (object->origin != RF_AS_DUPLICATE)
            object->standing = RF_CONDEMNED;
    resource->settled = resource->may_replace = false;
    resource->approved_for = RF_CAUSE_UNSTATED;
    rf_store_text(&resource->wanted, f->event->retired.claim);
    rf_failure_free(&resource->failure);
    rf_hold_free(&resource->hold);
    return NULL;
}

const char *rf_fold_offered(rf_folding *f) {
    rf_object_state *object = rf_object_find(f->resource, f->event->offered.object);
    if (!object)
        return "that object is gone";
    rf_store_text(&object->heir, f->event->offered.heir);
    object->heir_lock = f->event->offered.claimed_at;
    return NULL;
}

const char *rf_fold_dropped(rf_folding *f) {
    rf_object_state *object = rf_object_find(f->resource, f->event->dropped.object);
    if (!object)
        return "that object is gone";
    f->resource->settled &= object->standing != RF_CURRENT;
    f->resource->has_left_object |= !object->deleted && object->observation.presence != RF_ABSENT;
    if (object->deleted && !rf_blank(object->identity.key)) {
        f->resource->deleted_key = (int64_t)rf_hash(object->identity.key);
        f->resource->deleted_at = f->event->time;
    }
    rf_object_unlink(f->resource, object);
    rf_object_free(&object);
    return NULL;
}
