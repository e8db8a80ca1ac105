// Internet gateways, elastic addresses and NAT gateways.
#include "adapters/aws/hooks/ec2/interfaces.h"

#include <string.h>

static const char *host_name(rf_operation *op, const char *prefix, const char *ip,
                             const char *domain) {
    if (rf_blank(ip))
        return NULL;
    char *dashed = rf_strdup(op->arena, ip);
    for (char *dot = dashed; (dot = strchr(dot, '.'));)
        *dot = '-';
    return rf_format(op->arena, "%s-%s.%s", prefix, dashed, domain);
}

static bool describe_address(rf_operation *op, const rf_value *address, rf_value *fields) {
    rf_arena *arena = op->arena;
    const char *region = rf_op_text(op, "region");
    bool oldest = rf_eq(region, "us-east-1");
    const char *suffix = rf_eq(rf_op_text(op, "partition"), "aws-cn") ? ".cn" : "";
    const char *outer = oldest ? "compute-1.amazonaws.com"
                               : rf_format(arena, "%s.compute.amazonaws.com%s", region, suffix);
    const char *inner = oldest ? "ec2.internal" : rf_format(arena, "%s.compute.internal", region);
    rf_set_str(arena, fields, "publicDns",
               host_name(op, "ec2", rf_get_str(address, "PublicIp"), outer));
    rf_set_str(arena, fields, "privateDns",
               host_name(op, "ip", rf_get_str(address, "PrivateIpAddress"), inner));
    return true;
}

static bool wants_association(const rf_operation *op) {
    return rf_op_var(op, "instance") || rf_op_var(op, "networkInterface");
}

static bool disassociate(rf_operation *op, bool last) {
    return rf_op_step_on_part(op, "DisassociateAddress",
                              rf_op_params(op, "{'AssociationId': '$item.AssociationId'}"), last);
}

static bool update_association(rf_operation *op, const rf_value *address) {
    if (!wants_association(op))
        return rf_is_zero(rf_get(address, "AssociationId")) || disassociate(op, true);
    rf_value *params = rf_op_params(op, "{'AllocationId': '$id', 'AllowReassociation': true}");
    if (!params)
        return false;
    const rf_value *interface = rf_op_var(op, "networkInterface");
    rf_set(op->arena, params, "NetworkInterfaceId", interface);
    rf_set(op->arena, params, "InstanceId", interface ? NULL : rf_op_var(op, "instance"));
    rf_set(op->arena, params, "PrivateIpAddress", rf_op_var(op, "associateWithPrivateIp"));
    return rf_op_step_on_part(op, "AssociateAddress", params, true);
}

static bool is_left_by_deleted_nat(rf_operation *op, const rf_value *address,
                                   const rf_value *listing) {
    RF_EACH(gateway, rf_get(listing, "NatGateways"))
        RF_EACH(held, rf_op_pick(op, gateway->value, "NatGatewayAddresses"))
            if (rf_eq(rf_get_str(gateway->value, "State"), "deleted") &&
                rf_equal(rf_get(held->value, "AssociationId"), rf_get(address, "AssociationId")))
                return true;
    return false;
}

static bool remove_address(rf_operation *op, const rf_value *address) {
    if (rf_is_zero(rf_get(address, "AssociationId")))
        return rf_op_delete(op);
    if (wants_association(op))
        return disassociate(op, false);
    const rf_reply *gateways =
        rf_op_try(op, "DescribeNatGateways",
                  rf_op_params(op, "{'Filter': [{'Name': 'state', 'Values': ['deleted']}]}"));
    if (!gateways)
        return false;
    if (!gateways->fault && is_left_by_deleted_nat(op, address, gateways->value))
        return rf_op_delete(op);
    return rf_op_refuse(op, RF_FAULT_NOT_YET,
                        "the address is in use (%s): if this lasts, disassociate it",
                        rf_get_str(address, "AssociationId"));
}

const rf_hooks rf_address_hooks = {.name = "ec2.EIP",
                                   .describe = describe_address,
                                   .update = update_association,
                                   .remove = remove_address};

// A regional gateway lists each address with its zone, and a manifest each zone with its addresses.
static const rf_value *addresses_by_zone(rf_arena *arena, const rf_value *addresses) {
    rf_value *by_name = rf_object(arena), *zones = rf_list(arena);
    RF_EACH(each, addresses) {
        const char *name = rf_get_str(each->value, "AvailabilityZone");
        if (!name)
            continue;
        rf_value *zone = rf_edit(arena, rf_get(by_name, name)), *ids = rf_list(arena);
        RF_EACH(id, rf_get(zone, "allocationIds"))
            rf_push(arena, ids, id->value);
        rf_push(arena, ids, rf_get(each->value, "AllocationId"));
        rf_set(arena, zone, "allocationIds", ids);
        rf_set_str(arena, zone, "availabilityZone", name);
        rf_set(arena, zone, "availabilityZoneId", rf_get(each->value, "AvailabilityZoneId"));
        rf_set(arena, by_name, name, zone);
    }
    RF_EACH(zone, by_name)
        rf_push(arena, zones, zone->value);
    return zones;
}

static bool describe_nat(rf_operation *op, const rf_value *gateway, rf_value *fields) {
    rf_arena *arena = op->arena;
    const rf_value *addresses = rf_get(gateway, "NatGatewayAddresses");
    if (rf_eq(rf_get_str(gateway, "AvailabilityMode"), "regional")) {
        rf_set(arena, fields, "availabilityZoneAddress", addresses_by_zone(arena, addresses));
        return true;
    }
    rf_value *allocations = rf_list(arena), *private_ips = rf_list(arena);
    RF_EACH(each, addresses) {
        const rf_value *address = each->value;
        if (rf_count(addresses) > 1 && !rf_true(rf_get(address, "IsPrimary"))) {
            rf_push(arena, allocations, rf_get(address, "AllocationId"));
            rf_push(arena, private_ips, rf_get(address, "PrivateIp"));
            continue;
        }
        rf_set(arena, fields, "allocationId", rf_get(address, "AllocationId"));
        rf_set(arena, fields, "associationId", rf_get(address, "AssociationId"));
        rf_set(arena, fields, "networkInterfaceId", rf_get(address, "NetworkInterfaceId"));
        rf_set(arena, fields, "privateIp", rf_get(address, "PrivateIp"));
        rf_set(arena, fields, "publicIp", rf_get(address, "PublicIp"));
    }
    rf_set(arena, fields, "secondaryAllocationIds", allocations);
    rf_set(arena, fields, "secondaryPrivateIpAddresses", private_ips);
    rf_set(arena, fields, "secondaryPrivateIpAddressCount",
           rf_number(arena, (double)rf_count(private_ips)));
    return true;
}

// EC2 accepts a create with an address that is in use, and fails the gateway minutes later.
static bool amend_nat(rf_operation *op, rf_value *params) {
    if (!rf_get(params, "AllocationId"))
        return true;
    const rf_value *listing = rf_op_read(op, "DescribeAddresses",
                                         rf_op_params(op, "{'AllocationIds': ['$allocationId']}"));
    if (!listing)
        return false;
    return rf_is_zero(rf_at(listing, "Addresses[0].AssociationId")) ||
           rf_op_refuse(op, RF_FAULT_NOT_YET,
                        "address %s is in use: give the gateway another allocationId, or "
                        "delete what holds this one",
                        rf_op_text(op, "allocationId"));
}

const rf_hooks rf_nat_gateway_hooks = {
    .name = "ec2.NATGateway", .describe = describe_nat, .amend = amend_nat};
