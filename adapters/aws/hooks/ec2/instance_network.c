// An EC2 instance's primary network interface and its addresses.
#include "adapters/aws/hooks/ec2/instance.h"

static const rf_value *first_interface(const rf_value *instance) {
    RF_EACH(each, rf_get(instance, "NetworkInterfaces"))
        if (rf_is_zero(rf_at(each->value, "Attachment.DeviceIndex")) &&
            rf_is_zero(rf_at(each->value, "Attachment.NetworkCardIndex")))
            return each->value;
    return NULL;
}

static const rf_value *secondary_addresses(rf_arena *arena, const rf_value *interface) {
    rf_value *addresses = rf_list(arena);
    RF_EACH(each, rf_get(interface, "PrivateIpAddresses"))
        if (!rf_true(rf_get(each->value, "Primary")))
            rf_push(arena, addresses, rf_get(each->value, "PrivateIpAddress"));
    return addresses;
}

void rf_describe_interfaces(rf_operation *op, const rf_value *instance, rf_value *fields) {
    rf_arena *arena = op->arena;
    const rf_value *interface = first_interface(instance);
    const rf_value *id = rf_get(interface, "NetworkInterfaceId");
    const rf_value *ipv6 = rf_op_pick(op, interface, "Ipv6Addresses[*].Ipv6Address");
    rf_set(arena, fields, "primaryNetworkInterfaceId", id);
    rf_set(arena, fields, "primaryNetworkInterface",
           id ? rf_with(arena, NULL, "networkInterfaceId", id) : NULL);
    rf_set(arena, fields, "secondaryPrivateIps", secondary_addresses(arena, interface));
    rf_set(arena, fields, "ipv6Addresses", ipv6);
    rf_set(arena, fields, "ipv6AddressCount", rf_number(arena, (double)rf_count(ipv6)));
    // A stopped instance shows no public address, so the last observed value is kept meanwhile.
    const rf_value *known = rf_get(op->task->observed, "associatePublicIpAddress");
    bool running = rf_eq(rf_str(rf_at(instance, "State.Name")), "running");
    rf_set(arena, fields, "associatePublicIpAddress",
           running || !known ? rf_bool(!rf_is_zero(rf_get(instance, "PublicIpAddress"))) : known);
}

// RunInstances takes settings such as SubnetId either at the top level or inside NetworkInterfaces,
// never both. If the manifest needs NetworkInterfaces, this moves them there.
void rf_launch_with_interfaces(rf_operation *op, rf_value *params) {
    static const char *const moved[][2] = {
        {"SubnetId", "SubnetId"},           {"PrivateIpAddress", "PrivateIpAddress"},
        {"SecurityGroupIds", "Groups"},     {"Ipv6AddressCount", "Ipv6AddressCount"},
        {"Ipv6Addresses", "Ipv6Addresses"}, {"EnablePrimaryIpv6", "PrimaryIpv6"},
    };
    rf_arena *arena = op->arena;
    rf_value *ipv6 = rf_list(arena), *first = rf_object(arena);
    RF_EACH(address, rf_op_var(op, "ipv6Addresses"))
        rf_push(arena, ipv6, rf_with(arena, NULL, "Ipv6Address", address->value));
    if (rf_count(ipv6)) {
        rf_set(arena, params, "Ipv6Addresses", ipv6);
        rf_set(arena, params, "Ipv6AddressCount", NULL);
    }
    rf_set(arena, first, "AssociatePublicIpAddress", rf_op_var(op, "associatePublicIpAddress"));
    rf_set(arena, first, "NetworkInterfaceId",
           rf_op_var(op, "primaryNetworkInterface.networkInterfaceId"));
    if (!rf_count(first))
        return;
    rf_set(arena, first, "DeviceIndex", rf_number(arena, 0));
    for (size_t i = 0; i < RF_COUNT(moved); i++) {
        rf_set(arena, first, moved[i][1], rf_get(params, moved[i][0]));
        rf_set(arena, params, moved[i][0], NULL);
    }
    rf_value *all = rf_list(arena);
    rf_push(arena, all, first);
    RF_EACH(other, rf_get(params, "NetworkInterfaces"))
        rf_push(arena, all, other->value);
    rf_set(arena, params, "NetworkInterfaces", all);
}
