// Checks G9, no harm as a side effect. Each decision to write is compared with the ledger and the
// model cloud, using only the part of the journal that the deciding worker had seen.
#include "test/sim/sim.h"

typedef struct {
    sim_slot *slot;
    const rf_event *event;
    const sim_horizon *horizon;
    sim_standing standing;
    sim_object *object; // the object to be written; NULL if it has gone, or is exempt from checks
} decision;

static bool is_in_use(const decision *d, const sim_object *object) {
    return object && object->used && object->owner && object->doomed == RF_NEVER &&
           !object->tainted && sim_knows(d->horizon, object->ready_at);
}

static bool is_approved(const sim_standing *standing) {
    return standing->approval || standing->allows_replace;
}

// Why the object may not be replaced, or NULL if it may.
static const char *why_not_replaceable(const sim_object *object, const sim_standing *standing) {
    if (standing->protected)
        return "is protected";
    if (standing->paused)
        return "is paused";
    if (!standing->may_create)
        return "may not be created";
    return sim.setup.kinds[object->kind]->disposable || is_approved(standing) ? NULL
                                                                              : "is not approved";
}

// Whether `user` lives in the object and its manifest keeps that parent, so that replacing the
// object means replacing `user` too.
static bool must_follow(const decision *d, const sim_object *user, const sim_object *object,
                        const sim_standing *standing) {
    const rf_value *fields = rf_at(standing->applied->manifest, "spec.forProvider");
    const sim_slot *parent = object->owner;
    const char *named = rf_str(
        rf_at(fields, parent->entry ? "parentSelector.matchLabels.entry" : "parentRef.name"));
    return is_in_use(d, user) && !user->replaced && !standing->deletion && user->kind != LINK &&
           sim_parent_of(user) == object &&
           rf_eq(named, parent->entry ? parent->entry->name : parent->name);
}

// An outsider's object that uses this one, and is so old that every read for this decision must
// have shown it. NULL if there is none.
static const sim_object *plain_obstacle(const decision *d, const sim_object *object) {
    const sim_object *user = sim_foreign_user_of(object);
    bool shown = user && !user->used && !user->version->owner_tags.log && !user->version->older &&
                 user->born + SIM_WINDOW < d->standing.applied->sent;
    return shown ? user : NULL;
}

static void check_cascade(const decision *d, const sim_object *object) {
    const sim_object *obstacle = plain_obstacle(d, object);
    if (obstacle)
        sim_fail("G9: the replacement of %s begins, though the outsider's %s is in %s",
                 d->slot->name, obstacle->id, object->id);
    SIM_EACH_OBJECT(user) {
        if (!user->owner || !sim_is_live(user) || sim_parent_kind(user->kind) != object->kind)
            continue;
        sim_standing standing = sim_standing_of(user->owner, d->horizon);
        if (!standing.applied || !must_follow(d, user, object, &standing))
            continue;
        const char *bar = why_not_replaceable(user, &standing);
        if (!bar && !standing.orphans && sim_is_kept(user->owner, d->standing.applied))
            bar = "a Usage keeps it";
        if (bar)
            sim_fail("G9: the replacement of %s begins, though %s must follow and %s",
                     d->slot->name, user->owner->name, bar);
        check_cascade(d, user);
    }
}

static void check_replacement(const decision *d) {
    sim_object *object = d->object;
    if (!object)
        return;
    const sim_object *parent = sim_parent_of(object);
    const char *bar = why_not_replaceable(object, &d->standing);
    if (bar && is_in_use(d, object))
        sim_fail("G9: %s is being replaced, though it %s", d->slot->name, bar);
    if (is_in_use(d, object) && !object->replaced && !d->standing.orphans &&
        sim_is_kept(d->slot, d->standing.applied))
        sim_fail("G9: %s is being replaced, though a Usage keeps it", d->slot->name);
    if (!(parent && parent->replaced) && !d->standing.orphans)
        check_cascade(d, object);
}

static bool is_leaving(const decision *d, const sim_object *parent) {
    sim_standing standing = sim_standing_of(parent->owner, d->horizon);
    if (standing.orphans)
        return false;
    const sim_request *own = d->standing.deletion, *its = standing.deletion;
    if (!own)
        return parent->replaced;
    return its && !parent->offered &&
           (own->by_person ? its->batch <= own->batch : its->source < own->source);
}

static void check_guard(const decision *d) {
    const sim_object *parent = sim_parent_of(d->object);
    if (is_in_use(d, parent) && is_leaving(d, parent))
        sim_fail("G9: the guard %s is stripped from %s, which has yet to go", d->slot->name,
                 parent->id);
}

static void check_deletion(const decision *d) {
    const sim_standing *standing = &d->standing;
    const sim_object *object = d->object;
    if (!is_in_use(d, object))
        return;
    if (standing->protected || standing->orphans)
        sim_fail("G9: %s is deleted, though %s is %s", object->id, d->slot->name,
                 standing->protected ? "protected" : "to be orphaned");
    if (!object->replaced && !standing->deletion)
        sim_fail("G9: %s is deleted, though %s wants it", object->id, d->slot->name);
    if (sim_is_kept(d->slot, standing->deletion ? standing->deletion : standing->applied))
        sim_fail("G9: %s is deleted, though a Usage keeps %s", object->id, d->slot->name);
    if (object->kind == GUARD)
        check_guard(d);
    bool at_stake = sim_is_stateful(object->kind) || object->kind == GUARD;
    if (at_stake && !object->replaced && !standing->deletion_is_asked && !standing->allows_delete &&
        !standing->approval)
        sim_fail("G9: %s is deleted, though nobody asked for that or approved it", object->id);
}

static bool has_running_host(const decision *d, const sim_object *net) {
    SIM_EACH_OBJECT(host) {
        const sim_object *zone =
            host->kind == HOST && is_in_use(d, host) ? sim_parent_of(host) : NULL;
        if (zone && sim_parent_of(zone) == net && !host->replaced &&
            !sim_standing_of(host->owner, d->horizon).deletion &&
            !sim_was_approved_since(host->owner, host->born))
            return true;
    }
    return false;
}

// Whether the manifest still refers to the resource that owns the field's present target.
static bool still_names(const decision *d, const char *path, const sim_object *target) {
    return target && target->owner &&
           rf_eq(rf_str(rf_at(d->standing.applied->manifest, path)), target->owner->name);
}

static bool has_had(const sim_object *object, const char *field, const rf_value *value) {
    for (const sim_version *version = object->version; version; version = version->older)
        if (rf_equal(rf_get(version->values, field), value))
            return true;
    return false;
}

// Describes the harm that the change does without anyone having asked for it, or returns NULL.
static const char *harm_of_change(const decision *d, const char *field, const rf_value *to) {
    const sim_object *object = d->object, *parent = sim_parent_of(object);
    const rf_value *from = rf_get(object->version->values, field);
    if (object->kind == LINK && rf_eq(field, "parent") &&
        still_names(d, "spec.forProvider.parentRef.name", parent))
        return !rf_equal(from, to) && has_running_host(d, parent) &&
                       !sim_was_approved_since(parent->owner, parent->born)
                   ? "moves it off a net with a running host"
                   : NULL;
    if (object->kind == HOST && rf_eq(field, "peer")) {
        const sim_object *peer = sim_object_named(ZONE, rf_str(from));
        return rf_is_zero(to) && still_names(d, "spec.forProvider.peerRef.name", peer) &&
                       !sim_was_approved_since(peer->owner, peer->born)
                   ? "takes its peer away"
                   : NULL;
    }
    if (rf_equal(from, to) || sim_was_written(d->slot, field, to) ||
        (d->slot->claim && sim_was_withdrawn(d->slot->claim, field, from)))
        return NULL;
    // The change is fine if it was approved and is being sent again, or if the resource was last
    // Ready with this very value.
    if (rf_equal(rf_get(rf_get(object->approved, field), "to"), to) ||
        (rf_equal(rf_get(object->settled, field), to) && has_had(object, field, to)))
        return NULL;
    if (object->kind == HOST && rf_eq(field, "size"))
        return "stops it";
    // A deletion that is allowed has to remove the lock first.
    if (rf_eq(field, "lock") && d->standing.deletion &&
        (d->standing.deletion_is_asked || d->standing.allows_delete))
        return NULL;
    bool weakens = (rf_eq(field, "level") && rf_eq(rf_str(to), "weak")) ||
                   (rf_eq(field, "lock") && rf_true(from));
    return weakens ? "lowers its guard" : NULL;
}

static void check_update(const decision *d) {
    if (!is_in_use(d, d->object))
        return;
    if (!d->standing.may_update)
        sim_fail("G9: %s is updated, though its policies forbid that", d->slot->name);
    if (is_approved(&d->standing))
        d->object->approved = rf_merge(sim.arena, d->object->approved,
                                       rf_json_read(sim.arena, d->event->intended.changes));
    RF_EACH(change, is_approved(&d->standing)
                        ? NULL
                        : rf_json_read(sim.arena, d->event->intended.changes)) {
        const char *harm = harm_of_change(d, change->key, rf_get(change->value, "to"));
        if (harm)
            sim_fail("G9: an update of %s %s, though nobody asked for that or approved it",
                     d->slot->name, harm);
    }
}

static void check_creation(const decision *d) {
    const sim_object *lost = d->slot->lost;
    const sim_request *approval = d->standing.approval;
    if (!d->standing.may_create)
        sim_fail("G9: %s is created, though its policies forbid that", d->slot->name);
    if (lost && !lost->tainted && !(approval && approval->time >= lost->gone))
        sim_fail("G9: %s is made again, empty, after %s vanished", d->slot->name, lost->id);
    if (d->event->intended.replaces)
        check_replacement(d);
}

static void check_intent(const decision *d) {
    if (d->standing.paused)
        sim_fail("G9: %s is written to while it is paused", d->slot->name);
    if (d->event->intended.verb == RF_CREATE)
        check_creation(d);
    if (d->event->intended.verb == RF_UPDATE)
        check_update(d);
    if (d->event->intended.verb == RF_DELETE)
        check_deletion(d);
}

static sim_object *object_of(const sim_slot *slot, const rf_event *event) {
    const rf_resource *resource = rf_resource_find(sim.state, slot->key);
    const rf_object_state *held = rf_event_replaces(event)
                                      ? rf_current(resource)
                                      : rf_object_find(resource, rf_event_object(event));
    sim_object *object = held && held->origin != RF_AS_DUPLICATE
                             ? sim_object_named(slot->kind, held->identity.id)
                             : NULL;
    return object && object->owner == slot ? object : NULL;
}

// Adopting an object, or taking an old one back, replaces any other object of the resource.
static void check_adoption(decision d) {
    d.standing.may_create = true; // nothing is created
    SIM_EACH_OBJECT(other) {
        if (other->owner != d.slot || other->replaced || !sim_is_live(other) ||
            rf_eq(other->id, d.event->adopted.identity.id))
            continue;
        d.object = other;
        if (is_in_use(&d, other))
            check_replacement(&d);
        other->replaced = true;
    }
}

void sim_check_safety(sim_slot *slot, const sim_entry *entry) {
    const rf_event *event = &entry->event;
    if (event->type == RF_DELETED || event->type == RF_ADOPTED)
        slot->lost = NULL;
    if (!rf_event_has_basis(event->type) || event->type == RF_OBSERVED || event->type == RF_HELD)
        return;
    decision d = {slot, event, &entry->horizon, sim_standing_of(slot, &entry->horizon),
                  object_of(slot, event)};
    if ((event->type == RF_RETIRED || rf_event_replaces(event)) && is_approved(&d.standing))
        slot->lost = NULL; // the approval accepts the loss of the data
    if (event->type == RF_INTENDED)
        check_intent(&d);
    if (event->type == RF_ADOPTED && event->adopted.origin != RF_AS_DUPLICATE)
        check_adoption(d);
    if (event->type == RF_RETIRED)
        check_replacement(&d);
    if (d.object && (event->type == RF_RETIRED || rf_event_replaces(event)))
        d.object->replaced = true;
    if (d.object && event->type == RF_OFFERED)
        d.object->offered = !rf_blank(event->offered.heir);
    if (d.object && event->type == RF_SETTLED) {
        d.object->replaced = false;
        d.object->settled = rf_json_read(sim.arena, event->settled.inputs);
        d.object->approved = NULL;
        d.object->ready_at = d.object->used
                                 ? d.object->ready_at
                                 : (sim_place){entry->record.partition, entry->record.offset};
        d.object->used = true;
    }
}
