// A NAT gateway is an entry in its router's `nats`, which can only be written whole. A router has
// no fingerprint, so a write from a stale read would undo another gateway's change. Hence writers
// take turns, and read the router only when no operation on it is running.
#include "adapters/cloud/forms/patch.h"
#include "adapters/cloud/table/operation.h"

static const rf_value *own_entry(rf_operation *op, const rf_value *router) {
    return rf_first_with(rf_get(router, "nats"), "name", rf_op_var(op, RF_NAME_INPUT));
}

static const rf_value *choose(rf_operation *op, const rf_value *routers) {
    return own_entry(op, rf_item(routers, 0));
}

static const rf_value *idle_router(rf_operation *op) {
    const char *path =
        rf_str(rf_op_pick(op, NULL, "/projects/${project}/regions/${region}/routers/${router}"));
    if (path && !rf_job_lock(op->job, path)) {
        op->waiting = true;
        return NULL;
    }
    const rf_value *running = rf_op_read(
        op, "compute.regionOperations.list",
        rf_op_params(op,
                     "{'project': '$project', 'region': '$region', 'filter': 'status != DONE'}"));
    RF_EACH(each, rf_get(running, "items")) {
        if (path && rf_ends(rf_get_str(each->value, "targetLink"), path) &&
            !rf_eq(rf_get_str(each->value, "status"), "DONE")) {
            rf_op_refuse(op, RF_FAULT_NOT_YET, "another change of the router is under way");
            return NULL;
        }
    }
    return running ? rf_op_read(op, "compute.routers.get", rf_op_target(op)) : NULL;
}

// A NULL entry removes the gateway.
static bool write_entry(rf_operation *op, const rf_value *router, const rf_value *entry) {
    const rf_value *old = own_entry(op, router);
    rf_value *nats = rf_list(op->arena), *params = rf_op_target(op);
    RF_EACH(each, rf_get(router, "nats"))
        rf_push(op->arena, nats, each->value == old ? entry : each->value);
    rf_push(op->arena, nats, old ? NULL : entry);
    rf_set(op->arena, params, "requestId", rf_op_var(op, "requestId"));
    rf_set_at(op->arena, params, "body.nats", nats);
    return rf_op_step_on_part(op, "compute.routers.patch", params, true);
}

static bool create(rf_operation *op) {
    const rf_value *router = idle_router(op);
    if (!router) {
        if (op->result->fault == RF_FAULT_ABSENT)
            op->result->fault = RF_FAULT_NOT_YET;
        return false;
    }
    if (own_entry(op, router))
        return rf_op_refuse(op, RF_FAULT_CONFLICT,
                            "the RouterNAT exists already; adopt it, or choose another name");
    rf_value *entry = rf_op_params(op, "{'name': '$_name'}");
    entry = rf_op_send_fields(op, entry, op->variables, RF_IN_CREATE, NULL);
    if (!entry || !write_entry(op, router, entry))
        return false;
    rf_op_identify(op, entry, NULL, &op->result->found);
    return true;
}

static const rf_value *router_with_entry(rf_operation *op) {
    const rf_value *router = idle_router(op);
    if (!router || own_entry(op, router))
        return router;
    rf_op_refuse(op, RF_FAULT_ABSENT, "the router has no such NAT gateway");
    return NULL;
}

static bool update(rf_operation *op, const rf_value *item) {
    (void)item; // it was read before this task's turn
    const rf_value *router = router_with_entry(op);
    if (!router)
        return false;
    rf_value *entry = rf_edit(op->arena, own_entry(op, router));
    RF_EACH(change, rf_op_send_fields(op, rf_object(op->arena), rf_patch_values(op), RF_IN_UPDATE,
                                      op->task->call)) {
        bool unsets = rf_is_zero(change->value) && !rf_is(change->value, RF_BOOL);
        rf_set(op->arena, entry, change->key, unsets ? NULL : change->value);
    }
    return write_entry(op, router, entry);
}

static bool remove_entry(rf_operation *op, const rf_value *item) {
    (void)item;
    const rf_value *router = router_with_entry(op);
    return router && write_entry(op, router, NULL);
}

const rf_hooks rf_gcp_router_nat_hooks = {
    .name = "router_nat",
    .calls = "compute.regionOperations.list compute.routers.get compute.routers.patch",
    .skips_read = true,
    .choose = choose,
    .create = create,
    .update = update,
    .remove = remove_entry};
