// Route tables, their routes and their associations.
#include "adapters/aws/hooks/hooks.h"

static const rf_value *point_at(rf_operation *op, const rf_value *association, const char *table) {
    rf_value *params = rf_object(op->arena);
    rf_set(op->arena, params, "AssociationId", rf_get(association, "RouteTableAssociationId"));
    rf_set_str(op->arena, params, "RouteTableId", table);
    const rf_value *output = rf_op_write(op, "ReplaceRouteTableAssociation", params);
    // An association that isn't found may only have a new id.
    if (op->result->fault == RF_FAULT_ABSENT)
        op->result->fault = RF_FAULT_NOT_YET;
    return output;
}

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
                                            .create = create_main,
                                            .remove = remove_main};
