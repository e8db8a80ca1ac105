// When an object may be deleted: after its users, and only once the whole deletion can go through.
//
// Say a VPC and its subnets are deleted in one request. The subnets must go first, but not if the
// VPC's deletion would then fail. So the VPC checks itself and all its users, and records the hold
// RF_CAUSE_USERS_LEAVING to say that it has passed. The subnets wait for that hold.
#include "engine/decide/rules.h"

#include "engine/harm/harm.h"
#include "engine/resolve/family.h"
#include "engine/spec/lineage.h"
#include "engine/spec/policy.h"

#include <assert.h>
#include <string.h>

// Deletions without a request id count as one request if they come this close together.
#define SAME_BURST (5 * RF_SECOND)

static bool deleted_together(const rf_resource *user, const rf_resource *source) {
    return rf_is_leaving(user) && rf_is_leaving(source) &&
           rf_eq(user->request_id, source->request_id) &&
           (!rf_blank(user->request_id) ||
            user->deletion_requested <= source->deletion_requested + SAME_BURST);
}

static bool has_passed_check(const rf_resource *resource) {
    return rf_is_held_for(resource, RF_CAUSE_USERS_LEAVING);
}

static bool policies_allow_delete(const rf_decider *d, const rf_resource *resource) {
    return rf_spec_in_force(d->arena, d->view->state, d->view->catalog, resource).may_delete;
}

// For a setting, such as a bucket's policy: the resource whose object it is part of, if that object
// is to be deleted too. Else NULL.
static const rf_resource *leaving_parent(const rf_decider *d, const rf_resource *resource,
                                         const rf_object_state *setting) {
    const rf_kind *kind = rf_kind_of_key(d->view->catalog, resource->key);
    bool is_current = setting->standing == RF_CURRENT;
    if (!kind || !kind->stakes.part_of || (is_current && !rf_is_leaving(resource)))
        return NULL;
    for (size_t i = 0; i < setting->uses.count; i++) {
        const rf_use *use = &setting->uses.items[i];
        const rf_resource *parent = rf_resource_find(d->view->state, use->resource);
        const rf_object_state *whole = rf_object_find(parent, use->object);
        if (!rf_eq(use->field, kind->stakes.part_of) || use->bond == RF_FLOWS || !whole ||
            whole->origin == RF_BY_WATCHING)
            continue;
        if (whole->standing != RF_CURRENT && (!is_current || rf_blank(whole->heir)))
            return parent;
        if (!rf_blank(whole->heir))
            continue;
        // A guard, such as a public access block, stays until its bucket has gone, even if another
        // request deleted the bucket.
        bool waits =
            kind->stakes.guards ? rf_is_leaving(parent) : deleted_together(resource, parent);
        if (waits && policies_allow_delete(d, parent))
            return parent;
    }
    return NULL;
}

// Which resources still use an object.

typedef struct {
    const rf_resource *leaving; // some user that will stop using the object by itself
    const rf_resource *staying; // the first by key of the users that won't
    bool several_stay;
} users;

typedef struct {
    const rf_decider *d;
    const rf_object_state *object;
    bool has_heir;
    bool visits_all; // else the search ends at the first user that is leaving
    users found;
} user_search;

static bool has_blocking_use(const user_search *search, const rf_uses *uses, const char *inputs) {
    const rf_decider *d = search->d;
    // A condemned object is deleted before its successor exists, so most users have nothing to move
    // to yet. Only the users that pin the object (RF_PINS) block its deletion.
    rf_bond weakest =
        search->object->standing == RF_CONDEMNED && !d->resource->deleting ? RF_PINS : RF_USES;
    for (size_t i = 0; i < uses->count; i++)
        if (uses->items[i].bond >= weakest &&
            rf_used_object(d, inputs, &uses->items[i], d->resource) == search->object)
            return true;
    return false;
}

static bool is_sibling(const rf_decider *d, const rf_resource *user) {
    const rf_catalog *catalog = d->view->catalog;
    const char *own =
        rf_parent_key(d->arena, catalog, rf_json_read(d->arena, d->resource->manifest));
    return own &&
           rf_eq(own, rf_parent_key(d->arena, catalog, rf_json_read(d->arena, user->manifest)));
}

// Whether the user waits for a value that won't come while this object exists.
static bool waits_in_vain(const user_search *search, const rf_resource *user) {
    const rf_decider *d = search->d;
    const rf_hold *hold = user->hold;
    if (user->deleting || !hold || !rf_cause_lacks_value(hold->why))
        return false;
    // The value may have to come from a resource whose own deletion is waiting for this object.
    if (d->resource->deleting || hold->why == RF_CAUSE_SOURCE_DELETING ||
        hold->why == RF_CAUSE_NO_MATCH)
        return true;
    // Or the user waits for this resource's next object, which can't be created until this object
    // has gone. RF_PHASE_DONE means that the decision has found nothing else to wait for.
    return rf_eq(hold->subject, d->resource->key) && search->object->standing == RF_RETIRING &&
           !rf_current(d->resource) && d->step.phase == RF_PHASE_DONE;
}

// `by_current` says that the use is by the user's current object, not by an old one or an intent.
static bool will_stop_using(const user_search *search, const rf_resource *user, bool by_current) {
    const rf_hold *hold = user->hold;
    bool is_stuck = hold && hold->needs_person && (!user->deleting || rf_fresh_hold(user));
    if (is_stuck || (hold && hold->why == RF_CAUSE_PAUSED) || waits_in_vain(search, user))
        return false;
    if (user->deleting || !by_current || !user->settled)
        return true;
    // A settled user moves to the successor, unless its policy is to resolve references only once.
    return !search->d->resource->deleting &&
           !strstr(user->manifest, "\"resolve\":\"IfNotPresent\"");
}

static bool visit_user(void *context, const rf_resource *user) {
    user_search *search = context;
    const rf_decider *d = search->d;
    const rf_intent *intent = user->intent;
    bool blocks = intent && has_blocking_use(search, &intent->uses, intent->inputs);
    bool by_current = false;
    // A credential only observes its cluster, but stands for all who reach the cluster with it.
    const rf_kind *kind = rf_kind_of_key(d->view->catalog, user->key);
    bool is_credential = kind && kind->credential;
    for (const rf_object_state *object = user->objects; object; object = object->next) {
        bool uses = (object->origin != RF_BY_WATCHING || is_credential) &&
                    object->observation.presence != RF_ABSENT &&
                    has_blocking_use(search, &object->uses, rf_recorded_text(object)) &&
                    leaving_parent(d, user, object) != d->resource;
        blocks |= uses;
        by_current |= uses && object->standing == RF_CURRENT;
    }
    // A hand-over ignores two sorts of user: one that lacks a value, as it does if it now refers to
    // the heir, and a sibling in the same composite. Both may be waiting for the heir to get the
    // object, so waiting for them would deadlock.
    if (!blocks || user == d->resource ||
        (search->has_heir && (rf_lacks_a_value(user) || is_sibling(d, user))))
        return true;

    users *found = &search->found;
    if (will_stop_using(search, user, by_current)) {
        found->leaving = user;
        return search->visits_all;
    }
    found->several_stay |= found->staying && found->staying != user;
    if (!found->staying || strcmp(user->key, found->staying->key) < 0)
        found->staying = user;
    return true;
}

static users find_users(user_search search) {
    rf_graph_dependents(search.d->view->graph, search.d->resource, visit_user, &search);
    return search.found;
}

static users all_users(const rf_decider *d, const rf_object_state *object) {
    return find_users((user_search){.d = d, .object = object, .visits_all = true});
}

// The check that a deletion can go through, and the wait for the object's users.

static rf_ruling hold_for_staying_user(rf_decider *d, const users *found) {
    const char *key = found->staying->key;
    rf_await(d, key);
    return rf_hold_on(
        d, key, RF_PHASE_STUCK, RF_CAUSE_USED, "%s is used by %s%s; delete or change %s first%s",
        d->resource->deleting ? "it" : "its old object", rf_label(d, key),
        found->several_stay ? " and others" : "", found->several_stay ? "those" : "that",
        d->resource->deleting ? ", or apply it again to keep it" : "");
}

rf_ruling rf_hold_while_users_leave(rf_decider *d) {
    return rf_hold_on(d, NULL, RF_PHASE_WAITING, RF_CAUSE_USERS_LEAVING,
                      "waiting for the resources that use it");
}

// Checks the users that refold manages, from the state alone. Holds if a user's own deletion is
// blocked, or if a user is going to stay.
static RF_RULE check_managed_users(rf_decider *d, const users *found) {
    if (!found->leaving && !found->staying)
        return RF_GO_ON;
    RF_TRY(rf_hold_for_obstacle(d, rf_obstacle_among_users(d->arena, d->view, d->resource),
                                "it is to be deleted"));
    return found->staying ? hold_for_staying_user(d, found) : RF_GO_ON;
}

// Checks for users that refold doesn't manage, by reading the cloud.
static RF_RULE check_unmanaged_users(rf_decider *d, const rf_object_state *object) {
    assert(d->resource->deleting);
    RF_TRY(rf_keep_standing_hold(d));
    return rf_hold_for_unmanaged_user(d, object, NULL);
}

// If one child of a composite takes values from another through the composite, no use is on record.
// The composite's deletion order then says which child goes first.
static RF_RULE wait_for_earlier_sibling(rf_decider *d) {
    const rf_resource *sibling = d->resource->deleting && d->spec.controller
                                     ? rf_sibling_before(d->arena, d->view, d->resource)
                                     : NULL;
    if (!sibling)
        return RF_GO_ON;
    rf_await(d, sibling->key);
    return rf_hold_while_users_leave(d);
}

RF_RULE rf_wait_for_users(rf_decider *d, const rf_object_state *object, bool has_heir) {
    bool must_check = d->resource->deleting && !has_heir && !has_passed_check(d->resource);
    users found = find_users(
        (user_search){.d = d, .object = object, .has_heir = has_heir, .visits_all = must_check});
    if (!found.leaving && !found.staying)
        return has_heir ? RF_GO_ON : wait_for_earlier_sibling(d);
    if (must_check)
        RF_TRY(check_managed_users(d, &found));
    if (!found.leaving)
        return hold_for_staying_user(d, &found);
    rf_wait_for(d, found.leaving->key);
    if (must_check)
        RF_TRY(check_unmanaged_users(d, object));
    return d->resource->deleting ? rf_hold_while_users_leave(d) : RF_STOP;
}

// The wait for the checks of other resources.

// The children that a composite deletes together wait for one another. Each checks itself, and then
// records RF_CAUSE_PARENT_FIRST to say that nothing else stops it.
static RF_RULE wait_for_composite(rf_decider *d, const rf_object_state *object) {
    const rf_resource *ancestor =
        d->spec.controller ? rf_awaited_above(d->arena, d->view, d->resource) : NULL;
    if (!ancestor)
        return RF_GO_ON;
    rf_await(d, ancestor->key);
    bool has_reported = rf_is_held_for(d->resource, RF_CAUSE_PARENT_FIRST) &&
                        rf_eq(d->resource->hold->subject, ancestor->key);
    if (!has_reported && d->spec.may_delete) {
        users found = all_users(d, object);
        if (found.staying && !found.staying->deleting)
            return hold_for_staying_user(d, &found);
        RF_TRY(check_unmanaged_users(d, object));
    }
    return rf_hold_on(d, ancestor->key, RF_PHASE_WAITING, RF_CAUSE_PARENT_FIRST,
                      RF_WAITS_FOR_FAMILY, rf_label(d, ancestor->key));
}

// The wait is journalled only if it may be long, or if an older hold has to be replaced.
static rf_ruling wait_for_deletion_of(rf_decider *d, const rf_resource *source) {
    const rf_hold *hold = d->resource->hold;
    bool may_be_long = rf_is_stalled(source) && !has_passed_check(source);
    bool has_other_hold = hold && hold->why != RF_CAUSE_USERS_LEAVING;
    rf_wait_for(d, source->key);
    if (!d->resource->deleting || (!may_be_long && !has_other_hold))
        return RF_STOP;
    return rf_hold_on(d, source->key, RF_PHASE_WAITING, RF_CAUSE_PARENT_FIRST,
                      "it stays as it is while the deletion of %s waits", rf_label(d, source->key));
}

RF_RULE rf_wait_to_go_with_parent(rf_decider *d, const rf_object_state *object) {
    const rf_resource *parent = leaving_parent(d, d->resource, object);
    return parent ? wait_for_deletion_of(d, parent) : RF_GO_ON;
}

// A stuck resource keeps its own hold for as long as the cause lasts. Say a subnet is blocked by an
// unmanaged instance. If the subnet changed its hold to a wait for its VPC, the VPC would conclude
// that nothing is stuck, and the two would trade holds for ever.
static RF_RULE stay_stuck_while_blocked(rf_decider *d, const rf_object_state *object) {
    const rf_hold *hold = d->resource->hold;
    if (!hold || !hold->needs_person)
        return RF_GO_ON;
    users found = all_users(d, object);
    RF_TRY(check_managed_users(d, &found));
    return check_unmanaged_users(d, object);
}

typedef struct {
    const rf_decider *d;
    const rf_resource *found;
} non_guard_search;

static bool visit_non_guard(void *context, const rf_resource *user) {
    non_guard_search *search = context;
    const rf_decider *d = search->d;
    bool goes_first =
        user != d->resource && user->objects && deleted_together(user, d->resource) &&
        !rf_is_stalled(user) && rf_graph_users(d->view->graph, user, rf_stop_at_any, NULL) &&
        rf_harm_of_deletion(d->arena, d->view, user, user->objects).type != RF_EXPOSES;
    search->found = goes_first ? user : NULL;
    return !goes_first;
}

// A guard is deleted after its source's other users. For example, a role loses its Allow policies
// before its Deny policies.
static RF_RULE wait_for_non_guards(rf_decider *d, const rf_resource *source) {
    non_guard_search search = {.d = d};
    rf_graph_users(d->view->graph, source, visit_non_guard, &search);
    return search.found ? rf_wait_for(d, search.found->key) : RF_GO_ON;
}

// The source of `use`, if the same request deletes that source, so that this resource must wait for
// the source's check. Else NULL.
static const rf_resource *source_to_wait_for(const rf_decider *d, const rf_use *use) {
    const rf_resource *source = rf_resource_find(d->view->state, use->resource);
    const rf_object_state *used = rf_object_find(source, use->object);
    if (!used || used->deleted || use->bond == RF_FLOWS || source == d->resource ||
        !deleted_together(d->resource, source))
        return NULL;
    // A setting, such as a bucket's policy, doesn't wait for a bucket that is to be orphaned. Once
    // the bucket was off the record, refold would assume that the policy had gone with it, and
    // would never delete the policy.
    if (rf_eq(use->field, d->kind->stakes.part_of) && !policies_allow_delete(d, source))
        return NULL;
    return source;
}

RF_RULE rf_wait_for_deletion_checks(rf_decider *d, const rf_object_state *object) {
    if (!d->resource->deleting || object->deleted || object->observation.presence == RF_ABSENT)
        return RF_GO_ON;
    RF_TRY(wait_for_composite(d, object));
    if (!d->spec.may_delete)
        return RF_GO_ON;
    bool is_guard = rf_harm_of_deletion(d->arena, d->view, d->resource, object).type == RF_EXPOSES;
    for (size_t i = 0; i < object->uses.count; i++) {
        const rf_use *use = &object->uses.items[i];
        const rf_resource *source = source_to_wait_for(d, use);
        if (source && !has_passed_check(source)) {
            RF_TRY(stay_stuck_while_blocked(d, object));
            return wait_for_deletion_of(d, source);
        }
        if (source && is_guard && use->bond == RF_PINS)
            RF_TRY(wait_for_non_guards(d, source));
    }
    return RF_GO_ON;
}
