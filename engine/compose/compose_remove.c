// Deletes the children that a Composition has dropped, or all of them and then the composite.
//
// They are requested together. Each then checks itself and waits, and the first write comes only
// once the composite has recorded that all are clear.
#include "engine/compose/composer.h"

#include "engine/resolve/resolve.h"
#include "engine/spec/lineage.h"

static bool is_to_go(const rf_composer *c, const rf_family_member *member) {
    // One that was applied without its owner during the deletion is being taken out.
    return (c->resource->deleting || !member->wanted) &&
           rf_eq(rf_parent_key(c->arena, c->view->catalog, member->manifest), c->resource->key);
}

// An edit, such as to Orphan or forceDestroy, must reach a child for as long as it has its object.
static bool pass_last_edit(rf_composer *c, rf_family_member *member) {
    const rf_resource *child = member->resource;
    const rf_object_state *object = rf_current(child);
    bool edited = child->source < c->resource->source ||
                  (c->composition && child->source < c->composition->source);
    rf_child parting;
    if (member->wanted && member->wanted->stray_field && !child->deleting)
        return rf_compose_hold(
            c, child->key, true, RF_CAUSE_RENDER_FAILED,
            "%s is to go, but this may be meant to keep it, so correct it in the "
            "claim or the Composition first: %s",
            rf_compose_label(c, child->key), member->wanted->stray_field);
    bool paused = child->hold && child->hold->why == RF_CAUSE_PAUSED;
    if (!edited || (child->deleting && !paused && (!object || object->deleted)))
        return true;
    if (!rf_parting_manifest(c, member, &parting))
        return false;
    if (parting.lacks || !rf_differs(c, member, &parting))
        return true;
    if (rf_lost_policy(c, member, &parting))
        c->lags = true;
    else
        rf_request_child(c, member, &parting);
    return true;
}

// Its deletion would hide from it whether a person asked for its last edit.
static bool has_edit_to_pass(const rf_composer *c, const rf_resource *child) {
    const rf_kind *kind = rf_kind_of_key(c->view->catalog, child->key);
    return kind && kind->definition && rf_current(child) && !child->deleting &&
           !rf_is_stalled(child) && !rf_has_passed_on(c->arena, child);
}

static bool are_ready_to_go(rf_composer *c) {
    size_t before = c->requests.size;
    bool ready = true;
    RF_EACH_MEMBER(member, c)
        if (is_to_go(c, member))
            ready &= pass_last_edit(c, member) && !has_edit_to_pass(c, member->resource);
    if (!ready || c->requests.size != before)
        return false;
    RF_EACH_MEMBER(member, c)
        if (is_to_go(c, member) && !rf_is_unprotected(c, member->resource))
            return false;
    return true;
}

// A repeated request retries what failed, and keeps all under one request id.
static void request_deletion(rf_composer *c, rf_family_member *member) {
    const rf_resource *child = member->resource;
    bool side_effect = !c->resource->deleting || c->resource->side_effect;
    if (!rf_is_leaving(child) || (child->side_effect && !side_effect) || rf_has_news_for(c, child))
        rf_request_deletion(c, member, side_effect);
}

static bool is_clear(const rf_composer *c, const rf_resource *child) {
    const rf_kind *kind = rf_kind_of_key(c->view->catalog, child->key);
    const rf_hold *hold = child->hold;
    return child->deletion_requested <= c->cleared || (kind && kind->local && !kind->definition) ||
           (hold && hold->offset > child->requested &&
            (hold->why == RF_CAUSE_PARENT_FIRST || hold->why == RF_CAUSE_USERS_LEAVING));
}

// The time of the latest deletion that waits for the composite, if all of those are clear; else 0.
static int64_t clear_until(const rf_composer *c) {
    int64_t latest = 0;
    RF_EACH_MEMBER(member, c) {
        const rf_resource *child = member->resource;
        if (!rf_is_leaving(child) || !rf_goes_with_siblings(child, c->resource))
            continue;
        if (!is_clear(c, child))
            return 0;
        latest = child->deletion_requested > latest ? child->deletion_requested : latest;
    }
    return latest;
}

// A Conflict with a dropped child is a rename, and that one's deletion hands the object over.
static const rf_value *keys_with_heirs(const rf_composer *c) {
    rf_value *keys = rf_object(c->arena);
    RF_EACH_MEMBER(member, c) {
        const rf_resource *child = member->resource;
        bool conflicts = member->wanted && child->hold && rf_cause_is_conflict(child->hold->why);
        const rf_key_lock *claim =
            conflicts ? rf_key_lock_find(c->view->state, child->wanted) : NULL;
        if (claim)
            rf_set(c->arena, keys, claim->requesters[0].resource, rf_null());
    }
    return keys;
}

// Whether an entry of the same kind as a child that is leaving doesn't work yet.
static bool lacks_a_successor(const rf_composer *c) {
    rf_value *kinds = rf_object(c->arena);
    RF_EACH_MEMBER(member, c) {
        const rf_kind *kind = rf_kind_of_key(c->view->catalog, member->resource->key);
        if (kind && !member->wanted && rf_is_leaving(member->resource))
            rf_set(c->arena, kinds, kind->id, rf_null());
    }
    RF_EACH_CHILD(child, &c->rendering) {
        const rf_resource *made = rf_resource_of(c, child);
        // One that wants a leaving child's object can't work until that has let go.
        bool is_heir = made && made->hold && made->hold->why == RF_CAUSE_OWNED_HERE;
        if (!child->lacks && rf_get(kinds, child->manifest.kind->id) && !rf_is_at_rest(made) &&
            !is_heir)
            return true;
    }
    return false;
}

// Any other child may be the successor of one that is dropped, so that stays until they all work.
void rf_remove_dropped(rf_composer *c) {
    bool all_work = !c->requests.size, in_doubt = false;
    RF_EACH_CHILD(child, &c->rendering) {
        all_work &= rf_is_at_rest(rf_resource_of(c, child));
        in_doubt |= rf_may_be_a_rename(c, child); // a person decides, by approving the deletion
    }
    if (!are_ready_to_go(c))
        return;
    const rf_value *with_heirs = keys_with_heirs(c);
    RF_EACH_MEMBER(member, c)
        if (is_to_go(c, member) && (all_work || in_doubt || member->resource->deleting ||
                                    rf_get(with_heirs, member->resource->key)))
            request_deletion(c, member);
    int64_t until = clear_until(c);
    if (until <= c->cleared || lacks_a_successor(c))
        return;
    const rf_resource *edited = rf_edited_above(c->arena, c->view, c->resource);
    if (edited)
        rf_compose_await(c, edited->key);
    else
        c->cleared = until;
}

// A nested composite is clear in its turn, and then waits as any other child does.
static void clear_all(rf_composer *c) {
    int64_t until = c->parent.kind->claim ? 0 : clear_until(c);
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

void rf_remove_family(rf_composer *c) {
    if (!c->parent.observed_count) {
        if (rf_current(c->resource))
            rf_compose_append(c, RF_DROPPED)->dropped.reason = "its resources have gone";
        else
            rf_compose_append(c, RF_DELETED);
        return;
    }
    rf_render_family(c); // without a rendering, only their policies are brought up to date
    c->hold = (rf_hold){0};
    c->step.phase = RF_PHASE_WAITING;
    c->order = rf_get(c->parent.status, RF_DELETION_ORDER);
    if (are_ready_to_go(c)) {
        RF_EACH_MEMBER(member, c)
            if (is_to_go(c, member))
                request_deletion(c, member);
        clear_all(c);
    }
    if (!rf_record_progress(c) && !c->hold.why && !rf_inherit_trouble(c) && c->resource->hold)
        rf_compose_hold(c, NULL, false, RF_CAUSE_SOURCE_DELETING,
                        "its resources are being deleted");
}
