// Checks that an edit of the Composition doesn't reach a claim that has asked not to follow it.
// Each child shows in its annotations which edit it comes from.
#include "test/sim/sim.h"

// The request that first gave the Composition the edit that the child comes from.
static const sim_request *origin_of(const rf_value *child) {
    const sim_request *origin = NULL;
    for (const sim_request *each = sim.composition.requests; each; each = each->older)
        if (rf_equal(rf_at(each->manifest, SIM_EDITION), rf_at(child, SIM_EDITION)))
            origin = each;
    return origin;
}

// Whether the claim has had the setting ever since `origin` was sent, and was never applied anew
// after a deletion.
static bool has_had(const sim_slot *claim, const char *setting, const sim_request *origin) {
    bool applied = false, covered = false;
    for (const sim_request *each = claim->requests; each; each = each->older) {
        if (each->op == RF_OP_DELETE && applied)
            return false;
        if (each->op != RF_OP_APPLY)
            continue;
        if (!covered && !rf_at(each->manifest, setting))
            return false;
        applied = true;
        covered |= each->batch <= origin->batch;
    }
    return covered;
}

static bool had_child_before(const sim_slot *claim, const sim_request *origin) {
    SIM_EACH_SLOT(slot)
    for (const sim_request *each = slot->requests; each; each = each->older)
        if (slot->claim == claim && each->source < origin->source)
            return true;
    return false;
}

void sim_check_revision(const sim_slot *child) {
    const rf_value *manifest = child->requests->manifest;
    const sim_request *origin = origin_of(manifest);
    if (!origin) // the Composition's event has yet to land
        return;
    if (has_had(child->claim, SIM_MANUAL, origin) && had_child_before(child->claim, origin))
        sim_fail("G9: %s is Manual, and %s gets a later revision", child->claim->name, child->name);
    if (has_had(child->claim, SIM_SELECTED, origin) &&
        !rf_eq(rf_str(rf_at(manifest, SIM_CHANNEL)), "stable"))
        sim_fail("G9: %s gets a revision that %s doesn't select", child->name, child->claim->name);
}
