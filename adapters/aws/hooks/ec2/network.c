// VPCs and subnets: their IPv6 blocks, which are associations and not attributes.
#include "adapters/aws/hooks/hooks.h"

#include <stdlib.h>
#include <string.h>

static const char *state_of(const rf_value *association) {
    return rf_str(rf_at(association, "Ipv6CidrBlockState.State"));
}

// EC2 goes on listing blocks that have been given up.
static const rf_value *ipv6_block(const rf_value *item) {
    RF_EACH(block, rf_get(item, "Ipv6CidrBlockAssociationSet"))
        if (rf_starts(state_of(block->value), "associat"))
            return block->value;
    return NULL;
}

static const rf_value *describe_block(rf_operation *op, const rf_value *item, rf_value *fields,
                                      const char *association_field) {
    RF_EACH(block, rf_get(item, "Ipv6CidrBlockAssociationSet"))
        if (rf_ends(state_of(block->value), "associating"))
            op->presence = RF_PENDING;
    const rf_value *block = ipv6_block(item);
    rf_set(op->arena, fields, "ipv6CidrBlock", rf_get(block, "Ipv6CidrBlock"));
    rf_set(op->arena, fields, association_field, rf_get(block, "AssociationId"));
    return block;
}

static const rf_value *association_of(rf_operation *op, const rf_value *block) {
    return rf_with(op->arena, NULL, "AssociationId", rf_get(block, "AssociationId"));
}

static bool describe_vpc(rf_operation *op, const rf_value *item, rf_value *fields) {
    const rf_value *block = describe_block(op, item, fields, "ipv6AssociationId");
    bool generated = rf_eq(rf_get_str(block, "Ipv6Pool"), "Amazon");
    rf_set(op->arena, fields, "assignGeneratedIpv6CidrBlock", rf_bool(generated));
    rf_set(op->arena, fields, "ipv6CidrBlockNetworkBorderGroup",
           rf_get(block, "NetworkBorderGroup"));
    const char *cidr = rf_get_str(block, "Ipv6CidrBlock");
    const char *slash = cidr ? strchr(cidr, '/') : NULL;
    if (slash)
        rf_set(op->arena, fields, "ipv6NetmaskLength",
               rf_number(op->arena, strtod(slash + 1, NULL)));
    return true;
}

static bool vpc_block_fits(rf_operation *op, const rf_value *item) {
    rf_value *have = rf_object(op->arena);
    (void)describe_vpc(op, item, have);
    RF_EACH(field, have) {
        const rf_value *want = rf_get(op->task->inputs, field->key);
        if (want && !rf_op_same(op, field->key, want, field->value))
            return false;
    }
    // No read shows the pool.
    return rf_is_zero(rf_at(op->task->changes, "ipv6IpamPoolId.from"));
}

static bool update_vpc_ipv6(rf_operation *op, const rf_value *item) {
    const rf_value *inputs = op->task->inputs, *block = ipv6_block(item);
    bool wanted = rf_true(rf_get(inputs, "assignGeneratedIpv6CidrBlock")) ||
                  rf_op_var(op, "ipv6IpamPoolId") || rf_op_var(op, "ipv6CidrBlock");
    if (block && vpc_block_fits(op, item))
        return true;
    if (block)
        return rf_op_step(op, "DisassociateVpcCidrBlock", association_of(op, block), !wanted);
    if (!wanted)
        return true;
    rf_value *given = rf_object(op->arena);
    RF_EACH(input, inputs)
        if (!rf_is_zero(input->value))
            rf_set(op->arena, given, input->key, input->value);
    return rf_op_step(op, "AssociateVpcCidrBlock",
                      rf_op_send_fields(op, rf_op_target(op), given, RF_IN_UPDATE, "ipv6"), true);
}

const rf_hooks rf_vpc_hooks = {
    .name = "ec2.VPC", .describe = describe_vpc, .update = update_vpc_ipv6};

static bool describe_subnet(rf_operation *op, const rf_value *item, rf_value *fields) {
    describe_block(op, item, fields, "ipv6CidrBlockAssociationId");
    return true;
}

static bool update_subnet_ipv6(rf_operation *op, const rf_value *item) {
    const rf_value *want = rf_op_var(op, "ipv6CidrBlock"), *block = ipv6_block(item);
    if (rf_op_same(op, "ipv6CidrBlock", want, rf_get(block, "Ipv6CidrBlock")))
        return true;
    if (!block)
        return rf_op_step(
            op, "AssociateSubnetCidrBlock",
            rf_op_params(op, "{'SubnetId': '$id', 'Ipv6CidrBlock': '$ipv6CidrBlock'}"), true);
    // EC2 keeps a block for as long as the subnet hands out addresses from it.
    if (rf_true(rf_get(item, "AssignIpv6AddressOnCreation")))
        return rf_op_step(op, "ModifySubnetAttribute",
                          rf_op_params(op, "{'SubnetId': '$id',"
                                           "'AssignIpv6AddressOnCreation': {'Value': false}}"),
                          false);
    return rf_op_step(op, "DisassociateSubnetCidrBlock", association_of(op, block), !want);
}

// EC2 wants the zone's name or its id, and refuses both.
static bool amend_subnet(rf_operation *op, rf_value *params) {
    if (rf_get(params, "AvailabilityZone"))
        rf_set(op->arena, params, "AvailabilityZoneId", NULL);
    return true;
}

const rf_hooks rf_subnet_hooks = {.name = "ec2.Subnet",
                                  .describe = describe_subnet,
                                  .amend = amend_subnet,
                                  .update = update_subnet_ipv6};
