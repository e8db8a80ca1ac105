"""The cases of what links a VPC to other networks and services."""

from harness.kind_cases.common import Case, in_vpc, nothing, policy, where
from harness.tasks import REGION

S3 = f"com.amazonaws.{REGION}.s3"
NO_DEFAULTS = {"defaultRouteTableAssociation": "disable", "defaultRouteTablePropagation": "disable"}


def live(items):
    return [each for each in items if each["State"] not in ("deleted", "delete-complete")]


def in_gateway(tasks, **options):
    return {"transitGatewayId": tasks.make("ec2.TransitGateway", **options).id}


def beside_gateway(tasks, **options):
    vpc = in_vpc(tasks)
    subnet = tasks.make("ec2.Subnet", cidrBlock="10.0.0.0/24", **vpc)
    return in_gateway(tasks, **options) | vpc | {"subnetIds": [subnet.id]}


def attached(tasks):
    place = beside_gateway(tasks, **NO_DEFAULTS)
    table = tasks.make("ec2.TransitGatewayRouteTable", transitGatewayId=place["transitGatewayId"])
    return {
        "transitGatewayAttachmentId": tasks.make("ec2.TransitGatewayVPCAttachment", **place).id,
        "transitGatewayRouteTableId": table.id,
    }


def link(method, items, state, **more):
    def look(ec2, it):
        return getattr(ec2, method)(
            TransitGatewayRouteTableId=it.inputs["transitGatewayRouteTableId"],
            **where("transit-gateway-attachment-id", it.inputs["transitGatewayAttachmentId"]),
        ).get(items)

    return Case(attached, lambda n: {}, look, [({}, {"State": state})], **more)


def two_vpcs(tasks):
    return in_vpc(tasks) | {"peerVpcId": tasks.make("ec2.VPC", cidrBlock="10.9.0.0/16").id}


def look_at_peering(ec2, it):
    found = ec2.describe_vpc_peering_connections(VpcPeeringConnectionIds=[it.id])
    return live(each | {"State": each["Status"]["Code"]} for each in found["VpcPeeringConnections"])


def with_endpoint(tasks):
    vpc = in_vpc(tasks)
    return {
        "vpcEndpointId": tasks.make("ec2.VPCEndpoint", serviceName=S3, **vpc).id,
        "routeTableId": tasks.make("ec2.RouteTable", **vpc).id,
    }


def look_at_endpoint_table(ec2, it):
    found = ec2.describe_vpc_endpoints(VpcEndpointIds=[it.inputs["vpcEndpointId"]])["VpcEndpoints"]
    return [each for each in found if it.inputs["routeTableId"] in each["RouteTableIds"]]


CASES = {
    "ec2.TransitGateway": Case(
        nothing,
        lambda n: {"description": "hub", "multicastSupport": "enable" if n else "disable"},
        lambda ec2, it: ec2.describe_transit_gateways(TransitGatewayIds=[it.id])["TransitGateways"],
        [
            ({"description": "core", "dnsSupport": "disable"}, {"Description": "core"}),
            ({"transitGatewayCidrBlocks": ["10.8.0.0/24", "10.9.0.0/24"]}, {}),
            ({"transitGatewayCidrBlocks": ["10.9.0.0/24"], "encryptionSupport": "enable"}, {}),
        ],
    ),
    "ec2.TransitGatewayRouteTable": Case(
        in_gateway,
        lambda n: {},
        lambda ec2, it: live(
            ec2.describe_transit_gateway_route_tables(TransitGatewayRouteTableIds=[it.id])[
                "TransitGatewayRouteTables"
            ]
        ),
        [({}, {"DefaultAssociationRouteTable": False})],
    ),
    "ec2.TransitGatewayVPCAttachment": Case(
        beside_gateway,
        lambda n: {},
        lambda ec2, it: ec2.describe_transit_gateway_vpc_attachments(
            TransitGatewayAttachmentIds=[it.id]
        )["TransitGatewayVpcAttachments"],
        [
            ({"applianceModeSupport": "enable", "dnsSupport": "disable"}, {"State": "available"}),
            ({"transitGatewayDefaultRouteTableAssociation": False}, {}),
            ({"transitGatewayDefaultRouteTablePropagation": False}, {}),
            ({"transitGatewayDefaultRouteTableAssociation": True}, {}),
        ],
    ),
    "ec2.TransitGatewayRouteTableAssociation": link(
        "get_transit_gateway_route_table_associations", "Associations", "associated"
    ),
    "ec2.TransitGatewayRouteTablePropagation": link(
        "get_transit_gateway_route_table_propagations",
        "TransitGatewayRouteTablePropagations",
        "enabled",
        in_moto=False,  # its reply to the delete has another call's name
    ),
    "ec2.VPCPeeringConnection": Case(
        two_vpcs,
        lambda n: {},
        look_at_peering,
        [({}, {"State": "pending-acceptance"}), ({"autoAccept": True}, {"State": "active"})],
    ),
    "ec2.VPCEndpoint": Case(
        in_vpc,
        lambda n: {"serviceName": S3},
        lambda ec2, it: live(ec2.describe_vpc_endpoints(VpcEndpointIds=[it.id])["VpcEndpoints"]),
        [
            ({}, {"VpcEndpointType": "Gateway", "PrivateDnsEnabled": False}),
            ({"policy": policy("s3:GetObject", Principal="*", Resource="*")}, {}),
            ({"ipAddressType": "dualstack"}, {}),
        ],
    ),
    "ec2.VPCEndpointRouteTableAssociation": Case(
        with_endpoint, lambda n: {}, look_at_endpoint_table, [({}, {"ServiceName": S3})]
    ),
    "ec2.EgressOnlyInternetGateway": Case(
        in_vpc,
        lambda n: {},
        lambda ec2, it: ec2.describe_egress_only_internet_gateways(
            EgressOnlyInternetGatewayIds=[it.id]
        )["EgressOnlyInternetGateways"],
    ),
}
