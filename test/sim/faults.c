// The first half of a run: users, outsiders and faults act in an order drawn from the seed.
#include "test/sim/sim.h"

static int rate(int chance_of_any, int most) {
    return sim_chance(chance_of_any) ? (int)sim_between(1, most) : 0;
}

static void draw_world(void) {
    static const int worker_counts[] = {1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 4, 5};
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
    for (int count = worker_counts[sim_pick(RF_COUNT(worker_counts))]; sim.process_count < count;)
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

// Whether refold has created this object and not read it yet. Until a read gives the object's
// `birth`, refold can't tell it from another object with the same name.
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

// Creates an outsider's object. Its `size` differs from every manifest's, because an object that
// matched an open intent exactly would be taken for refold's own.
static sim_object *plant(sim_kind kind, const rf_value *values) {
    values = rf_with(sim.arena, values, "size", rf_string(sim.arena, "theirs"));
    sim_object *object = sim_make(kind, values, (rf_owner_tags){0});
    object->impostor = kind == STORE && has_made(STORE);
    object->tainted = object->impostor && is_made_and_unread(object->id);
    SIM_TRACE("outside", "creates %s %s", object->id, object->version->shown);
    return object;
}

static void take_key_of(sim_slot *slot) {
    rf_value *values = sim_plain_values(slot);
    const sim_object *parent = slot->spec.parent ? any_live_object(slot->spec.parent->kind) : NULL;
    rf_set_str(sim.arena, values, "parent", parent ? parent->id : NULL);
    // Without an id or a `birth`, nothing tells an outsider's object from one of refold's with that
    // key.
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

// An outsider puts something inside one of refold's objects, which then can't be deleted.
static void intrude(sim_kind kind) {
    const sim_object *parent = any_live_object(sim_parent_kind(kind));
    const rf_value *values =
        rf_with(sim.arena, NULL, "spot", kind == ITEM ? rf_string(sim.arena, "theirs") : NULL);
    values = rf_with(sim.arena, values, "parent", rf_string(sim.arena, parent ? parent->id : NULL));
    if (parent && !sim_obstacle(kind, values))
        plant(kind, values);
}

static void drift_or_delete(sim_kind kind) {
    sim_object *object = any_live_object(kind);
    if (!object || !object->owner)
        return;
    const sim_version *version = object->version;
    if (sim_chance(50) || sim_user_of(object)) {
        const char *path = sim_has(kind, "tags") && sim_chance(40) ? "tags.theirs" : "size";
        // Until a create is settled, refold can recognise an untagged object only by its values.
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
    sim_process **position = argument;
    SIM_TRACE((*position)->name, "is replaced");
    sim_kill(*position);
    sim_start((int)(position - sim.processes));
}

static void disturb_worker(int position) {
    sim_process *p = sim.processes[position];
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
        sim_at(until, restart, (void *)&sim.processes[position]);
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
    sim_wake_by(p, sim.now);
}

static void outsider_acts(void) {
    int which = sim_pick(sim.plain_count + sim.entry_count), roll = sim_pick(100);
    sim_slot *slot =
        which < sim.plain_count ? &sim.slots[which] : &sim.entries[which - sim.plain_count];
    if (roll < 25 && slot->role == PLAIN)
        take_key_of(slot);
    else if (roll < 50 && (slot->kind == STORE || slot->kind == ZONE))
        intrude(slot->kind == STORE ? ITEM : HOST);
    else
        drift_or_delete(slot->kind);
}

void sim_run_faults(void) {
    draw_world();
    sim_choose_resources();
    if (sim.has.function)
        sim_draw_function();
    int disturbances = rate(80, 50), outsiders = rate(40, 35);
    if (outsiders && sim.plain_count && sim_chance(50))
        take_key_of(&sim.slots[sim_pick(sim.plain_count)]);
    if (sim.has.teams)
        sim_apply_teams();
    sim_apply_all();
    if (sim_chance(40)) // so that there is something to lose
        sim_run_until(sim.now + 4 * SIM_TIMEOUT);
    for (int64_t left = sim_between(2, 8) + sim.plain_count / 2; left && !sim.failure; left--) {
        // The pause ranges from less than one call to longer than every deadline.
        sim_run_until(sim.now + sim_between(0, 8 * SIM_TIMEOUT >> sim_pick(11)));
        if (sim_chance(sim.faults.function_trouble))
            sim_disturb_function();
        if (sim_chance(disturbances))
            disturb_worker(sim_pick(sim.process_count));
        else if (sim_chance(outsiders))
            outsider_acts();
        else
            sim_user_acts();
        sim_send_reports();
    }
    sim_run_until(sim.now + sim_between(0, 4 * SIM_TIMEOUT));
}
