// The users who send requests while the faults last: they edit, delete, make mistakes and undo
// them.
#include "test/sim/sim.h"

#include <inttypes.h>

enum { LARGEST_BATCH = SIM_SLOTS };

static bool must_be_refused(const sim_request *request) {
    const sim_slot *slot = request->slot;
    return request->garbled || request->is_forbidden ||
           (request->op == RF_OP_DELETE && ((slot->role == COMPOSED && !request->insists) ||
                                            (slot->present && slot->applied.protects)));
}

// A user who is refused puts the file back as it was.
static void settle_file(sim_slot *slot, bool refused) {
    if (refused) {
        slot->spec = slot->applied;
        return;
    }
    slot->previous = slot->present ? slot->applied : slot->spec;
    slot->applied = slot->spec;
    slot->was_deleted |= slot->spec.dropped || slot->spec.version;
    slot->present = true;
}

static void note_outcome(const sim_request *request) {
    sim_slot *slot = request->slot;
    if (request->op == RF_OP_APPLY) {
        settle_file(slot, request->must_fail);
        SIM_EACH_ENTRY(entry)
        if (slot->role == COMPOSITION)
            settle_file(entry, request->must_fail);
    }
    if (!slot || request->must_fail)
        return;
    slot->present &= request->op != RF_OP_DELETE;
    slot->was_deleted |= request->op == RF_OP_DELETE;
    slot->may_adopt |= request->adopts || request->op == RF_OP_APPROVE || slot->spec.external_id;
}

static void send_one(sim_request *request, int following) {
    static const char *const verbs[] = {"applies", "deletes", "approves", "pauses", "resumes"};
    const sim_slot *slot = request->slot;
    const rf_value *manifest = !slot                        ? NULL
                               : request->op == RF_OP_APPLY ? sim_manifest_of(slot)
                                                            : sim_names_of(slot);
    if (request->garbled)
        manifest =
            rf_with(sim.arena, manifest, "spec.delitionPolicy", rf_string(sim.arena, "Orphan"));
    rf_request sent = {.op = request->op,
                       .manifest = rf_json(sim.arena, manifest),
                       .request_id = rf_format(sim.arena, "r%" PRId64, request->batch),
                       .team = request->team,
                       .adopt = request->adopts,
                       .side_effect = request->prunes,
                       .composed = request->insists,
                       .following = following};
    SIM_TRACE(request->team ? request->team : "user", "%s: %s %s%s%s %s", sent.request_id,
              request->prunes ? "prunes" : verbs[request->op], slot ? slot->name : "",
              request->adopts ? " --adopt" : "", request->must_fail ? " (to be refused)" : "",
              request->op == RF_OP_APPLY ? sent.manifest : "");
    sim_log_request(&sent, request);
}

void sim_send_as_given(const sim_request *requests, int count) {
    sim_request *copies = rf_memdup(sim.arena, requests, (size_t)count * sizeof *requests);
    int64_t batch = sim.requests_sent;
    bool refused = false;
    for (int i = 0; i < count; i++)
        refused |= must_be_refused(&requests[i]);
    for (int i = 0; i < count; i++) {
        copies[i].by_person = true;
        copies[i].must_fail = refused;
        copies[i].batch = batch;
        copies[i].sent = sim.now;
        send_one(&copies[i], count - 1 - i);
    }
    for (int i = 0; i < count; i++)
        note_outcome(&copies[i]);
}

void sim_send(const sim_request *requests, int count) {
    sim_request all[LARGEST_BATCH], own[LARGEST_BATCH];
    for (int i = 0; i < count; i++) {
        all[i] = requests[i];
        sim_choose_sender(&all[i]);
    }
    while (count > 0) {
        const char *team = all[0].team;
        int sent = 0, left = 0;
        for (int i = 0; i < count; i++)
            *(all[i].team == team ? &own[sent++] : &all[left++]) = all[i];
        sim_send_as_given(own, sent);
        count = left;
    }
}

void sim_ask(rf_op op, sim_slot *slot) {
    sim_send(&(sim_request){.op = op, .slot = slot}, 1);
}

// One request for each resource in the users' files. Returns how many.
static int for_all(rf_op op, sim_request *batch) {
    int count = 0;
    if (sim.claim_count && op == RF_OP_APPLY) {
        batch[count++] = (sim_request){.slot = &sim.xrd};
        batch[count++] = (sim_request){.slot = &sim.composition};
    }
    SIM_EACH_CLAIM(claim)
    batch[count++] = (sim_request){.op = op, .slot = claim};
    SIM_EACH_PLAIN(slot)
    batch[count++] = (sim_request){.op = op, .slot = slot};
    if (sim.has.usage)
        batch[count++] = (sim_request){.op = op, .slot = &sim.usage};
    return count;
}

void sim_apply_all(void) {
    sim_request batch[LARGEST_BATCH];
    sim_send(batch, for_all(RF_OP_APPLY, batch));
}

void sim_delete_all(void) {
    sim_request batch[LARGEST_BATCH];
    int count = for_all(RF_OP_DELETE, batch);
    for (sim_request *each = batch; each < batch + count; each++) {
        if (!must_be_refused(each))
            continue;
        each->slot->spec.protects = false;
        sim_ask(RF_OP_APPLY, each->slot);
    }
    sim_send(batch, count);
}

void sim_set_paused(bool paused) {
    if (paused != sim.paused)
        sim_ask(paused ? RF_OP_PAUSE : RF_OP_RESUME, NULL);
    sim.paused = paused;
}

static sim_slot *file_of(sim_slot *slot) {
    return slot->role == ENTRY ? &sim.composition : slot;
}

static void pause_for_thought(void) {
    sim_run_until(sim.now + sim_between(0, 4 * SIM_TIMEOUT >> sim_pick(11)));
}

static void make_typo_and_undo(sim_slot *slot) {
    if (slot->role == PLAIN)
        sim_make_typo(slot);
    else
        sim_edit(slot);
    sim_ask(RF_OP_APPLY, file_of(slot));
    pause_for_thought();
    slot->spec = slot->previous;
    sim_ask(RF_OP_APPLY, file_of(slot));
}

// Runs `delete -f` or `apply --prune` on one resource or all, and sometimes applies them again.
static void remove_some(sim_slot *slot, bool prunes) {
    sim_request batch[LARGEST_BATCH] = {{.op = RF_OP_DELETE, .slot = slot}};
    int count = sim_chance(30) ? for_all(RF_OP_DELETE, batch) : 1;
    for (int i = 0; i < count; i++)
        batch[i].prunes = prunes;
    sim_send(batch, count);
    if (!sim_chance(35))
        return;
    pause_for_thought();
    for (int i = 0; i < count; i++)
        batch[i] = (sim_request){.slot = batch[i].slot};
    sim_send(batch, count);
}

// Applies every manifest, with one edited and one misspelt, so the whole request must be refused.
static void apply_with_misspelling(sim_slot *slot) {
    sim_request batch[LARGEST_BATCH];
    int count = for_all(RF_OP_APPLY, batch), wrong = sim_pick(count);
    sim_edit(slot);
    batch[batch[wrong].slot->role == XRD ? count - 1 : wrong].garbled = true;
    sim_send(batch, count);
}

static sim_slot *any_written(void) {
    if (sim.plain_count)
        return &sim.slots[sim_pick(sim.plain_count)];
    return sim_chance(50) ? &sim.entries[sim_pick(sim.entry_count)]
                          : &sim.claims[sim_pick(sim.claim_count)];
}

// One request changes both the Composition and the revision that a claim follows.
static void edit_and_pin(void) {
    sim_edit(&sim.entries[sim_pick(sim.entry_count)]);
    sim.claims[sim_pick(sim.claim_count)].spec.follows = sim_chance(50) ? MANUAL : STABLE;
    sim_apply_all();
}

static void act_on_usage(void) {
    sim_slot *choices[] = {&sim.usage, sim.usage.spec.parent, sim.usage.spec.peer};
    sim_slot *slot = choices[sim_pick(sim.usage.spec.peer ? 3 : 2)];
    if (slot->present)
        remove_some(slot, sim_chance(25));
    else
        sim_ask(RF_OP_APPLY, slot);
}

static void act_on_any(void) {
    sim_slot *slot = any_written();
    sim_slot *managed = sim.slot_count ? &sim.slots[sim_pick(sim.slot_count)] : NULL;
    int roll = sim_pick(100);
    if (roll < 4 || (sim.paused && roll < 40)) {
        sim_set_paused(!sim.paused);
    } else if (roll < 24 && slot->role != ENTRY && slot->present) {
        remove_some(slot, roll < 12);
    } else if (roll < 8 && managed && managed->claim && !managed->claim->was_deleted &&
               !managed->entry->was_deleted) {
        sim_ask(RF_OP_DELETE, managed);
    } else if (roll >= 24 && roll < 32 && managed) {
        sim_ask(RF_OP_APPROVE, managed->claim && sim_chance(50) ? managed->claim : managed);
    } else if (roll >= 32 && roll < 42 && slot->present) {
        make_typo_and_undo(slot);
    } else if (roll >= 42 && roll < 46) {
        apply_with_misspelling(slot);
    } else {
        if (roll < 94)
            sim_edit(slot);
        sim_send(&(sim_request){.slot = file_of(slot), .adopts = sim_chance(5)}, 1);
    }
}

void sim_user_acts(void) {
    if (sim.has.teams && sim_chance(20))
        sim_trespass(file_of(any_written()));
    else if (sim.has.revisions && sim_chance(20))
        edit_and_pin();
    else if (sim.has.usage && sim_chance(35))
        act_on_usage();
    else
        act_on_any();
}
