// Folds what users ask for, and the start and end of a resource's life.
#include "engine/state/fold.h"

static void note_request(const rf_folding *f) {
    rf_resource *resource = f->resource;
    bool is_imported = resource->requested < f->state->partitions[f->partition].moved;
    resource->only_patched = f->event->type == RF_APPLIED && f->event->applied.patch &&
                             (is_imported || resource->only_patched);
    resource->requested = f->offset;
    resource->requested_time = f->event->time;
    resource->updates = resource->repeats = 0;
    rf_store_text(&resource->request_id, f->event->request_id);
    if (resource->answer)
        rf_store_text(&resource->answer->churn, NULL);
}

void rf_forget_approvals(rf_resource *resource) {
    resource->may_adopt = resource->may_replace = false;
    resource->approved_for = RF_CAUSE_UNSTATED;
}

static void next_generation(rf_folding *f) {
    rf_resource *resource = f->resource;
    resource->generation++;
    resource->source = rf_request_end(f->event);
    resource->settled = false;
    rf_forget_approvals(resource);
    f->new_generation = true;
    if (rf_event_is_side_effect(f->event) || !resource->side_effect)
        resource->rolled_back = f->event->rollback_to != 0;
}

static void start_resource(rf_resource *resource, int64_t uid, int64_t time) {
    resource->uid = uid;
    resource->generation = resource->observed_generation = 0;
    resource->created = resource->ready_changed = resource->synced_changed = time;
}

// Stores the event's manifest. Returns whether it differs in meaning from the previous one.
static bool store_manifest(const char **manifest, const char **fingerprint, const rf_event *event) {
    bool same = rf_blank(event->applied.fingerprint)
                    ? rf_eq(*manifest, event->applied.manifest)
                    : rf_eq(*fingerprint, event->applied.fingerprint);
    rf_store_text(manifest, event->applied.manifest);
    rf_store_text(fingerprint, event->applied.fingerprint);
    return !same;
}

static void queue_successor(rf_folding *f) {
    rf_resource *resource = f->resource;
    bool changed = store_manifest(&resource->next_manifest, &resource->next_fingerprint, f->event);
    if (changed || resource->next_uid == RF_NONE) {
        next_generation(f);
        resource->next_adopt = false;
        resource->side_effect = f->event->applied.side_effect;
        resource->unasked_edit |= f->event->applied.side_effect;
    }
    if (resource->next_uid == RF_NONE)
        resource->next_uid = f->offset;
    resource->next_adopt |= f->event->applied.adopt;
}

const char *rf_fold_applied(rf_folding *f) {
    const rf_event *event = f->event;
    if (rf_blank(event->applied.manifest))
        return "it has no manifest";
    if (event->applied.patch && !rf_exists(f->resource))
        return "there is no such resource";
    if (!f->resource)
        f->resource = rf_resource_add(f->state, f->partition, event->resource);
    rf_resource *resource = f->resource;
    if (!rf_exists(resource))
        start_resource(resource, f->offset, event->time);
    note_request(f);
    // An administrator's pause or label doesn't make a team's pending edit the administrator's.
    if (!event->applied.patch || !rf_blank(event->team))
        rf_store_text(&resource->team, event->team);
    if (!event->applied.patch)
        resource->is_rendered = !rf_blank(event->cause);
    resource->protect = event->applied.protect;
    if (resource->answer && rf_blank(resource->answer->old_manifest))
        rf_store_text(&resource->answer->old_manifest, rf_blank(resource->next_manifest)
                                                           ? resource->manifest
                                                           : resource->next_manifest);
    if (event->applied.patch && rf_is_leaving(resource)) {
        if (store_manifest(&resource->next_manifest, &resource->next_fingerprint, event))
            next_generation(f);
        return NULL;
    }
    if (resource->deleting) {
        queue_successor(f);
        return NULL;
    }
    if (store_manifest(&resource->manifest, &resource->fingerprint, event)) {
        next_generation(f);
        // `side_effect` stays set, because a person's later edit doesn't approve an earlier one
        // that nobody asked for.
        resource->side_effect |= event->applied.side_effect;
        resource->unasked_edit |= event->applied.side_effect;
    }
    resource->may_adopt |= event->applied.adopt && !resource->settled;
    return NULL;
}

const char *rf_fold_delete_requested(rf_folding *f) {
    rf_resource *resource = f->resource;
    if (!rf_exists(resource))
        return "there is no such resource";
    if (resource->protect)
        return "it is protected; apply it without the annotation refold.io/protect first";
    note_request(f);
    if (!resource->deleting || resource->next_uid != RF_NONE)
        next_generation(f);
    // Once a person has asked for the deletion, a later prune doesn't turn it into a side effect.
    // That lasts until the manifest is applied again.
    bool was_asked = resource->deleting && resource->next_uid == RF_NONE && !resource->side_effect;
    resource->side_effect = f->event->delete_requested.side_effect && !was_asked;
    if (!was_asked)
        rf_store_text(&resource->team, f->event->team);
    if (!resource->deleting)
        resource->deletion_requested = f->event->time;
    resource->deleting = true;
    resource->next_uid = RF_NONE;
    return NULL;
}

const char *rf_fold_approved(rf_folding *f) {
    rf_resource *resource = f->resource;
    if (!rf_exists(resource) || (resource->deleting && !resource->side_effect))
        return "there is no such resource";
    if (f->event->generation && f->event->generation != resource->generation)
        return "the manifest changed meanwhile; look again, and approve again";
    note_request(f);
    // One approval allows one thing: approving an adoption doesn't approve a replacement.
    const rf_hold *hold = resource->hold;
    bool answers = hold && rf_cause_is_approvable(hold->why);
    // A resource that still waits for a reference has not found its object yet. Approving now could
    // adopt an object that nobody has seen, and that another log may own.
    if (hold && rf_cause_lacks_value(hold->why) && !rf_current(resource))
        return NULL;
    // A hold of format 1 has no cause, so its reason is tested instead.
    if (!answers && (!rf_current(resource) || (hold && rf_eq(hold->reason, "Conflict")))) {
        resource->may_adopt = true;
        return NULL;
    }
    resource->may_replace = true;
    resource->approved_for = answers ? hold->why : RF_CAUSE_UNSTATED;
    resource->approved = rf_request_end(f->event);
    return NULL;
}

const char *rf_fold_deleted(rf_folding *f) {
    rf_resource *resource = f->resource;
    if (!resource->deleting || resource->objects)
        return "the resource is not ready to go";
    bool reborn = resource->next_uid != RF_NONE;
    rf_store_text(&resource->manifest, reborn ? resource->next_manifest : NULL);
    rf_store_text(&resource->fingerprint, reborn ? resource->next_fingerprint : NULL);
    rf_store_text(&resource->next_manifest, NULL);
    rf_store_text(&resource->next_fingerprint, NULL);
    rf_store_text(&resource->wanted, NULL);
    rf_store_text(&resource->last_change, NULL);
    rf_failure_free(&resource->failure);
    rf_hold_free(&resource->hold);
    rf_answer_free(&resource->answer);
    if (reborn) {
        start_resource(resource, resource->next_uid, f->event->time);
        resource->generation = 1;
    }
    rf_forget_approvals(resource);
    resource->may_adopt = reborn && resource->next_adopt;
    resource->deleting = resource->side_effect = resource->has_owned = resource->next_adopt = false;
    resource->unasked_edit = false;
    resource->deletion_requested = 0;
    resource->next_uid = RF_NONE;
    resource->lock_floor = f->offset;
    f->new_generation = true;
    return NULL;
}

const char *rf_fold_reinstated(rf_folding *f) {
    rf_resource *resource = f->resource;
    if (!resource->deleting || resource->next_uid == RF_NONE)
        return "nothing calls the deletion off";
    rf_store_text(&resource->manifest, resource->next_manifest);
    rf_store_text(&resource->fingerprint, resource->next_fingerprint);
    rf_store_text(&resource->next_manifest, NULL);
    rf_store_text(&resource->next_fingerprint, NULL);
    for (rf_object_state *object = resource->objects; object; object = object->next) {
        rf_failure_free(&object->failure);
        if (object->standing == RF_CURRENT)
            object->deleted = object->orphaned = false;
    }
    rf_hold_free(&resource->hold);
    rf_forget_approvals(resource);
    resource->may_adopt = resource->next_adopt;
    resource->side_effect |= resource->unasked_edit;
    resource->deleting = resource->next_adopt = resource->settled = false;
    resource->deletion_requested = 0;
    resource->next_uid = RF_NONE;
    f->new_generation = true;
    return NULL;
}
