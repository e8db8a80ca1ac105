// Teams: who sends each request, what they try though they may not, and whose objects are whose.
// `platform` approves for `shop`, and `bank` for itself. Claims are shop's.
#include "test/sim/sim.h"

#define TEAM(name, spec)                                                                           \
    "{\"apiVersion\":\"refold.io/v1\",\"kind\":\"Team\",\"metadata\":{\"name\":\"" name "\"},"     \
    "\"spec\":" spec "}"

static const char shop[] = "shop", bank[] = "bank", platform[] = "platform";

void sim_apply_teams(void) {
    static const char *const teams[] = {
        TEAM("shop", "{\"namespaces\":[\"default\"],\"approvedBy\":[\"platform\"]}"),
        TEAM("bank", "{\"namespaces\":[\"bank\"]}"), TEAM("platform", "{\"namespaces\":[]}")};
    for (size_t i = 0; i < RF_COUNT(teams); i++)
        sim_log_request(&(rf_request){.manifest = teams[i]}, NULL);
}

bool sim_has_topic(const char *team) {
    return team == shop || team == bank || team == platform;
}

const char *sim_any_team(void) {
    return sim_chance(65) ? shop : bank;
}

const char *sim_team_of(const sim_slot *slot) {
    if (!sim.has.teams || !slot)
        return NULL;
    return slot->role == CLAIM || slot->claim ? shop : slot->team;
}

const char *sim_namespace_of(const sim_slot *slot) {
    return slot->role == CLAIM || slot->team == shop ? "default" : slot->team;
}

bool sim_needs_review(const sim_request *request) {
    return request && request->team == shop;
}

// Whether the manifest would approve something by itself.
static bool gives_consent(const sim_slot *slot) {
    const sim_spec *now = &slot->spec, *had = &slot->applied;
    bool exists = slot->present && !sim.is_calm; // else the old manifest may or may not be there
    return (now->allows_replace && !(exists && had->allows_replace)) ||
           (now->allows_delete && !(exists && had->allows_delete)) ||
           (had->protects && !now->protects);
}

void sim_choose_sender(sim_request *request) {
    const sim_slot *slot = request->slot;
    request->team = sim_team_of(slot);
    if (request->team != shop)
        return;
    if (request->op == RF_OP_APPROVE) {
        request->team = platform;
    } else if (slot->role == COMPOSED) { // it has no namespace
        request->team = NULL;
    } else if (request->op == RF_OP_APPLY && gives_consent(slot)) {
        request->is_forbidden = slot->present && !sim.is_calm && sim_chance(40);
        request->team = request->is_forbidden ? shop : NULL;
    }
}

void sim_trespass(sim_slot *slot) {
    static const rf_op ops[] = {RF_OP_APPLY, RF_OP_DELETE, RF_OP_APPROVE, RF_OP_APPROVE};
    const char *own = sim_team_of(slot), *const teams[] = {shop, bank, platform, "unknown"};
    sim_request request = {.slot = slot, .is_forbidden = true, .insists = true, .adopts = true};
    request.op = ops[sim_pick(RF_COUNT(ops))];
    request.team = teams[sim_pick(RF_COUNT(teams))];
    const char *allowed = request.op == RF_OP_APPROVE && own == shop ? platform : own;
    if (request.team == allowed) {
        request.op = sim.paused ? RF_OP_RESUME : RF_OP_PAUSE;
        request.slot = NULL;
    }
    if (request.op == RF_OP_APPLY && slot->role != COMPOSITION)
        sim_edit(slot);
    sim_send_as_given(&request, 1);
}

// The sender of all the orders that the claim has had, or else NULL.
static const char *only_sender(const sim_slot *claim) {
    for (const sim_request *each = claim->requests; each; each = each->older)
        if (each->op != RF_OP_APPROVE && each->team != shop)
            return NULL;
    return shop;
}

void sim_check_attribution(const sim_slot *slot, const sim_request *request,
                           const rf_event *event) {
    const char *team = request               ? request->team
                       : slot && slot->claim ? only_sender(slot->claim)
                                             : NULL;
    if ((request || team) && !rf_eq(team ? team : "", event->team ? event->team : ""))
        sim_fail("teams: a request for %s isn't recorded as %s's", slot ? slot->name : "the log",
                 team ? team : "an administrator");
}

static bool is_teams_doing(const sim_slot *slot) {
    const sim_request *applied = sim_standing_of(slot->claim ? slot->claim : slot, NULL).applied;
    for (const sim_request *each = applied; each; each = each->older)
        if (each->op == RF_OP_APPLY && !each->team)
            return false; // an administrator may take any object
    return true;
}

void sim_check_taking(const sim_slot *slot, const sim_object *object, const sim_entry *entry,
                      bool is_held) {
    if (!sim.has.teams || object->tainted || object->owner == slot || !is_teams_doing(slot))
        return;
    bool watches = entry->event.adopted.origin == RF_BY_WATCHING;
    // An observer's worker may not have heard yet of an object that is new.
    if (is_held && sim_team_of(object->owner) != sim_team_of(slot) &&
        (!watches || (object->used && sim_knows(&entry->horizon, object->ready_at))))
        sim_fail("teams: %s gets %s, which is another team's", slot->name, object->id);
    if (is_held || watches || sim_team_of(slot) != shop)
        return;
    for (const sim_slot *each = slot; each; each = each->claim)
        for (const sim_request *request = each->requests; request; request = request->older)
            if (request->op == RF_OP_APPROVE)
                return;
    sim_fail("teams: %s adopts %s, and nobody has approved that", slot->name, object->id);
}
