// One Usage among the plain resources, and its checks. Its `parent` is the used resource, and its
// `peer` is the user, if it has one.
#include "test/sim/sim.h"

static const rf_resource *existing(const sim_slot *slot) {
    const rf_resource *resource = slot->key ? rf_resource_find(sim.state, slot->key) : NULL;
    return rf_exists(resource) ? resource : NULL;
}

// Whether the user's last order before `source` was to delete it.
static bool was_user_deleted(int64_t source) {
    const sim_request *each = sim.usage.spec.peer ? sim.usage.spec.peer->requests : NULL;
    while (each && (each->source > source || each->op == RF_OP_APPROVE))
        each = each->older;
    return each && each->op == RF_OP_DELETE;
}

void sim_watch_usage(const rf_event *event) {
    const sim_request *request = sim.usage.requests;
    if (event->type == RF_APPLIED && !sim.usage_began)
        sim.usage_began = request;
    if (event->type == RF_DELETED)
        sim.usage_began = NULL;
    if (event->type == RF_DELETE_REQUESTED && !request->by_person &&
        !was_user_deleted(request->source))
        sim_fail("G9: the Usage deletes itself, though its user stays");
}

bool sim_is_kept(const sim_slot *slot, const sim_request *order) {
    return slot == sim.usage.spec.parent && sim.usage_began &&
           sim.usage_began->batch <= order->batch;
}

bool sim_remove_usage(void) {
    const rf_resource *usage = existing(&sim.usage);
    if (!usage)
        return false;
    if (rf_is_ready(usage) && sim.usage.spec.peer && !existing(sim.usage.spec.peer))
        sim_fail("G5: the Usage outlasts its user");
    sim_ask(RF_OP_DELETE, &sim.usage);
    return true;
}
