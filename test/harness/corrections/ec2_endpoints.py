"""VPC endpoints and peering connections as AWS runs them."""

import json

from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.ec2_shapes import answer, editing_items, output_of, request_of, with_request
from harness.proxy.replies import Reply, error

FULL_ACCESS = json.dumps(
    {
        "Version": "2008-10-17",
        "Statement": [{"Effect": "Allow", "Principal": "*", "Action": "*", "Resource": "*"}],
    }
)
FILTERS = {"vpc-id": "VpcId", "vpc-endpoint-id": "VpcEndpointId"}
FORGOTTEN = (
    "IpAddressType",
    "PrivateDnsEnabled",
    "ServiceRegion",
    "ResourceConfigurationArn",
    "ServiceNetworkArn",
)


def _needs_acceptance(moto: Moto, service: str) -> bool:
    if not service.startswith("com.amazonaws.vpce."):
        return False
    own = moto.client.describe_vpc_endpoint_service_configurations()["ServiceConfigurations"]
    return all(each["AcceptanceRequired"] for each in own if each["ServiceName"] == service)


def _keep(moto: Moto, name: str, request: dict) -> None:
    kept = moto.memory.setdefault(name, {})
    kept |= {key: request[key] for key in FORGOTTEN if key in request}
    if "DnsOptions" in request:
        kept["DnsOptions"] = kept.get("DnsOptions", {}) | request["DnsOptions"]


def _place(moto: Moto, name: str, request: dict) -> None:
    """Gives the endpoint an interface in each of its subnets."""
    interfaces = moto.memory.setdefault(("interfaces", name), {})
    addresses = {each["SubnetId"]: each for each in request.get("SubnetConfigurations", [])}
    for subnet in {*request.get("RemoveSubnetIds", []), *addresses} & interfaces.keys():
        moto.client.delete_network_interface(NetworkInterfaceId=interfaces.pop(subnet))
    for subnet in {*request.get("SubnetIds", []), *request.get("AddSubnetIds", []), *addresses}:
        address = addresses.get(subnet, {}).get("Ipv4")
        made = moto.client.create_network_interface(
            SubnetId=subnet,
            Description=f"VPC Endpoint Interface {name}",
            **({"PrivateIpAddress": address} if address else {}),
        )
        interfaces[subnet] = made["NetworkInterface"]["NetworkInterfaceId"]


def _create(call: Call, moto: Moto) -> Reply:
    request = request_of(call)
    subnets = request.get("SubnetIds", [])
    if any(each["SubnetId"] not in subnets for each in request.get("SubnetConfigurations", [])):
        return error(call, "InvalidParameter", "A subnet configuration is for another subnet.")
    reply = moto.send(with_request(call, {"ServiceName": ""} | request | {"SubnetIds": []}))
    if reply.ok:
        name = output_of(call, reply)["VpcEndpoint"]["VpcEndpointId"]
        _keep(moto, name, {"IpAddressType": "ipv4"} | request)
        _place(moto, name, request)
        if _needs_acceptance(moto, request.get("ServiceName", "")):
            moto.memory[name]["State"] = "pendingAcceptance"
    return reply


def _modify(call: Call, moto: Moto) -> Reply:
    request = request_of(call)
    reset = {"PolicyDocument": FULL_ACCESS} if request.get("ResetPolicy") else {}
    reply = moto.send(with_request(call, request | reset))
    if reply.ok:
        _keep(moto, request["VpcEndpointId"], request)
        _place(moto, request["VpcEndpointId"], request)
    return reply


def _describe(call: Call, moto: Moto) -> Reply:
    request = request_of(call)
    own = [each for each in request.get("Filters", []) if each["Name"] in FILTERS]
    rest = [each for each in request.get("Filters", []) if each not in own]
    reply = moto.send(with_request(call, request | {"Filters": rest}))
    with editing_items(call, reply, "VpcEndpoints") as endpoints:
        for test in own:
            endpoints[:] = [e for e in endpoints if e[FILTERS[test["Name"]]] in test["Values"]]
        for each in endpoints:
            interfaces = moto.memory.get(("interfaces", each["VpcEndpointId"]), {})
            each |= moto.memory.get(each["VpcEndpointId"], {})
            each |= {"SubnetIds": [*interfaces], "NetworkInterfaceIds": [*interfaces.values()]}
    return reply


def _delete(call: Call, moto: Moto) -> Reply:
    listed = moto.client.describe_vpc_endpoints()["VpcEndpoints"]
    live = [each["VpcEndpointId"] for each in listed if each["State"] != "deleted"]
    for name in request_of(call)["VpcEndpointIds"]:
        if name not in live:
            cause = {"Code": "InvalidVpcEndpoint.NotFound", "Message": f"{name} does not exist"}
            return answer(call, Unsuccessful=[{"ResourceId": name, "Error": cause}])
        _place(moto, name, {"RemoveSubnetIds": [*moto.memory.get(("interfaces", name), {})]})
        moto.memory.pop(name, None)
    return moto.send(call)


def _accept(call: Call, moto: Moto) -> Reply:
    for name in request_of(call)["VpcEndpointIds"]:
        moto.memory[name].pop("State", None)
    return answer(call, Unsuccessful=[])


STEPS = {
    "CreateVpcEndpoint": _create,
    "ModifyVpcEndpoint": _modify,
    "DescribeVpcEndpoints": _describe,
    "DeleteVpcEndpoints": _delete,
    "AcceptVpcEndpointConnections": _accept,
}


@corrects(*STEPS)
def an_endpoint_keeps_its_settings_and_interfaces(call: Call, moto: Moto) -> Reply:
    return STEPS[call.operation](call, moto)


@corrects("DescribeVpcEndpointServiceConfigurations")
def the_listing_of_services_has_the_usual_root(call: Call, moto: Moto) -> Reply:
    reply = moto.send(call)
    return answer(call, **output_of(call, reply)) if reply.ok else reply


def _connections(moto: Moto) -> list[dict]:
    listed = moto.client.describe_vpc_peering_connections()["VpcPeeringConnections"]
    return [each for each in listed if each["Status"]["Code"] != "deleted"]


@corrects("CreateVpcPeeringConnection")
def two_vpcs_have_one_connection(call: Call, moto: Moto) -> Reply:
    pair = [call.params["VpcId"], call.params["PeerVpcId"]]
    for each in _connections(moto):
        if [each[f"{side}VpcInfo"]["VpcId"] for side in ("Requester", "Accepter")] == pair:
            return answer(call, VpcPeeringConnection=each)
    return moto.send(call)


@corrects("DeleteVpcPeeringConnection")
def a_connection_is_deleted_once(call: Call, moto: Moto) -> Reply:
    name = call.params["VpcPeeringConnectionId"]
    if name not in [each["VpcPeeringConnectionId"] for each in _connections(moto)]:
        return error(call, "InvalidVpcPeeringConnectionID.NotFound", f"{name} does not exist.")
    return moto.send(call)
