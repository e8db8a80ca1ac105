// Deletes the children that a Composition has dropped, or all children and then the composite.
//
// The deletions are requested together. Each child checks whether it may be deleted, and then
// waits. Nothing is deleted in the cloud until the composite has recorded, as RF_CLEARED, that all
// have passed their checks. So one child that is held stops them all.
#include "engine/compose/composer.h"

#include "engine/harm/in_use.h"
#include "engine/resolve/resolve.h"
#include "engine/spec/lineage.h"

static bool should_delete(const rf_composer *c, const rf_family_member *member) {
    // If a user applies a child without its owner reference during the deletion, they are taking
    // the child out of the composite. That child is not deleted.
    return (c->resource->deleting || !member->wanted) &&
           rf_eq(rf_parent_key(c->arena, c->view->catalog, member->manifest), c->resource->key);
}

// An edit, such as setting Orphan or forceDestroy, must reach a child for as long as the child has
// its cloud object. Holds the composite and returns false if the edit can't be passed on.
static bool pass_last_edit(rf_composer *c, rf_family_member *member) {
    const rf_resource *child = member->resource;
    const rf_object_state *object = rf_current(child);
    bool edited = child->source < c->resource->source ||
                  (c->composition && child->source < c->composition->source);
    rf_child last;
    if (member->wanted && member->wanted->stray_field && !child->deleting)
        return rf_compose_hold(
            c, child->key, true, RF_CAUSE_RENDER_FAILED,
            "%s is to go, but this may be meant to keep it, so correct it in the "
            "claim or the Composition first: %s",
            rf_compose_label(c, child->key), member->wanted->stray_field);
    bool paused = child->hold && child->hold->why == RF_CAUSE_PAUSED;
    if (!edited || (child->deleting && !paused && (!object || object->deleted)))
        return true;
    if (!rf_final_manifest(c, member, &last))
        return false;
    if (last.incomplete || !rf_differs(c, member, &last))
        return true;
    if (rf_lost_policy(c, member, &last))
        c->holds_back_change = true;
    else
        rf_request_child(c, member, &last);
    return true;
}

// Whether the child is a nested composite that has yet to pass its last edit on to its own
// children. Its deletion must wait, because the deletion request would overwrite the record of
// whether a person asked for that edit.
static bool has_edit_to_pass(const rf_composer *c, const rf_resource *child) {
    const rf_kind *kind = rf_kind_of_key(c->view->catalog, child->key);
    return kind && kind->definition && rf_current(child) && !child->deleting &&
           !rf_is_stalled(child) && !rf_has_passed_on(c->arena, child);
}

// Passes last edits on and checks protection. True once the deletions may be requested.
static bool prepare_deletions(rf_composer *c) {
    size_t before = c->requests.size;
    bool ready = true;
    RF_EACH_MEMBER(member, c)
        if (should_delete(c, member))
            ready &= pass_last_edit(c, member) && !has_edit_to_pass(c, member->resource);
    if (!ready || c->requests.size != before)
        return false;
    RF_EACH_MEMBER(member, c)
        if (should_delete(c, member) && !rf_check_unprotected(c, member->resource))
            return false;
    return true;
}

// Requests the child's deletion, and repeats it after each new request for the composite. The
// repeat retries whatever has failed, and keeps all the deletions under one request id.
static void request_deletion(rf_composer *c, rf_family_member *member) {
    const rf_resource *child = member->resource;
    bool side_effect = !c->resource->deleting || c->resource->side_effect;
    if (!rf_is_leaving(child) || (child->side_effect && !side_effect) ||
        rf_owes_request_to(c, child))
        rf_request_deletion(c, member, side_effect);
}

static bool has_passed_checks(const rf_composer *c, const rf_resource *child) {
    const rf_kind *kind = rf_kind_of_key(c->view->catalog, child->key);
    const rf_hold *hold = child->hold;
    bool has_no_checks = kind && kind->local && !kind->definition && !rf_is_usage(child->key);
    return child->deletion_requested <= c->cleared || has_no_checks ||
           (hold && hold->offset > child->requested &&
            (hold->why == RF_CAUSE_PARENT_FIRST || hold->why == RF_CAUSE_USERS_LEAVING));
}

// Looks at the children whose deletion the composite requested. If all have passed their checks,
// gives the time of the latest of those requests. Otherwise 0.
static int64_t checked_until(const rf_composer *c) {
    int64_t latest = 0;
    RF_EACH_MEMBER(member, c) {
        const rf_resource *child = member->resource;
        if (!rf_is_leaving(child) || !rf_goes_with_siblings(child, c->resource))
            continue;
        if (!has_passed_checks(c, child))
            return 0;
        latest = child->deletion_requested > latest ? child->deletion_requested : latest;
    }
    return latest;
}

// The keys of the children whose cloud object a wanted child is waiting for. If such a child is
// dropped, its entry was renamed, and deleting the child hands the object over.
static const rf_value *keys_to_hand_over(const rf_composer *c) {
    rf_value *keys = rf_object(c->arena);
    RF_EACH_MEMBER(member, c) {
        const rf_resource *child = member->resource;
        bool conflicts = member->wanted && child->hold && rf_cause_is_conflict(child->hold->why);
        const rf_key_lock *lock =
            conflicts ? rf_key_lock_find(c->view->state, child->wanted) : NULL;
        if (lock)
            rf_set(c->arena, keys, lock->requesters[0].resource, rf_null());
    }
    return keys;
}

// The keys of the resources that a wanted child waits for.
static const rf_value *keys_awaited(const rf_composer *c) {
    rf_value *keys = rf_object(c->arena);
    RF_EACH_MEMBER(member, c) {
        const rf_hold *hold = member->resource->hold;
        if (member->wanted && hold && hold->why == RF_CAUSE_SOURCE_NOT_READY && hold->subject)
            rf_set(c->arena, keys, hold->subject, rf_null());
    }
    return keys;
}

// Whether a wanted child waits for this one, which has no object and is getting none. A selector
// may have chosen such a child, and chooses another only once it is being deleted.
static bool is_awaited_in_vain(const rf_value *awaited, const rf_resource *child) {
    return !child->objects && !child->intent && rf_lasting_problem(child) &&
           rf_get(awaited, child->key);
}

static const rf_value *keys_used_by_leavers(const rf_composer *c) {
    rf_value *keys = rf_object(c->arena);
    RF_EACH_MEMBER(member, c) {
        const rf_object_state *object = rf_current(member->resource);
        if (member->wanted || !rf_is_leaving(member->resource) || !object)
            continue;
        for (size_t i = 0; i < object->uses.count; i++)
            rf_set(c->arena, keys, object->uses.items[i].resource, rf_null());
    }
    return keys;
}

// Whether the child waits for a replacement that can't go on until a dropped child has gone.
static bool awaits_blocked_replacement(const rf_composer *c, const rf_value *used_by_leavers,
                                       const rf_resource *child) {
    const rf_hold *hold = child ? child->hold : NULL;
    if (!hold || hold->why != RF_CAUSE_SOURCE_NOT_READY || !hold->subject)
        return false;
    const rf_resource *source = rf_resource_find(c->view->state, hold->subject);
    return source && source->objects && !rf_current(source) && rf_get(used_by_leavers, source->key);
}

// Whether a child is being deleted while a wanted child of the same kind is not yet at rest.
static bool lacks_a_successor(const rf_composer *c) {
    rf_value *kinds = rf_object(c->arena);
    RF_EACH_MEMBER(member, c) {
        const rf_kind *kind = rf_kind_of_key(c->view->catalog, member->resource->key);
        if (kind && !member->wanted && rf_is_leaving(member->resource))
            rf_set(c->arena, kinds, kind->id, rf_null());
    }
    const rf_value *used_by_leavers = keys_used_by_leavers(c);
    RF_EACH_CHILD(child, &c->rendering) {
        const rf_resource *made = rf_resource_of(c, child);
        // If this child wants a dropped child's cloud object, it can't settle until the deletion
        // hands the object over. So the deletion must not wait for it.
        bool awaits_hand_over = made && made->hold && made->hold->why == RF_CAUSE_OWNED_HERE;
        if (!child->incomplete && rf_get(kinds, child->manifest.kind->id) && !rf_is_at_rest(made) &&
            !awaits_hand_over && !awaits_blocked_replacement(c, used_by_leavers, made))
            return true;
    }
    return false;
}

// Any wanted child may be the successor of a dropped one, so dropped children stay until all wanted
// children are at rest.
void rf_remove_dropped(rf_composer *c) {
    bool all_work = !c->requests.size, in_doubt = false;
    RF_EACH_CHILD(child, &c->rendering) {
        all_work &= rf_is_at_rest(rf_resource_of(c, child));
        in_doubt |= rf_may_be_a_rename(c, child); // a person decides, by approving the deletion
    }
    if (!prepare_deletions(c))
        return;
    const rf_value *to_hand_over = keys_to_hand_over(c), *awaited = keys_awaited(c);
    RF_EACH_MEMBER(member, c)
        if (should_delete(c, member) && (all_work || in_doubt || member->resource->deleting ||
                                         rf_get(to_hand_over, member->resource->key) ||
                                         is_awaited_in_vain(awaited, member->resource)))
            request_deletion(c, member);
    int64_t until = checked_until(c);
    if (until <= c->cleared || lacks_a_successor(c))
        return;
    const rf_resource *edited = rf_edited_above(c->arena, c->view, c->resource);
    if (edited)
        rf_compose_await(c, edited->key);
    else
        c->cleared = until;
}

// Lets the children's deletions go ahead once all have passed their checks. A nested composite
// first waits for its own parent's go-ahead, as any other child does.
static void allow_deletions(rf_composer *c) {
    int64_t until = c->parent.kind->claim ? 0 : checked_until(c);
    if (until <= c->cleared)
        return;
    const rf_resource *awaited = rf_awaited_above(c->arena, c->view, c->resource);
    awaited = awaited ? awaited : rf_sibling_before(c->arena, c->view, c->resource);
    if (awaited) {
        rf_compose_hold(c, awaited->key, false, RF_CAUSE_PARENT_FIRST, RF_WAITS_FOR_FAMILY,
                        rf_compose_label(c, awaited->key));
        return;
    }
    c->cleared = until;
    c->order = rf_deletion_order(c);
}

// Nothing below a claim or a composite is deleted while a Usage of it exists.
static bool check_not_in_use(rf_composer *c) {
    rf_in_use use = rf_in_use_of(c->arena, c->view, c->resource);
    if (!use.link)
        return true;
    RF_EACH(key, rf_in_use_awaits(c->arena, use.link))
        rf_compose_await(c, rf_str(key->value));
    const char *usage = use.link->usage->key;
    return use.stays ? rf_compose_hold(c, usage, true, RF_CAUSE_USED, "it %s",
                                       rf_in_use_words(c->arena, c->view, use.link))
                     : rf_compose_hold(c, usage, false, RF_CAUSE_USERS_LEAVING,
                                       "waiting for %s to go", rf_compose_label(c, usage));
}

void rf_remove_family(rf_composer *c) {
    if (!check_not_in_use(c))
        return;
    if (!c->parent.observed_count) {
        if (rf_current(c->resource))
            rf_compose_append(c, RF_DROPPED)->dropped.reason = "its resources have gone";
        else
            rf_compose_append(c, RF_DELETED);
        return;
    }
    // If rendering fails, only the children's policies are brought up to date.
    bool rendered = rf_render_family(c);
    // The functions have yet to see an edit, which may ask to keep a child.
    if (c->step.type != RF_STEP_IDLE || rf_cause_may_be_of_run(c->hold.why) ||
        (!rendered && (rf_has_unseen_edit(c->resource) || rf_has_unseen_required_edit(c))))
        return;
    c->hold = (rf_hold){0};
    c->step.phase = RF_PHASE_WAITING;
    c->order = rf_get(c->parent.status, RF_DELETION_ORDER);
    if (prepare_deletions(c)) {
        RF_EACH_MEMBER(member, c)
            if (should_delete(c, member))
                request_deletion(c, member);
        allow_deletions(c);
    }
    if (!rf_record_progress(c) && !c->hold.why && !rf_inherit_problem(c) && c->resource->hold)
        rf_compose_hold(c, NULL, false, RF_CAUSE_SOURCE_DELETING,
                        "its resources are being deleted");
}
