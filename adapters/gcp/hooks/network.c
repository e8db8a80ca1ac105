// A VPC network's deleteDefaultRoutesOnCreate.
#include "adapters/cloud/table/operation.h"

// Google names the routes that it makes, so a route that a person added stays.
static bool is_default_route(const rf_value *route, const rf_value *network) {
    const char *range = rf_get_str(route, "destRange");
    return rf_equal(rf_get(route, "network"), rf_get(network, "selfLink")) &&
           rf_starts(rf_get_str(route, "name"), "default-route-") &&
           (rf_eq(range, "0.0.0.0/0") || rf_eq(range, "::/0"));
}

static bool delete_default_routes(rf_operation *op, const rf_value *item) {
    if (!rf_true(rf_op_var(op, "deleteDefaultRoutesOnCreate")))
        return true;
    const rf_value *routes =
        rf_op_read(op, "compute.routes.list", rf_op_params(op, "{'project': '$project'}"));
    RF_EACH(route, rf_get(routes, "items")) {
        if (!is_default_route(route->value, item))
            continue;
        rf_set(op->arena, op->variables, "route", rf_get(route->value, "name"));
        const rf_value *params = rf_op_params(op, "{'project': '$project', 'route': '$route'}");
        return rf_op_step_on_part(op, "compute.routes.delete", params, false);
    }
    return routes != NULL;
}

const rf_hooks rf_gcp_network_hooks = {.name = "network",
                                       .calls = "compute.routes.delete compute.routes.list",
                                       .update = delete_default_routes};
