// Whether a VPC's attachment uses its transit gateway's default route tables. EC2 has no such
// switches, only the attachment's links to each table.
#include "adapters/aws/hooks/hooks.h"

typedef struct {
    const char *update, *field;
    const char *table;        // its path in the gateway
    const char *list, *items; // the call that lists a table's links, and where they are
    const char *link, *unlink;
    const char *linked, *linking, *unlinking; // states
} link_type;

static const link_type link_types[] = {
    {"association", "transitGatewayDefaultRouteTableAssociation",
     "Options.AssociationDefaultRouteTableId", "GetTransitGatewayRouteTableAssociations",
     "Associations", "AssociateTransitGatewayRouteTable", "DisassociateTransitGatewayRouteTable",
     "associated", "associating", "disassociating"},
    {"propagation", "transitGatewayDefaultRouteTablePropagation",
     "Options.PropagationDefaultRouteTableId", "GetTransitGatewayRouteTablePropagations",
     "TransitGatewayRouteTablePropagations", "EnableTransitGatewayRouteTablePropagation",
     "DisableTransitGatewayRouteTablePropagation", "enabled", "enabling", "disabling"},
};

// Leaves *gateway NULL if another account owns it, since only the owner can see its tables.
static bool read_own_gateway(rf_operation *op, const rf_value **gateway) {
    *gateway = NULL;
    const rf_reply *reply =
        rf_op_try(op, "DescribeTransitGateways",
                  rf_op_params(op, "{'TransitGatewayIds': ['$item.TransitGatewayId']}"));
    if (!reply || reply->fault)
        return rf_op_missed(op, reply); // a gateway that is no longer shared isn't found
    const rf_value *found = rf_at(reply->value, "TransitGateways[0]");
    if (rf_eq(rf_get_str(found, "OwnerId"), rf_op_text(op, "item.VpcOwnerId")))
        *gateway = found;
    return true;
}

// Sets the variable `table`. Leaves *state NULL if there is no default table, or no link to it.
static bool read_link(rf_operation *op, const link_type *type, const rf_value *gateway,
                      const char **state) {
    *state = NULL;
    rf_set(op->arena, op->variables, "table", rf_at(gateway, type->table));
    if (!rf_op_var(op, "table"))
        return true;
    const rf_reply *reply = rf_op_try(
        op, type->list,
        rf_op_params(op, "{'TransitGatewayRouteTableId': '$table', 'Filters':"
                         "[{'Name': 'transit-gateway-attachment-id', 'Values': ['$id']}]}"));
    if (!reply || reply->fault)
        return rf_op_missed(op, reply);
    *state = rf_get_str(rf_first_with(rf_get(reply->value, type->items),
                                      "TransitGatewayAttachmentId", rf_op_var(op, "id")),
                        "State");
    return true;
}

static bool is_on(const link_type *type, const char *state) {
    return rf_eq(state, type->linked) || rf_eq(state, type->linking);
}

static bool is_changing(const link_type *type, const char *state) {
    return rf_eq(state, type->linking) || rf_eq(state, type->unlinking);
}

static bool describe_links(rf_operation *op, const rf_value *attachment, rf_value *fields) {
    (void)attachment;
    const rf_value *gateway;
    if (!read_own_gateway(op, &gateway))
        return false;
    bool answered = true;
    for (const link_type *type = link_types; type < link_types + RF_COUNT(link_types); type++) {
        const char *state;
        answered &= read_link(op, type, gateway, &state);
        rf_set(op->arena, fields, type->field,
               gateway ? rf_bool(is_on(type, state)) : rf_get(op->task->inputs, type->field));
        if (is_changing(type, state))
            op->presence = RF_PENDING;
    }
    return answered;
}

static bool update_link(rf_operation *op, const rf_value *attachment) {
    (void)attachment;
    const link_type *type = &link_types[rf_eq(op->task->call, link_types[1].update)];
    const rf_value *gateway;
    const char *state;
    if (!read_own_gateway(op, &gateway) || !read_link(op, type, gateway, &state))
        return false;
    bool wanted = rf_true(rf_get(op->task->inputs, type->field));
    if (!gateway || wanted == is_on(type, state))
        return true;
    if (!rf_op_var(op, "table"))
        return rf_op_refuse(op, RF_FAULT_INVALID,
                            "the transit gateway has no default table for %s: remove %s",
                            type->update, type->field);
    return rf_op_step_on_part(
        op, wanted ? type->link : type->unlink,
        rf_op_params(
            op, "{'TransitGatewayRouteTableId': '$table', 'TransitGatewayAttachmentId': '$id'}"),
        true);
}

const rf_hooks rf_transit_attachment_hooks = {
    .name = "ec2.TransitGatewayVPCAttachment",
    .calls = "AssociateTransitGatewayRouteTable DescribeTransitGateways "
             "DisableTransitGatewayRouteTablePropagation DisassociateTransitGatewayRouteTable "
             "EnableTransitGatewayRouteTablePropagation GetTransitGatewayRouteTableAssociations "
             "GetTransitGatewayRouteTablePropagations",
    .describe = describe_links,
    .update = update_link};
