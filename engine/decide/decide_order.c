// When an object may be deleted: after its users, and only once the whole deletion can go through.
//
// A deletion is checked from the top. A resource that others use checks itself and all of them, and
// then records RF_CAUSE_USERS_LEAVING. Those that were deleted in the same request wait for that.
#include "engine/decide/decider.h"

#include "engine/resolve/family.h"
#include "engine/spec/lineage.h"
#include "engine/spec/policy.h"

#include <string.h>

// Deletions without a request id count as one request if they come this close together.
#define SAME_BURST (5 * RF_SECOND)

typedef struct {
    const rf_decider *d;
    const rf_object_state *object;
    const rf_resource *moving, *staying;
    bool several_stay, has_heir, needs_all;
} blockers;

static bool has_blocking_use(const blockers *b, const rf_uses *uses, const char *inputs) {
    // A successor can't exist before a condemned object has gone, so nobody can move to one.
    rf_bond least =
        b->object->standing == RF_CONDEMNED && !b->d->resource->deleting ? RF_PINS : RF_USES;
    for (size_t i = 0; i < uses->count; i++)
        if (uses->items[i].bond >= least &&
            rf_used_object(b->d, inputs, &uses->items[i], b->d->resource) == b->object)
            return true;
    return false;
}

bool rf_lacks_a_value(const rf_resource *user) {
    return user->hold && rf_cause_lacks_value(user->hold->why);
}

static bool is_sibling(const rf_decider *d, const rf_resource *user) {
    const rf_catalog *catalog = d->view->catalog;
    const char *own =
        rf_parent_key(d->arena, catalog, rf_json_read(d->arena, d->resource->manifest));
    return own &&
           rf_eq(own, rf_parent_key(d->arena, catalog, rf_json_read(d->arena, user->manifest)));
}

static bool go_together(const rf_resource *user, const rf_resource *source) {
    return rf_is_leaving(user) && rf_is_leaving(source) &&
           rf_eq(user->request_id, source->request_id) &&
           (!rf_blank(user->request_id) ||
            user->deletion_requested <= source->deletion_requested + SAME_BURST);
}

// The resource whose object this one is a setting of, if that object is to be deleted too.
static const rf_resource *leaving_parent(const rf_decider *d, const rf_resource *resource,
                                         const rf_object_state *object) {
    const rf_kind *kind = rf_kind_of_key(d->view->catalog, resource->key);
    bool is_current = object->standing == RF_CURRENT;
    if (!kind || !kind->stakes.part_of || (is_current && !rf_is_leaving(resource)))
        return NULL;
    for (const rf_use *use = object->uses.items; use < object->uses.items + object->uses.count;
         use++) {
        const rf_resource *parent = rf_resource_find(d->view->state, use->resource);
        const rf_object_state *whole = rf_object_find(parent, use->object);
        if (!rf_eq(use->field, kind->stakes.part_of) || use->bond == RF_FLOWS || !whole ||
            whole->origin == RF_BY_WATCHING)
            continue;
        if (whole->standing != RF_CURRENT && (!is_current || rf_blank(whole->heir)))
            return parent;
        if (!rf_blank(whole->heir))
            continue;
        bool waits = kind->stakes.guards ? rf_is_leaving(parent) : go_together(resource, parent);
        if (waits &&
            rf_spec_in_force(d->arena, d->view->state, d->view->catalog, parent).may_delete)
            return parent;
    }
    return NULL;
}

static bool will_move(const blockers *b, const rf_resource *user, bool by_current) {
    const rf_hold *hold = user->hold;
    if (hold && (hold->why == RF_CAUSE_PAUSED ||
                 (hold->needs_person && (!user->deleting || hold->offset > user->requested))))
        return false;
    // It may be waiting for the successor of a resource whose deletion waits for this object.
    if (!user->deleting && rf_lacks_a_value(user) &&
        (b->d->resource->deleting || hold->why == RF_CAUSE_SOURCE_DELETING ||
         hold->why == RF_CAUSE_NO_MATCH))
        return false;
    // It waits for a successor that can't be made while this object is in the way.
    if (!user->deleting && rf_lacks_a_value(user) && rf_eq(hold->subject, b->d->resource->key) &&
        b->object->standing == RF_RETIRING && !rf_current(b->d->resource) &&
        b->d->step.phase == RF_PHASE_DONE)
        return false;
    if (user->deleting || !by_current || !user->settled)
        return true;
    return !b->d->resource->deleting && !strstr(user->manifest, "\"resolve\":\"IfNotPresent\"");
}

static bool note_blocker(void *context, const rf_resource *user) {
    blockers *b = context;
    bool blocks = user->intent && has_blocking_use(b, &user->intent->uses, user->intent->inputs),
         by_current = false;
    for (const rf_object_state *object = user->objects; object; object = object->next) {
        bool uses = object->origin != RF_BY_WATCHING && object->observation.presence != RF_ABSENT &&
                    has_blocking_use(b, &object->uses, rf_recorded_text(object)) &&
                    leaving_parent(b->d, user, object) != b->d->resource;
        blocks |= uses;
        by_current |= uses && object->standing == RF_CURRENT;
    }
    // One that now refers to the heir can't move until the heir has the object. Nor can a sibling
    // that its parent keeps until then.
    if (!blocks || user == b->d->resource ||
        (b->has_heir && (rf_lacks_a_value(user) || is_sibling(b->d, user))))
        return true;
    if (will_move(b, user, by_current)) {
        b->moving = user;
        return b->needs_all;
    }
    b->several_stay |= b->staying && b->staying != user;
    if (!b->staying || strcmp(user->key, b->staying->key) < 0)
        b->staying = user;
    return true;
}

static bool is_checked(const rf_resource *resource) {
    const rf_hold *hold = resource->hold;
    return hold && hold->why == RF_CAUSE_USERS_LEAVING && hold->offset > resource->requested;
}

static bool hold_for_staying(rf_decider *d, const blockers *b) {
    rf_await(d, b->staying->key);
    return rf_hold_on(d, b->staying->key, RF_PHASE_STUCK, RF_CAUSE_USED,
                      "%s is used by %s%s; delete or change %s first%s",
                      d->resource->deleting ? "it" : "its old object", rf_label(d, b->staying->key),
                      b->several_stay ? " and others" : "", b->several_stay ? "those" : "that",
                      d->resource->deleting ? ", or apply it again to keep it" : "");
}

// A composite has its children wait for one another, and each says when nothing else stops it.
static bool has_family_consent(rf_decider *d, const rf_object_state *object) {
    const rf_resource *awaited =
        d->spec.controller ? rf_awaited_above(d->arena, d->view, d->resource) : NULL;
    if (!awaited)
        return true;
    rf_await(d, awaited->key);
    const rf_hold *hold = d->resource->hold;
    bool said = hold && hold->why == RF_CAUSE_PARENT_FIRST && rf_eq(hold->subject, awaited->key) &&
                hold->offset > d->resource->requested;
    if (!said && d->spec.may_delete) {
        blockers b = {.d = d, .object = object, .needs_all = true};
        rf_graph_dependents(d->view->graph, d->resource, note_blocker, &b);
        if (b.staying && !b.staying->deleting)
            return hold_for_staying(d, &b);
        if (!rf_is_unheld(d) || !rf_has_no_foreign_user(d, object))
            return false;
    }
    return rf_hold_on(d, awaited->key, RF_PHASE_WAITING, RF_CAUSE_PARENT_FIRST, RF_WAITS_FOR_FAMILY,
                      rf_label(d, awaited->key));
}

static bool has_outlived_its_readers(rf_decider *d) {
    const rf_resource *reader = d->resource->deleting && d->spec.controller
                                    ? rf_sibling_before(d->arena, d->view, d->resource)
                                    : NULL;
    if (!reader)
        return true;
    rf_await(d, reader->key);
    return rf_hold_for(d, RF_PHASE_WAITING, RF_CAUSE_USERS_LEAVING,
                       "waiting for the resources that use it");
}

bool rf_is_unused(rf_decider *d, const rf_object_state *object, bool has_heir) {
    bool checks = d->resource->deleting && !has_heir && !is_checked(d->resource);
    blockers b = {.d = d, .object = object, .has_heir = has_heir, .needs_all = checks};
    rf_graph_dependents(d->view->graph, d->resource, note_blocker, &b);
    if (!b.moving && !b.staying)
        return has_heir || has_outlived_its_readers(d);
    if (checks && !rf_is_clear(d, rf_obstacle_among_users(d->arena, d->view, d->resource),
                               "it is to be deleted"))
        return false;
    if (b.staying && (checks || !b.moving))
        return hold_for_staying(d, &b);
    rf_wait_for(d, b.moving->key);
    if (!d->resource->deleting ||
        (checks && !(rf_is_unheld(d) && rf_has_no_foreign_user(d, object))))
        return false;
    return rf_hold_for(d, RF_PHASE_WAITING, RF_CAUSE_USERS_LEAVING,
                       "waiting for the resources that use it");
}

// The journal hears of the wait only if it may last.
static bool wait_for_parent(rf_decider *d, const rf_resource *parent) {
    rf_wait_for(d, parent->key);
    bool is_held = rf_is_stalled(parent) && !is_checked(parent);
    bool was_held = d->resource->hold && d->resource->hold->why != RF_CAUSE_USERS_LEAVING;
    return d->resource->deleting && (is_held || was_held) &&
           rf_hold_on(d, parent->key, RF_PHASE_WAITING, RF_CAUSE_PARENT_FIRST,
                      "it stays as it is while the deletion of %s waits", rf_label(d, parent->key));
}

bool rf_outlives_its_parent(rf_decider *d, const rf_object_state *object) {
    const rf_resource *parent = leaving_parent(d, d->resource, object);
    return !parent || wait_for_parent(d, parent);
}

typedef struct {
    const rf_decider *d;
    const rf_resource *found;
} sibling_search;

static bool note_unguarding_sibling(void *context, const rf_resource *user) {
    sibling_search *search = context;
    const rf_decider *d = search->d;
    bool goes_first =
        user != d->resource && user->objects && go_together(user, d->resource) &&
        !rf_is_stalled(user) && rf_graph_users(d->view->graph, user, rf_stop_at_any, NULL) &&
        rf_harm_of_deletion(d->arena, d->view, user, user->objects).type != RF_EXPOSES;
    search->found = goes_first ? user : NULL;
    return !goes_first;
}

// One that stands in its source's way says so for as long as it does. If it only waited instead,
// the source would take the way for clear, and the two would trade holds for ever.
static bool is_no_obstacle(rf_decider *d, const rf_object_state *object) {
    const rf_hold *hold = d->resource->hold;
    if (!hold || !hold->needs_person)
        return true;
    blockers b = {.d = d, .object = object, .needs_all = true};
    rf_graph_dependents(d->view->graph, d->resource, note_blocker, &b);
    if ((b.moving || b.staying) &&
        !rf_is_clear(d, rf_obstacle_among_users(d->arena, d->view, d->resource),
                     "it is to be deleted"))
        return false;
    return b.staying ? hold_for_staying(d, &b)
                     : rf_is_unheld(d) && rf_has_no_foreign_user(d, object);
}

bool rf_is_its_turn(rf_decider *d, const rf_object_state *object) {
    if (!d->resource->deleting || object->deleted || object->observation.presence == RF_ABSENT)
        return true;
    if (!has_family_consent(d, object))
        return false;
    if (!d->spec.may_delete)
        return true;
    bool guards = rf_harm_of_deletion(d->arena, d->view, d->resource, object).type == RF_EXPOSES;
    for (const rf_use *use = object->uses.items; use < object->uses.items + object->uses.count;
         use++) {
        const rf_resource *source = rf_resource_find(d->view->state, use->resource);
        const rf_object_state *used = rf_object_find(source, use->object);
        if (!used || used->deleted || use->bond == RF_FLOWS || source == d->resource ||
            !go_together(d->resource, source))
            continue;
        // Once an orphaned parent is off the record, its setting would be taken to have gone with
        // it.
        if (rf_eq(use->field, d->kind->stakes.part_of) &&
            !rf_spec_in_force(d->arena, d->view->state, d->view->catalog, source).may_delete)
            continue;
        if (!is_checked(source))
            return is_no_obstacle(d, object) && wait_for_parent(d, source);
        // A role loses what allows before it loses what denies.
        sibling_search search = {.d = d};
        if (guards && use->bond == RF_PINS)
            rf_graph_users(d->view->graph, source, note_unguarding_sibling, &search);
        if (search.found)
            return rf_wait_for(d, search.found->key);
    }
    return true;
}
