// Route tables, their routes and their associations.
#include "adapters/aws/hooks/hooks.h"

typedef struct {
    const char *field, *member;
} pairing;

// A table's status lists the routes that someone made, under upstream's names.
static bool describe_table(rf_operation *op, const rf_value *table, rf_value *fields) {
    static const pairing members[] = {
        {"carrierGatewayId", "CarrierGatewayId"},
        {"cidrBlock", "DestinationCidrBlock"},
        {"coreNetworkArn", "CoreNetworkArn"},
        {"destinationPrefixListId", "DestinationPrefixListId"},
        {"egressOnlyGatewayId", "EgressOnlyInternetGatewayId"},
        {"ipv6CidrBlock", "DestinationIpv6CidrBlock"},
        {"localGatewayId", "LocalGatewayId"},
        {"natGatewayId", "NatGatewayId"},
        {"networkInterfaceId", "NetworkInterfaceId"},
        {"odbNetworkArn", "OdbNetworkArn"},
        {"transitGatewayId", "TransitGatewayId"},
        {"vpcPeeringConnectionId", "VpcPeeringConnectionId"},
    };
    rf_value *routes = rf_list(op->arena);
    RF_EACH(each, rf_get(table, "Routes")) {
        if (!rf_eq(rf_get_str(each->value, "Origin"), "CreateRoute"))
            continue;
        rf_value *route = rf_object(op->arena);
        for (size_t i = 0; i < RF_COUNT(members); i++)
            rf_set(op->arena, route, members[i].field, rf_get(each->value, members[i].member));
        const char *gateway = rf_get_str(each->value, "GatewayId");
        rf_set_str(op->arena, route, rf_starts(gateway, "vpce-") ? "vpcEndpointId" : "gatewayId",
                   gateway);
        rf_push(op->arena, routes, route);
    }
    rf_set(op->arena, fields, "route", routes);
    return true;
}

const rf_hooks rf_route_table_hooks = {.name = "ec2.RouteTable", .describe = describe_table};

static const pairing destinations[] = {
    {"destinationCidrBlock", "DestinationCidrBlock"},
    {"destinationIpv6CidrBlock", "DestinationIpv6CidrBlock"},
    {"destinationPrefixListId", "DestinationPrefixListId"},
};

static bool prepare_route(rf_operation *op) {
    for (size_t i = 0; i < RF_COUNT(destinations); i++) {
        const rf_value *destination = rf_op_var(op, destinations[i].field);
        if (destination) {
            rf_set(op->arena, op->variables, "destination", destination);
            return true;
        }
    }
    return rf_op_refuse(op, RF_FAULT_INVALID,
                        "the route has no destination: give destinationCidrBlock, "
                        "destinationIpv6CidrBlock or destinationPrefixListId");
}

static bool describe_route(rf_operation *op, const rf_value *route, rf_value *fields) {
    const char *gateway = rf_get_str(route, "GatewayId");
    if (rf_starts(gateway, "vpce-") && !rf_eq(gateway, rf_op_text(op, "gatewayId"))) {
        rf_set_str(op->arena, fields, "vpcEndpointId", gateway);
        rf_set(op->arena, fields, "gatewayId", NULL);
    }
    rf_hide_implied(op, fields, "instanceId", "networkInterfaceId");
    return true;
}

// Names the destination, and leaves out the targets that were reset.
static bool amend_route(rf_operation *op, rf_value *params) {
    for (size_t i = 0; i < RF_COUNT(destinations); i++)
        rf_set(op->arena, params, destinations[i].member, rf_op_var(op, destinations[i].field));
    RF_EACH(member, rf_edit(op->arena, params))
        if (rf_is_zero(member->value))
            rf_set(op->arena, params, member->key, NULL);
    if (op->task->type == RF_TASK_UPDATE && rf_eq(rf_get_str(params, "GatewayId"), "local")) {
        rf_set(op->arena, params, "GatewayId", NULL);
        rf_set(op->arena, params, "LocalTarget", rf_bool(true));
    }
    return true;
}

static bool remove_route(rf_operation *op, const rf_value *route) {
    if (rf_eq(rf_get_str(route, "Origin"), "CreateRouteTable"))
        return rf_op_refuse(op, RF_FAULT_INVALID,
                            "a table's local route can't be deleted: use deletionPolicy: Orphan");
    rf_value *params = rf_op_target(op);
    for (size_t i = 0; params && i < RF_COUNT(destinations); i++)
        rf_set(op->arena, params, destinations[i].member, rf_get(route, destinations[i].member));
    return rf_op_step(op, "DeleteRoute", params, true);
}

const rf_hooks rf_route_hooks = {.name = "ec2.Route",
                                 .variables = "destination",
                                 .prepare = prepare_route,
                                 .describe = describe_route,
                                 .amend = amend_route,
                                 .remove = remove_route};

static bool prepare_association(rf_operation *op) {
    const char *gateway = rf_op_text(op, "gatewayId");
    const char *holder = gateway ? gateway : rf_op_text(op, "subnetId");
    rf_set_str(op->arena, op->variables, "holder", holder);
    rf_set_str(op->arena, op->variables, "filter",
               gateway ? "association.gateway-id" : "association.subnet-id");
    return holder || rf_op_refuse(op, RF_FAULT_INVALID,
                                  "there is nothing to associate: give subnetId or gatewayId");
}

// The recorded id is the first one, and the status shows today's.
static bool describe_association(rf_operation *op, const rf_value *association, rf_value *fields) {
    rf_set(op->arena, fields, "id", rf_get(association, "RouteTableAssociationId"));
    return true;
}

// An association that isn't found may only have a new id.
static bool unless_renamed(rf_operation *op, bool done) {
    if (op->result->fault == RF_FAULT_ABSENT)
        op->result->fault = RF_FAULT_NOT_YET;
    return done;
}

static const rf_value *point_at(rf_operation *op, const rf_value *association, const char *table) {
    rf_value *params = rf_object(op->arena);
    rf_set(op->arena, params, "AssociationId", rf_get(association, "RouteTableAssociationId"));
    rf_set_str(op->arena, params, "RouteTableId", table);
    const rf_value *output = rf_op_write(op, "ReplaceRouteTableAssociation", params);
    return unless_renamed(op, output != NULL) ? output : NULL;
}

static bool update_association(rf_operation *op, const rf_value *association) {
    return point_at(op, association, rf_op_text(op, "routeTableId")) != NULL;
}

static bool remove_association(rf_operation *op, const rf_value *association) {
    (void)association;
    return unless_renamed(op, rf_op_delete(op));
}

const rf_hooks rf_association_hooks = {.name = "ec2.RouteTableAssociation",
                                       .variables = "filter holder",
                                       .prepare = prepare_association,
                                       .describe = describe_association,
                                       .update = update_association,
                                       .remove = remove_association};

static const rf_value *main_association(rf_operation *op, const rf_value *tables) {
    RF_EACH(table, tables)
        RF_EACH(each, rf_op_pick(op, table->value, "Associations"))
            if (rf_true(rf_get(each->value, "Main")) &&
                !rf_starts(rf_str(rf_at(each->value, "AssociationState.State")), "disassociat"))
                return each->value;
    return NULL;
}

// Whether a table is as a new VPC's own is: no tags, no routes but the local ones, and no subnets.
static bool is_untouched(const rf_value *table) {
    RF_EACH(route, rf_get(table, "Routes"))
        if (!rf_eq(rf_get_str(route->value, "GatewayId"), "local"))
            return false;
    RF_EACH(association, rf_get(table, "Associations"))
        if (!rf_true(rf_get(association->value, "Main")))
            return false;
    return !rf_count(rf_get(table, "Tags"));
}

// The recorded table. After an adoption or a lost reply there is none, and it is the only untouched
// one, or NULL.
static const char *original_table(rf_operation *op, const rf_value *tables) {
    const char *untouched = NULL;
    size_t count = 0;
    RF_EACH(table, tables) {
        const char *id = rf_get_str(table->value, "RouteTableId");
        if (id && rf_eq(id, rf_op_text(op, "originalRouteTableId")))
            return id;
        if (is_untouched(table->value) && !rf_eq(id, rf_op_text(op, "routeTableId"))) {
            untouched = id;
            count++;
        }
    }
    return count == 1 ? untouched : NULL;
}

// A VPC always has a main association. It counts as absent until it is first pointed at the wanted
// table, and again once the original is back.
static const rf_value *choose_main(rf_operation *op, const rf_value *tables) {
    const rf_value *association = main_association(op, tables);
    const char *table = rf_get_str(association, "RouteTableId");
    const char *original = original_table(op, tables);
    if (!rf_eq(table, rf_op_text(op, "routeTableId")) &&
        (rf_blank(op->task->identity.id) || rf_eq(table, original)))
        return NULL;
    rf_set_str(op->arena, op->variables, "originalRouteTableId", original);
    return association;
}

static bool create_main(rf_operation *op) {
    if (!rf_op_vacant(op))
        return false;
    const rf_value *listing =
        rf_op_read(op, "DescribeRouteTables", rf_op_with(op, &op->table->read.request));
    if (!listing)
        return false;
    const rf_value *association = main_association(op, rf_get(listing, "RouteTables"));
    if (!association)
        return rf_op_refuse(op, RF_FAULT_NOT_YET,
                            "the VPC's main route table was not found: check vpcId");
    const rf_value *output = point_at(op, association, rf_op_text(op, "routeTableId"));
    if (!output)
        return false;
    rf_set(op->arena, op->variables, "originalRouteTableId", rf_get(association, "RouteTableId"));
    rf_op_identify(op, output, "NewAssociationId", &op->result->found);
    return true;
}

static bool remove_main(rf_operation *op, const rf_value *association) {
    const char *original = rf_op_text(op, "originalRouteTableId");
    if (!original || rf_eq(original, rf_get_str(association, "RouteTableId")))
        return rf_op_refuse(op, RF_FAULT_INVALID,
                            "the VPC must keep a main route table, and no earlier one is "
                            "known: use deletionPolicy: Orphan");
    return point_at(op, association, original) != NULL;
}

const rf_hooks rf_main_association_hooks = {.name = "ec2.MainRouteTableAssociation",
                                            .variables = "originalRouteTableId",
                                            .choose = choose_main,
                                            .describe = describe_association,
                                            .create = create_main,
                                            .update = update_association,
                                            .remove = remove_main};
