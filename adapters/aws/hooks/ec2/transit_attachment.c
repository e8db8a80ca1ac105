// Whether a VPC's attachment uses its transit gateway's default route tables. EC2 has no such
// switches, only the attachment's links to each table.
#include "adapters/aws/hooks/hooks.h"

// The writes' result has the time of the create, and the name of each update that was made since.
#define MADE_AT "madeAt"

typedef struct {
    const char *update, *field;
    const char *option, *table; // their paths in the gateway
    const char *list, *items;   // the call that lists a table's links, and where they are
    const char *link, *unlink;
    const char *linked, *linking, *unlinking; // states
} link_type;

static const link_type link_types[] = {
    {"association", "transitGatewayDefaultRouteTableAssociation",
     "Options.DefaultRouteTableAssociation", "Options.AssociationDefaultRouteTableId",
     "GetTransitGatewayRouteTableAssociations", "Associations", "AssociateTransitGatewayRouteTable",
     "DisassociateTransitGatewayRouteTable", "associated", "associating", "disassociating"},
    {"propagation", "transitGatewayDefaultRouteTablePropagation",
     "Options.DefaultRouteTablePropagation", "Options.PropagationDefaultRouteTableId",
     "GetTransitGatewayRouteTablePropagations", "TransitGatewayRouteTablePropagations",
     "EnableTransitGatewayRouteTablePropagation", "DisableTransitGatewayRouteTablePropagation",
     "enabled", "enabling", "disabling"},
};

static bool wait_for(rf_operation *op, const char *what) {
    return rf_op_refuse(op, RF_FAULT_NOT_YET, "reads don't show %s yet", what);
}

// A gateway that reads miss is either very new, or another account's and no longer shared.
static bool is_of_another_account(rf_operation *op) {
    const rf_reply *reply = rf_op_try(op, "DescribeTransitGatewayAttachments",
                                      rf_op_params(op, "{'TransitGatewayAttachmentIds': ['$id']}"));
    if (!reply || (reply->fault && !rf_op_missed(op, reply)))
        return false;
    const rf_value *owner =
        rf_at(reply->value, "TransitGatewayAttachments[0].TransitGatewayOwnerId");
    return (owner && !rf_equal(owner, rf_op_var(op, "item.VpcOwnerId"))) ||
           wait_for(op, "the transit gateway");
}

// Leaves *gateway NULL if another account owns it, since only the owner can see its tables.
static bool read_own_gateway(rf_operation *op, const rf_value **gateway) {
    *gateway = NULL;
    const rf_reply *reply =
        rf_op_try(op, "DescribeTransitGateways",
                  rf_op_params(op, "{'TransitGatewayIds': ['$item.TransitGatewayId']}"));
    if (!reply || (reply->fault && !rf_op_missed(op, reply)))
        return false;
    const rf_value *found = rf_at(reply->value, "TransitGateways[0]");
    if (!found)
        return is_of_another_account(op);
    if (rf_eq(rf_get_str(found, "OwnerId"), rf_op_text(op, "item.VpcOwnerId")))
        *gateway = found;
    return true;
}

static bool create_attachment(rf_operation *op) {
    if (!rf_op_create(op))
        return false;
    const rf_value *now = rf_number(op->arena, (double)rf_job_now(op->job));
    op->result->result = rf_json(op->arena, rf_with(op->arena, NULL, MADE_AT, now));
    return true;
}

// EC2 links a new attachment to the default tables by itself, and reads may not show that yet. If
// they were believed, an attachment that should be kept apart would be ready while it is linked.
static bool has_unseen_link(rf_operation *op, const link_type *type, const rf_value *gateway) {
    const rf_value *result = op->task->result;
    return rf_eq(rf_str(rf_at(gateway, type->option)), "enable") && !rf_get(result, type->update) &&
           rf_job_now(op->job) - (int64_t)rf_num(rf_get(result, MADE_AT)) < op->kind->visibility;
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
        return rf_op_missed(op, reply) && wait_for(op, "the gateway's default table");
    *state = rf_get_str(rf_first_with(rf_get(reply->value, type->items),
                                      "TransitGatewayAttachmentId", rf_op_var(op, "id")),
                        "State");
    if (!*state && has_unseen_link(op, type, gateway))
        *state = type->linked;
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
    rf_set(op->arena, fields, "propagationDefaultRouteTableId",
           rf_at(gateway, link_types[1].table));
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
    const rf_value *params = rf_op_params(
        op, "{'TransitGatewayRouteTableId': '$table', 'TransitGatewayAttachmentId': '$id'}");
    if (!rf_op_step_on_part(op, wanted ? type->link : type->unlink, params, true))
        return false;
    op->result->result =
        rf_json(op->arena, rf_with(op->arena, op->task->result, type->update, rf_bool(true)));
    return true;
}

const rf_hooks rf_transit_attachment_hooks = {
    .name = "ec2.TransitGatewayVPCAttachment",
    .calls = "AssociateTransitGatewayRouteTable DescribeTransitGatewayAttachments "
             "DescribeTransitGateways "
             "DisableTransitGatewayRouteTablePropagation DisassociateTransitGatewayRouteTable "
             "EnableTransitGatewayRouteTablePropagation GetTransitGatewayRouteTableAssociations "
             "GetTransitGatewayRouteTablePropagations",
    .describe = describe_links,
    .create = create_attachment,
    .update = update_link};
