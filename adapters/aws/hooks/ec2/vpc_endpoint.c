// VPC endpoints: their subnets and addresses, a gateway's prefix list, and their acceptance.
#include "adapters/aws/hooks/hooks.h"

// An endpoint's addresses show only on its network interfaces.
static bool describe_subnets(rf_operation *op, const rf_value *endpoint, rf_value *fields) {
    if (!rf_count(rf_get(endpoint, "NetworkInterfaceIds")))
        return true;
    const rf_value *listing =
        rf_op_read(op, "DescribeNetworkInterfaces",
                   rf_op_params(op, "{'Filters': [{'Name': 'network-interface-id',"
                                    "'Values': '$item.NetworkInterfaceIds'}]}"));
    rf_value *subnets = rf_list(op->arena);
    RF_EACH(alike, rf_group_by(op->arena, rf_get(listing, "NetworkInterfaces"), "SubnetId")) {
        const rf_value *interface = rf_item(alike->value, 0);
        rf_value *subnet = rf_object(op->arena);
        rf_set_str(op->arena, subnet, "subnetId", alike->key);
        rf_set(op->arena, subnet, "ipv4", rf_get(interface, "PrivateIpAddress"));
        rf_set(op->arena, subnet, "ipv6", rf_at(interface, "Ipv6Addresses[0].Ipv6Address"));
        rf_push(op->arena, subnets, subnet);
    }
    rf_set(op->arena, fields, "subnetConfiguration", subnets);
    return listing != NULL;
}

// This only adds to the status, so a sweep doesn't repeat it, and a denial is tolerated.
static bool describe_prefix_list(rf_operation *op, const rf_value *endpoint, rf_value *fields) {
    if (!rf_eq(rf_get_str(endpoint, "VpcEndpointType"), "Gateway"))
        return true;
    const rf_value *remembered = rf_op_remembered(op);
    const rf_value *id = rf_get(remembered, "prefixListId");
    const rf_value *ranges = rf_get(remembered, "cidrBlocks");
    if (!remembered) {
        const rf_reply *reply = rf_op_try(
            op, "DescribePrefixLists",
            rf_op_params(
                op,
                "{'Filters': [{'Name': 'prefix-list-name', 'Values': ['$item.ServiceName']}]}"));
        if (!reply || (reply->fault && reply->fault != RF_FAULT_DENIED))
            return reply && rf_op_fail(op, reply);
        id = rf_at(reply->value, "PrefixLists[0].PrefixListId");
        ranges = rf_at(reply->value, "PrefixLists[0].Cidrs");
    }
    rf_set(op->arena, fields, "prefixListId", id);
    rf_set(op->arena, fields, "cidrBlocks", ranges);
    return true;
}

static bool describe_endpoint(rf_operation *op, const rf_value *endpoint, rf_value *fields) {
    return describe_subnets(op, endpoint, fields) && describe_prefix_list(op, endpoint, fields);
}

static void set_if_any(rf_arena *arena, rf_value *params, const char *key, const rf_value *list) {
    rf_set(arena, params, key, rf_count(list) ? list : NULL);
}

// EC2 takes the subnets apart from their addresses, and takes no entry without an address.
static void name_subnets(rf_operation *op, rf_value *params) {
    rf_arena *arena = op->arena;
    const rf_value *given = rf_get(params, "SubnetConfigurations");
    const rf_value *want = rf_sorted_strings(arena, given, "SubnetId");
    const rf_value *have = rf_op_var(op, "item.SubnetIds");
    rf_value *addressed = rf_list(arena);
    RF_EACH(each, given)
        if (!rf_is_zero(rf_get(each->value, "Ipv4")) || !rf_is_zero(rf_get(each->value, "Ipv6")))
            rf_push(arena, addressed, each->value);
    set_if_any(arena, params, "SubnetConfigurations", addressed);
    if (op->task->type == RF_TASK_CREATE) {
        set_if_any(arena, params, "SubnetIds", want);
        return;
    }
    set_if_any(arena, params, "AddSubnetIds", rf_strings_without(arena, want, have));
    set_if_any(arena, params, "RemoveSubnetIds", rf_strings_without(arena, have, want));
}

static bool amend_request(rf_operation *op, rf_value *params) {
    static const char inbound_only[] = "DnsOptions.PrivateDnsOnlyForInboundResolverEndpoint";
    if (rf_get(params, "SubnetConfigurations"))
        name_subnets(op, params);
    // Only a service that also has gateway endpoints takes this option, even as false.
    const char *service = rf_op_text(op, "serviceName");
    if (rf_at(params, inbound_only) && !rf_true(rf_at(params, inbound_only)) &&
        !(service && rf_ends(service, ".s3")))
        rf_set_at(op->arena, params, inbound_only, NULL);
    return true;
}

static bool accept_endpoint(rf_operation *op, const rf_value *endpoint) {
    const char *state = rf_get_str(endpoint, "State");
    if (!rf_true(rf_op_var(op, "autoAccept")) || !state ||
        !rf_eq(rf_lower(op->arena, state), "pendingacceptance"))
        return true;
    const rf_value *services = rf_op_read(
        op, "DescribeVpcEndpointServiceConfigurations",
        rf_op_params(op,
                     "{'Filters': [{'Name': 'service-name', 'Values': ['$item.ServiceName']}]}"));
    if (!services)
        return false;
    const rf_value *service = rf_first_with(rf_get(services, "ServiceConfigurations"),
                                            "ServiceName", rf_get(endpoint, "ServiceName"));
    if (!service)
        return rf_op_refuse(op, RF_FAULT_INVALID,
                            "only the service's own account can accept the endpoint: remove "
                            "autoAccept");
    rf_set(op->arena, op->variables, "service", rf_get(service, "ServiceId"));
    return rf_op_step_on_part(
        op, "AcceptVpcEndpointConnections",
        rf_op_params(op, "{'ServiceId': '$service', 'VpcEndpointIds': ['$id']}"), true);
}

const rf_hooks rf_vpc_endpoint_hooks = {
    .name = "ec2.VPCEndpoint",
    .calls = "AcceptVpcEndpointConnections DescribeNetworkInterfaces DescribePrefixLists "
             "DescribeVpcEndpointServiceConfigurations",
    .describe = describe_endpoint,
    .amend = amend_request,
    .update = accept_endpoint};
