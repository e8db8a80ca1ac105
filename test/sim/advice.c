// What users do once the faults have stopped: they fix their manifests, and resolve each hold
// according to its cause and subject.
#include "test/sim/sim.h"

static bool has_rival(const sim_slot *slot) {
    for (const sim_slot *other = sim.slots; other < slot; other++)
        if (other->present && other->kind == slot->kind && other->spec.spot == slot->spec.spot)
            return slot->spec.spot >= SIM_FIRST_SHARED && sim.setup.kinds[slot->kind]->key;
    return false;
}

// Removes the settings under which a resource need never match its manifest. Returns whether there
// were any.
static bool lift_restraints(sim_spec *spec) {
    bool restrained = spec->pauses || spec->policy == NO_UPDATE || spec->policy == OBSERVES ||
                      spec->follows != NEWEST;
    spec->follows = NEWEST;
    spec->policy = spec->policy >= NO_UPDATE ? MANAGES : spec->policy;
    spec->pauses = false;
    return restrained;
}

// Applies the resource again, and then deletes it again if it had been deleted.
static bool reapply(sim_slot *slot) {
    bool deleted = !slot->present;
    sim_ask(RF_OP_APPLY, slot->role == ENTRY ? &sim.composition : slot);
    if (deleted)
        sim_ask(RF_OP_DELETE, slot);
    return true;
}

static bool fix_family(void) {
    bool any = false;
    for (int i = sim.entry_count; i--;) {
        sim_spec *spec = &sim.entries[i].spec;
        any |= lift_restraints(spec);
        if (!spec->dropped && spec->parent && spec->parent->spec.dropped) {
            spec->parent->spec.dropped = false;
            any = true;
        }
    }
    if (any)
        sim_ask(RF_OP_APPLY, &sim.composition);
    SIM_EACH_CLAIM(claim)
    any |= lift_restraints(&claim->spec) && reapply(claim);
    return any;
}

// Gives each reference a target, and each key a single resource.
bool sim_fix_manifests(void) {
    bool changed[SIM_SLOTS] = {0}, any = fix_family();
    any |= sim_remove_usage();
    for (int at = sim.plain_count; at--;) {
        const sim_slot *slot = &sim.slots[at];
        sim_slot *needs[] = {slot->spec.parent, slot->spec.peer};
        for (size_t i = 0; slot->present && i < RF_COUNT(needs); i++) {
            bool relabel = i == 0 && slot->spec.selects && needs[i] && needs[i]->spec.label;
            if (!needs[i] || (needs[i]->present && !relabel))
                continue;
            needs[i]->spec.label &= !relabel;
            needs[i]->present = changed[needs[i] - sim.slots] = true;
        }
    }
    SIM_EACH_PLAIN(slot) {
        bool moves = slot->present && has_rival(slot);
        slot->spec.spot = moves ? 0 : slot->spec.spot;
        if (lift_restraints(&slot->spec) || moves || changed[slot - sim.slots])
            any |= reapply(slot);
    }
    return any;
}

static bool remove_protections(sim_slot *slot) {
    sim_spec *spec = &slot->spec;
    if (!spec->protects && !spec->orphans && !spec->policy)
        return false;
    spec->protects = spec->orphans = false;
    spec->policy = MANAGES;
    return reapply(slot);
}

// An annotation can be removed from a composed resource only through its Composition entry, so this
// restores an entry that was dropped or renamed.
static bool put_entry_back(const sim_slot *slot) {
    sim_spec *spec = &slot->entry->spec;
    if (!spec->dropped && spec->version == slot->version)
        return false;
    spec->dropped = false;
    spec->version = slot->version;
    return reapply(slot->entry);
}

// Removes whatever forbids a step, in the resource's manifest, its claim or its Composition entry.
static bool allow_all(sim_slot *slot) {
    if (slot->role == COMPOSITE)
        return remove_protections(slot->claim);
    if (slot->role != COMPOSED)
        return remove_protections(slot);
    return remove_protections(slot->claim) || remove_protections(slot->entry) ||
           put_entry_back(slot);
}

static bool is_held_by_anyone(const sim_object *object) {
    const rf_resource *owner =
        object->owner ? rf_resource_find(sim.state, object->owner->key) : NULL;
    for (const rf_object_state *held = owner ? owner->objects : NULL; held; held = held->next)
        if (rf_eq(held->identity.id, object->id))
            return true;
    return false;
}

// Whether `user` uses `object` in a way that refold can't know of from its own resources.
static bool is_strange_to(const sim_object *user, const sim_object *object) {
    return object &&
           (!user->owner || object->watched || (user->tainted && !is_held_by_anyone(user)));
}

// Deletes, outside refold, what outsiders and stale calls have left inside refold's objects.
static bool clear_the_way(void) {
    bool any = false;
    SIM_EACH_OBJECT(user) {
        const char *peer = user->kind == HOST ? rf_get_str(user->version->values, "peer") : NULL;
        if (!sim_is_live(user) || user->kind == GUARD ||
            (!is_strange_to(user, sim_parent_of(user)) &&
             !is_strange_to(user, sim_object_named(ZONE, peer))))
            continue;
        SIM_TRACE("outside", "deletes %s, which is in the way", user->id);
        sim_destroy(user, 0);
        any = true;
    }
    return any;
}

// The cloud won't delete a locked object, so its owner unlocks it outside refold.
static bool unlock(const sim_slot *slot) {
    const rf_resource *resource = rf_resource_find(sim.state, slot->key);
    bool any = false;
    for (const rf_object_state *held = resource->objects; held; held = held->next) {
        sim_object *object = sim_object_named(slot->kind, held->identity.id);
        if (!object || !rf_true(rf_get(object->version->values, "lock")))
            continue;
        SIM_TRACE("outside", "unlocks %s", object->id);
        sim_change(object, rf_with(sim.arena, object->version->values, "lock", rf_bool(false)),
                   object->version->owner_tags);
        any = true;
    }
    return any;
}

// Unblocks a deletion, by editing the manifest if there is one. That calls the deletion off, so the
// deletion is then asked for again.
static bool unblock(sim_slot *slot) {
    bool cleared = clear_the_way();
    if (slot->role != PLAIN || slot->kind != VAULT || !slot->spec.locks)
        return unlock(slot) || cleared;
    bool deleted = !slot->present;
    slot->spec.locks = false;
    sim_ask(RF_OP_APPLY, slot);
    sim_settle();
    if (deleted)
        sim_ask(RF_OP_DELETE, slot);
    return true;
}

static bool approve(sim_slot *slot) {
    sim_ask(RF_OP_APPROVE, slot->claim && sim_chance(40) ? slot->claim : slot);
    return true;
}

// Resolves an InUse hold: calls the deletion off, or else deletes and recreates the object's user.
static bool resolve_in_use(sim_slot *slot, sim_slot *user) {
    if (slot->role == COMPOSITE) {
        sim_ask(RF_OP_APPLY, slot->claim);
        return true;
    }
    const rf_hold *hold = rf_resource_find(sim.state, user->key)->hold;
    if (user->role == COMPOSED && !rf_resource_find(sim.state, user->key)->deleting) {
        // It will move once that is approved. Deleted, it would only be put back, unapproved.
        if (hold && hold->why == RF_CAUSE_OTHER_APPROVAL)
            return false;
        sim_standing standing = sim_standing_of(user, NULL);
        if (standing.protected)
            return allow_all(user);
        sim_send(&(sim_request){.op = RF_OP_DELETE, .slot = user, .insists = true}, 1);
        return true;
    }
    // A deadlock: the user waits to move to the replacement, which can't be created until the old
    // object has gone.
    bool is_mutual = (user->kind == HOST || !rf_current(rf_resource_find(sim.state, slot->key))) &&
                     hold && rf_eq(hold->subject, slot->key);
    if (slot->role != PLAIN || !user->present || (slot->present && !is_mutual))
        return false;
    if (!slot->present && sim_chance(40)) {
        sim_ask(RF_OP_APPLY, slot);
        return true;
    }
    if (user->spec.protects)
        return remove_protections(user);
    sim_ask(RF_OP_DELETE, user);
    sim_settle();
    sim_ask(RF_OP_APPLY, user);
    return true;
}

static bool name_no_object(sim_slot *slot) {
    if (slot->spec.external_id && !sim_object_named(slot->kind, slot->spec.external_id)) {
        slot->spec.external_id = NULL;
        return reapply(slot);
    }
    return slot->spec.policy == NO_CREATE && remove_protections(slot);
}

static bool answer(sim_slot *slot, const rf_hold *hold) {
    sim_slot *subject = sim_slot_of(hold->subject);
    switch (hold->why) {
    case RF_CAUSE_UNOWNED:
    case RF_CAUSE_OWNED_ELSEWHERE:
    case RF_CAUSE_REPLACEMENT:
    case RF_CAUSE_HARMFUL_UPDATE:
    case RF_CAUSE_HARMFUL_DELETION:
    case RF_CAUSE_VANISHED:
    case RF_CAUSE_DUPLICATE:
        return approve(slot);
    case RF_CAUSE_OTHER_APPROVAL:
        return subject && approve(subject);
    case RF_CAUSE_FORBIDDEN:
        return allow_all(subject ? subject : slot);
    case RF_CAUSE_PAUSED:
        return slot->role == COMPOSED && put_entry_back(slot);
    case RF_CAUSE_BLOCKED:
        return unblock(subject ? subject : slot);
    case RF_CAUSE_USED:
        return subject && resolve_in_use(slot, subject);
    case RF_CAUSE_NO_SUCH_OBJECT:
        return name_no_object(slot);
    default:
        return false;
    }
}

static bool follow(sim_slot *slot) {
    const rf_resource *resource = slot->key ? rf_resource_find(sim.state, slot->key) : NULL;
    const rf_failure *failure = resource ? rf_failure_of(resource) : NULL;
    if (failure && failure->verb == RF_DELETE && unblock(slot))
        return true;
    return resource && resource->hold && answer(slot, resource->hold);
}

bool sim_follow_advice(void) {
    bool any = false;
    SIM_EACH_SLOT(slot)
    any |= follow(slot);
    SIM_EACH_CLAIM(claim)
    any |= follow(claim) || follow(&sim.composites[claim - sim.claims]);
    return any;
}
