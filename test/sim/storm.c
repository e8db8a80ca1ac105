// The first half of a run: users, outsiders and faults, in an order drawn from the seed.
#include "test/sim/sim.h"

static int rate(int chance_of_any, int most) {
    return sim_chance(chance_of_any) ? (int)sim_between(1, most) : 0;
}

static void draw_world(void) {
    static const int crews[] = {1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 4, 5};
    sim.partitions = (int32_t)sim_between(1, SIM_PARTITIONS);
    sim.most_skew = sim_chance(30) ? sim_between(0, SIM_WINDOW / 4) : 0;
    sim.poll = sim_chance(3) ? 50 * RF_SECOND : 0;
    sim_log_create();
    // One at a time, since C leaves the order within an initialiser open.
    sim.faults.slow_append = rate(40, 20);
    sim.faults.failed_append = rate(30, 10);
    sim.faults.slow_delivery = rate(40, 20);
    sim.faults.refused_call = rate(30, 20);
    sim.faults.lost_call = rate(60, 60);
    sim.faults.slow_call = rate(40, 30);
    sim.faults.stale_call = rate(15, 25);
    sim.faults.stale_read = rate(40, 70);
    sim.faults.slow_object = rate(20, 60);
    for (int crew = crews[sim_pick(RF_COUNT(crews))]; sim.process_count < crew;)
        sim_start(sim.process_count++);
}

static sim_object *any_live_object(sim_kind kind) {
    sim_object *chosen = NULL;
    int count = 0;
    SIM_EACH_OBJECT(object)
    if (object->kind == kind && object->doomed == RF_NEVER && sim_pick(++count) == 0)
        chosen = object;
    return chosen;
}

static bool has_made(sim_kind kind) {
    SIM_EACH_OBJECT(object)
    if (object->kind == kind && object->owner)
        return true;
    return false;
}

// Only a read tells refold the birth by which it knows its own object from a namesake.
static bool is_made_and_unread(const char *id) {
    for (size_t i = 0; i < sim.state->resource_count; i++) {
        const rf_resource *resource = sim.state->resources[i];
        if (resource->intent && resource->intent->verb == RF_CREATE &&
            rf_eq(resource->intent->identity.id, id))
            return true;
        for (const rf_object_state *held = resource->objects; held; held = held->next)
            if (!held->seen && rf_eq(held->identity.id, id))
                return true;
    }
    return false;
}

// It differs from every manifest in `size`: one just like an open intent's would pass for ours.
static sim_object *plant(sim_kind kind, const rf_value *values) {
    values = rf_with(sim.arena, values, "size", rf_string(sim.arena, "theirs"));
    sim_object *object = sim_make(kind, values, (rf_owner_tags){0});
    object->usurper = kind == STORE && has_made(STORE);
    object->tainted = object->usurper && is_made_and_unread(object->id);
    SIM_TRACE("outside", "creates %s %s", object->id, object->version->shown);
    return object;
}

static void squat(sim_slot *slot) {
    rf_value *values = sim_plain_values(slot);
    const sim_object *parent = slot->spec.parent ? any_live_object(slot->spec.parent->kind) : NULL;
    rf_set_str(sim.arena, values, "parent", parent ? parent->id : NULL);
    // Without an id or a birth, nothing tells a newcomer from one of refold's that held the key.
    bool confusable =
        sim.setup.kinds[slot->kind]->naming == RF_NAMED_BY_KEY && has_made(slot->kind);
    bool overlaps = slot->kind == ZONE && slot->spec.spot < 2;
    if (slot->kind == KEY || confusable || overlaps || (slot->spec.parent && !parent) ||
        sim_obstacle(slot->kind, values))
        return;
    const sim_object *object = plant(slot->kind, values);
    if (!slot->spec.parent && slot->kind != STORE && !sim.events && slot->role == PLAIN)
        slot->spec.external_id = object->id;
}

// Puts something in one of refold's objects, which then can't be deleted.
static void intrude(sim_kind kind) {
    const sim_object *parent = any_live_object(sim_parent_kind(kind));
    const rf_value *values =
        rf_with(sim.arena, NULL, "spot", kind == ITEM ? rf_string(sim.arena, "theirs") : NULL);
    values = rf_with(sim.arena, values, "parent", rf_string(sim.arena, parent ? parent->id : NULL));
    if (parent && !sim_obstacle(kind, values))
        plant(kind, values);
}

static void meddle(sim_kind kind) {
    sim_object *object = any_live_object(kind);
    if (!object || !object->owner)
        return;
    const sim_version *version = object->version;
    if (sim_chance(50) || sim_user_of(object)) {
        const char *path = sim_has(kind, "tags") && sim_chance(40) ? "tags.theirs" : "size";
        // Until its create is settled, only its values say that an untagged object is refold's.
        const rf_intent *open = rf_resource_find(sim.state, object->owner->key)->intent;
        object->tainted |= !version->owner_tags.log && open && open->verb == RF_CREATE;
        SIM_TRACE("outside", "changes %s of %s", path, object->id);
        sim_change(object, rf_with(sim.arena, version->values, path, rf_string(sim.arena, "drift")),
                   version->owner_tags);
        return;
    }
    SIM_TRACE("outside", "deletes %s", object->id);
    sim_destroy(object, 0);
    if (object->used && !object->replaced && sim_is_stateful(kind))
        object->owner->lost = object;
    if (kind == STORE && sim_chance(50))
        plant(kind, version->values);
}

static void restart(void *argument) {
    sim_process **seat = argument;
    SIM_TRACE((*seat)->name, "is replaced");
    sim_kill(*seat);
    sim_start((int)(seat - sim.processes));
}

static void upset(int seat) {
    sim_process *p = sim.processes[seat];
    int roll = sim_pick(100);
    int64_t until = sim.now + sim_between(0, 8 * SIM_TIMEOUT >> sim_pick(6));
    if (!p->worker || !p->member || p->leaving) {
        sim_rebalance();
    } else if (roll < 45) {
        SIM_TRACE(p->name, "%s", roll < 38 ? "crashes" : "is told to stop");
        p->leaving = true;
        if (roll < 38)
            sim_kill(p);
        else
            rf_worker_stop(p->worker);
        sim_at(until, restart, (void *)&sim.processes[seat]);
        if (sim_chance(50))
            sim_rebalance();
    } else if (roll < 70) {
        sim_freeze(p, until);
    } else if (roll < 85) {
        SIM_TRACE("group", "rebalances");
        sim_rebalance();
    } else {
        SIM_TRACE(p->name, "is asked to sweep");
        rf_worker_sweep(p->worker);
    }
    sim_rouse(p, sim.now);
}

static void outsider_acts(void) {
    int which = sim_pick(sim.plain_count + sim.entry_count), roll = sim_pick(100);
    sim_slot *slot =
        which < sim.plain_count ? &sim.slots[which] : &sim.entries[which - sim.plain_count];
    if (roll < 25 && slot->role == PLAIN)
        squat(slot);
    else if (roll < 50 && (slot->kind == STORE || slot->kind == ZONE))
        intrude(slot->kind == STORE ? ITEM : HOST);
    else
        meddle(slot->kind);
}

void sim_storm(void) {
    draw_world();
    sim_cast();
    int upsets = rate(80, 50), outsiders = rate(40, 35);
    if (outsiders && sim.plain_count && sim_chance(50))
        squat(&sim.slots[sim_pick(sim.plain_count)]);
    sim_apply_all();
    if (sim_chance(40)) // so that there is something to lose
        sim_run_until(sim.now + 4 * SIM_TIMEOUT);
    for (int64_t left = sim_between(2, 8) + sim.plain_count / 2; left && !sim.failure; left--) {
        // From within one call to beyond every deadline.
        sim_run_until(sim.now + sim_between(0, 8 * SIM_TIMEOUT >> sim_pick(11)));
        if (sim_chance(upsets))
            upset(sim_pick(sim.process_count));
        else if (sim_chance(outsiders))
            outsider_acts();
        else
            sim_user_acts();
    }
    sim_run_until(sim.now + sim_between(0, 4 * SIM_TIMEOUT));
}
