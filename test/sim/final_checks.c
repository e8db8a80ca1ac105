// The second half of a run: the faults stop, and every resource must converge and then stay
// unchanged.
#include "test/sim/sim.h"

#include <string.h>

enum { MOST_ROUNDS = 12 };

static const rf_resource *resource_of(const sim_slot *slot) {
    return rf_resource_find(sim.state, slot->key);
}

static const char *id_of(const sim_slot *slot) {
    const rf_object_state *object = slot && slot->present ? rf_current(resource_of(slot)) : NULL;
    return object ? object->identity.id : NULL;
}

// Runs until all is quiet. A resource that then still has a step to take has missed its wake-up,
// and `apply` would hang on it.
static void settle(void) {
    RF_SCRATCH(scratch);
    size_t count = 0;
    sim_settle();
    if (sim.failure || sim.poll)
        return;
    sim_process *p = sim.processes[0];
    sim_wake_by(p, sim.now); // tick once, so that the worker knows the time
    sim_run_until(sim.now);
    const rf_progress *all = rf_worker_progress(p->worker, &scratch, NULL, 0, &count);
    for (size_t i = 0; i < count; i++)
        if (all[i].phase == RF_PHASE_BUSY)
            sim_fail("G5: %s has work left, and nobody does it", all[i].resource->key);
}

// Has every worker sweep. Returns whether that led to any event or write.
static bool sweep(void) {
    int64_t before = sim.events + sim.writes;
    SIM_TRACE("user", "asks for a sweep");
    memset(sim.swept, 0, sizeof sim.swept);
    for (int i = 0; i < sim.process_count; i++) {
        rf_worker_sweep(sim.processes[i]->worker);
        sim_wake_by(sim.processes[i], sim.now);
    }
    sim_settle();
    for (int32_t i = 0; i < sim.partitions; i++)
        if (!sim.swept[i])
            sim_fail("G7: the sweep of partition %d never ends", i);
    return sim.events + sim.writes != before;
}

// Sweeps and resolves holds, until a whole sweep changes nothing.
static void converge(void) {
    for (int round = 0; !sim.failure; round++) {
        bool changed = sweep();
        if (sim_fix_manifests() || sim_follow_advice())
            settle();
        else if (!changed)
            return;
        if (round == MOST_ROUNDS + 2 * sim.slot_count)
            sim_fail("G7: sweeps and approvals never come to an end");
    }
}

static bool has_right_parent(const sim_slot *slot, const char *id) {
    SIM_EACH_SLOT(other)
    if (other->kind == slot->spec.parent->kind && rf_eq(id_of(other), id) &&
        (slot->spec.selects ? other->role == PLAIN && !other->spec.label
                            : other == slot->spec.parent))
        return true;
    return false;
}

static const char *flowed_content(const sim_slot *item) {
    rf_value *by_name = rf_object(sim.arena);
    rf_buf content = {.arena = sim.arena};
    SIM_EACH_PLAIN(slot)
    if (slot->kind == NET && !slot->spec.label && slot->team == item->team)
        rf_set_str(sim.arena, by_name, slot->name, id_of(slot));
    RF_EACH(each, by_name)
        rf_buf_str(&content, rf_str(each->value));
    return rf_buf_text(&content);
}

static void check_values(const sim_slot *slot, const sim_object *object) {
    const rf_value *have = object->version->values;
    rf_value *want = sim_plain_values(slot);
    rf_set_str(sim.arena, want, "peer", id_of(slot->spec.peer));
    if (slot->spec.flows)
        rf_set_str(sim.arena, want, "content", flowed_content(slot));
    if (slot->claim &&
        !slot->spec.spot) // an entry that gives no name leaves it the one that it has
        rf_set(sim.arena, want, RF_NAME_INPUT, NULL);
    if (object->unwritten &&
        rf_equal(rf_at(object->unwritten, "spec.forProvider.content"),
                 rf_at(sim_standing_of(slot, NULL).applied->manifest, "spec.forProvider.content")))
        rf_set(sim.arena, want, "content", NULL);
    if (object->tainted) // no read shows what a stale call did to it
        rf_set(sim.arena, want, "content", NULL);
    if (object->tainted && !sim.setup.kinds[slot->kind]->listable) // it may be a namesake
        rf_set(sim.arena, want, "shape", NULL);
    RF_EACH(field, want) {
        const rf_value *value = rf_get(have, field->key);
        bool right = rf_is(field->value, RF_OBJECT)
                         ? rf_equal(rf_merge(sim.arena, value, field->value), value)
                         : rf_equal(value, field->value);
        if (!right)
            sim_fail("%s: %s of %s is %s, not %s", slot->spec.flows ? "G4" : "G5", field->key,
                     slot->name, rf_json(sim.arena, value), rf_json(sim.arena, field->value));
    }
    if (slot->spec.parent && !has_right_parent(slot, rf_get_str(have, "parent")))
        sim_fail("G4: %s is in the wrong parent, %s", slot->name, rf_get_str(have, "parent"));
}

static void check_slot(const sim_slot *slot) {
    const rf_resource *resource = resource_of(slot);
    if (!resource) { // admission may have skipped a dropped child's only request as outdated
        if (slot->present)
            sim_fail("G5: %s was never admitted", slot->name);
        return;
    }
    bool done = slot->present ? rf_is_ready(resource) && rf_is_synced(resource) &&
                                    resource->settled && !resource->objects->next
                              : !rf_exists(resource) && !resource->objects;
    if (!done || resource->intent) {
        sim_fail("G5: %s has not converged: %s", slot->name, rf_synced_condition(resource).message);
        return;
    }
    if (!slot->present)
        return;
    const sim_object *object = sim_object_named(slot->kind, id_of(slot));
    if (!object || (object->owner != slot && !object->tainted))
        sim_fail("G6: %s is ready with %s, which is not its own", slot->name, id_of(slot));
    else
        check_values(slot, object);
}

static void check_not_leaked(const sim_object *object) {
    const rf_kind *kind = sim.setup.kinds[object->kind];
    SIM_EACH_SLOT(slot)
    if (slot->kind == object->kind && rf_eq(id_of(slot), object->id))
        return;
    if (!object->owner) {
        if (object->version->owner_tags.log && !object->tainted)
            sim_fail("G6: %s is an outsider's, and has refold's tags", object->id);
    } else if (!object->tainted || (kind->listable && kind->disposable && object->stale)) {
        sim_fail("G1: %s, made for %s, has leaked", object->id, object->owner->name);
    } else if (kind->listable && object->version->owner_tags.log &&
               !strstr(sim.strays, object->id)) {
        sim_fail("G1: the stray %s was never reported", object->id);
    }
}

static void check_key_locks(void) {
    for (int32_t i = 0; i < sim.partitions; i++) {
        size_t cursor = 0;
        for (const rf_key_lock *lock;
             (lock = rf_map_next(&sim.state->partitions[i].key_locks, &cursor));) {
            const rf_object_state *object =
                rf_current(rf_resource_find(sim.state, lock->requesters[0].resource));
            if (lock->count > 1 || !object || !rf_eq(object->identity.key, lock->key))
                sim_fail("G6: a claim on %s was never released", lock->key);
        }
    }
}

// The one resource that the entry has become for the claim.
static sim_slot *child_for(const sim_slot *claim, const sim_slot *entry) {
    sim_slot *child = NULL;
    int count = 0;
    SIM_EACH_SLOT(slot)
    if (entry && slot->claim == claim && slot->entry == entry && rf_exists(resource_of(slot))) {
        child = slot;
        count++;
    }
    if (entry && count != 1)
        sim_fail("G5: %s has %d resources for the entry %s", claim->name, count, entry->name);
    return child;
}

// Works out what a composed resource should be, so that it can be checked as any other is.
static void expect_child(const sim_slot *claim, const sim_slot *entry) {
    sim_slot *child = child_for(claim, entry);
    if (!child)
        return;
    child->present = true;
    child->spec = entry->spec;
    child->spec.parent = child_for(claim, entry->spec.parent);
    child->spec.size = claim->spec.size ? claim->spec.size : entry->spec.size;
}

static void check_families(void) {
    SIM_EACH_SLOT(slot)
    slot->present &= slot->role == PLAIN;
    SIM_EACH_CLAIM(claim) {
        const rf_resource *resource = resource_of(claim);
        if (claim->present
                ? !rf_exists(resource) || !rf_is_ready(resource) || !rf_is_synced(resource)
                : rf_exists(resource))
            sim_fail("G5: %s has not converged: %s", claim->name,
                     rf_synced_condition(resource).message);
        SIM_EACH_ENTRY(entry)
        if (claim->present && !entry->spec.dropped)
            expect_child(claim, entry);
    }
}

static void check_outcome(void) {
    for (int64_t source = 0; source < sim_log_end(sim.partitions); source++) {
        const sim_request *request = sim_log_entry(sim.partitions, source)->request;
        if (request && !request->answered)
            sim_fail("G3: a request was lost");
    }
    sim_check_team_topics();
    check_families();
    SIM_EACH_SLOT(slot)
    if (!sim.failure)
        check_slot(slot);
    SIM_EACH_OBJECT(object)
    if (!sim.failure && sim_is_live(object))
        check_not_leaked(object);
    check_key_locks();
}

// The replay takes the partitions one after another, as no worker did.
static void check_digests(void) {
    rf_state *replay = rf_state_new(sim.partitions);
    rf_verdict verdict;
    rf_error err;
    for (int32_t i = sim.partitions - 1; i >= 0; i--)
        for (int64_t offset = 0; offset < sim_log_end(i); offset++)
            if (!rf_fold(replay, i, offset, &sim_log_entry(i, offset)->event, &verdict, &err))
                sim_fail("G2: %s", err.text);
    const char *digest = rf_state_digest(sim.arena, replay);
    for (int i = 0; i < sim.process_count; i++)
        if (!rf_eq(digest, rf_state_digest(sim.arena, rf_worker_state(sim.processes[i]->worker))))
            sim_fail("G2: the state of %s differs from a replay's", sim.processes[i]->name);
    rf_state_free(replay);
}

void sim_final_checks(void) {
    SIM_TRACE("calm", "the faults stop");
    sim.faults = (sim_faults){0};
    sim.is_calm = true;
    sim_set_paused(false);
    if (sim.has.function)
        sim_mend_function();
    settle();
    if (sim_fix_manifests())
        settle();
    converge();
    if (!sim.failure)
        check_outcome();
    if (!sim.failure && sim_chance(15)) {
        sim_delete_all();
        settle();
        converge();
        check_outcome();
    }
    sim_run_until(sim.now + RF_SECOND);
    if (!sim.failure)
        check_digests();
}
