// The ledger: the simulator's own record of what was asked for and approved. It uses only what
// users sent and what the manifests say, never the engine's state or its `sideEffect` flags.
#include "test/sim/sim.h"

#define ANNOTATION(name) "metadata.annotations[" name "]"

static const sim_request *last_order(const sim_request *request) {
    while (request && request->op == RF_OP_APPROVE)
        request = request->older;
    return request;
}

static bool says(const sim_request *request, const char *path, const char *word) {
    return request && rf_eq(rf_str(rf_at(request->manifest, path)), word);
}

static bool permits(const sim_request *request, const char *action) {
    const rf_value *policies = request ? rf_at(request->manifest, "spec.managementPolicies") : NULL;
    return !policies || rf_has_str(policies, action);
}

// As in Crossplane, an explicit Delete beats Orphan.
static bool orphans(const sim_request *request) {
    return request && (rf_at(request->manifest, "spec.managementPolicies")
                           ? !permits(request, "Delete")
                           : says(request, "spec.deletionPolicy", "Orphan"));
}

static void check_answer(sim_request *request, const rf_event *event, bool accepted) {
    if (request->answered && accepted)
        sim_fail("G3: a request was admitted twice");
    request->answered = true;
    if (request->must_fail && accepted && event->type != RF_REJECTED)
        sim_fail("G9: a request that had to be refused has changed %s",
                 request->slot ? request->slot->name : "the log");
    // An approval may come too early or too late.
    if (!request->must_fail && event->type == RF_REJECTED && request->op != RF_OP_APPROVE)
        sim_fail("G3: a valid request was refused: %s", event->rejected.reason);
}

// A composite may pass an approval on to a child only if a person gave it after the child's change
// was requested.
static void check_passed_on(const sim_request *approval) {
    const sim_slot *slot = approval->slot;
    const sim_request *change = slot->requests;
    while (change && !change->changes)
        change = change->older;
    for (const sim_request *each = slot->claim->requests; each; each = each->older)
        if (each->op == RF_OP_APPROVE &&
            (slot->role == COMPOSITE || !change || each->source > change->source))
            return;
    sim_fail("G9: %s is approved, though no person has seen what it waits for", slot->name);
}

static rf_op op_of(rf_event_type type) {
    return type == RF_APPLIED ? RF_OP_APPLY : type == RF_APPROVED ? RF_OP_APPROVE : RF_OP_DELETE;
}

void sim_record_request(sim_slot *slot, sim_place place, const rf_event *event, bool accepted) {
    sim_request *request = sim_log_entry(sim.partitions, event->source)->request;
    if (request)
        check_answer(request, event, accepted);
    if (accepted && sim.has.teams)
        sim_check_attribution(slot, request, event);
    if (!slot || !accepted || event->type == RF_REJECTED)
        return;
    if (!request) // the request came from a composite
        request = rf_memdup(sim.arena,
                            &(sim_request){.slot = slot, .op = op_of(event->type), .sent = sim.now},
                            sizeof *request);
    const sim_request *last = last_order(slot->requests);
    request->source = event->source;
    request->time = sim.now;
    request->place = place;
    request->manifest =
        event->type == RF_APPLIED ? rf_json_read(sim.arena, event->applied.manifest) : NULL;
    request->changes =
        request->op != RF_OP_APPROVE &&
        (!last || last->op != request->op || !rf_equal(last->manifest, request->manifest));
    if (!request->by_person && request->op == RF_OP_APPROVE)
        check_passed_on(request);
    request->older = slot->requests;
    slot->requests = request;
    slot->may_orphan |= orphans(request);
}

bool sim_knows(const sim_horizon *horizon, sim_place place) {
    return !horizon || place.offset < horizon->next[place.partition];
}

// Whether a person asked for this deletion. A composite's deletion of a child counts if a person
// deleted the claim, and is otherwise a side effect.
static bool is_asked(const sim_request *deletion) {
    const sim_slot *slot = deletion->slot, *above = slot->composite ? slot->composite : slot->claim;
    if (deletion->by_person || !above) // a Usage may delete itself
        return !deletion->prunes && !sim_needs_review(deletion);
    const sim_request *cause = last_order(above->requests);
    while (cause && cause->source > deletion->source)
        cause = last_order(cause->older);
    for (; cause && cause->op == RF_OP_DELETE; cause = last_order(cause->older))
        if (is_asked(cause))
            return true;
    return false;
}

static void add_policies(sim_standing *standing, const sim_request *applied) {
    standing->protected |= says(applied, ANNOTATION("refold.io/protect"), "true");
    standing->paused |= says(applied, ANNOTATION("crossplane.io/paused"), "true");
    standing->allows_replace |= says(applied, ANNOTATION("refold.io/replace"), "allow");
    standing->allows_delete |= says(applied, ANNOTATION("refold.io/delete"), "allow");
    standing->orphans |= orphans(applied);
}

sim_standing sim_standing_of(const sim_slot *slot, const sim_horizon *horizon) {
    sim_standing standing = {0};
    const sim_request *newest = slot->requests;
    while (newest && !sim_knows(horizon, newest->place))
        newest = newest->older;
    for (const sim_request *each = newest; each && !each->changes && !standing.approval;
         each = each->older)
        standing.approval = each->op == RF_OP_APPROVE ? each : NULL;
    const sim_request *order = last_order(newest);
    for (; order && order->op == RF_OP_DELETE; order = last_order(order->older)) {
        standing.deletion = order;
        standing.deletion_is_asked |= is_asked(order);
    }
    standing.applied = order;
    standing.may_create = permits(order, "Create");
    standing.may_update = permits(order, "Update");
    add_policies(&standing, order);
    if (slot->claim)
        add_policies(&standing, sim_standing_of(slot->claim, horizon).applied);
    if (sim_needs_review(last_order(newest)) && !standing.deletion_is_asked)
        standing.allows_replace = standing.allows_delete = false;
    return standing;
}

bool sim_was_approved_since(const sim_slot *slot, int64_t time) {
    for (const sim_request *each = slot->requests; each; each = each->older) {
        if ((each->op == RF_OP_APPROVE && each->time >= time) ||
            says(each, ANNOTATION("refold.io/replace"), "allow"))
            return true;
        if (each->op == RF_OP_APPLY && each->time < time)
            break;
    }
    return slot->claim && sim_was_approved_since(slot->claim, time);
}

bool sim_was_written(const sim_slot *slot, const char *field, const rf_value *value) {
    const sim_slot *written = slot->claim ? slot->claim : slot;
    for (const sim_request *each = written->requests; each; each = each->older) {
        const rf_value *spec = rf_get(each->manifest, "spec");
        if (!sim_needs_review(each) &&
            rf_equal(rf_get(slot->claim ? spec : rf_get(spec, "forProvider"), field), value))
            return true;
    }
    return false;
}

bool sim_was_withdrawn(const sim_slot *claim, const char *field, const rf_value *value) {
    bool lacked_later = false;
    for (const sim_request *each = claim->requests; each; each = each->older) {
        const rf_value *had = rf_get(rf_get(each->manifest, "spec"), field);
        if (lacked_later && had && rf_equal(had, value))
            return true;
        lacked_later |= each->op == RF_OP_APPLY && !had && !sim_needs_review(each);
    }
    return false;
}
