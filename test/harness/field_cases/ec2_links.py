"""The variants of a VPC's parts, and of its links to other networks and services."""

from harness.cloud import ACCOUNT, Cloud
from harness.field_cases.common import ROLE, Variant, arn, client
from harness.field_cases.ec2 import interface, subnet, transit_gateway
from harness.kind_cases.common import in_vpc
from harness.kind_cases.ec2_links import beside_gateway, two_vpcs
from harness.kind_cases.ec2_vpc_parts import WEB
from harness.tasks import REGION


def log_of(name, make, **more):
    return Variant(lambda tasks, _: {"vpcId": None, name: make(tasks)} | more)


def to_another_region(tasks, _):
    from_afar = Cloud(tasks.endpoint).client("ec2", "eu-west-1").create_vpc(CidrBlock="10.8.0.0/16")
    return {"peerVpcId": from_afar["Vpc"]["VpcId"], "peerRegion": "eu-west-1"}


def to_own_service(tasks, parents):
    home = tasks.make("ec2.Subnet", cidrBlock=f"10.0.{next(tasks.serials)}.0/24", **parents).id
    balancer = client(tasks, "elbv2").create_load_balancer(
        Name=tasks.unused("service"), Type="network", Scheme="internal", Subnets=[home]
    )
    service = client(tasks, "ec2").create_vpc_endpoint_service_configuration(
        NetworkLoadBalancerArns=[balancer["LoadBalancers"][0]["LoadBalancerArn"]],
        AcceptanceRequired=True,
    )
    name = service["ServiceConfiguration"]["ServiceName"]
    return {"vpcEndpointType": "Interface", "serviceName": name, "autoAccept": True}


def with_address(tasks, _):
    vpc = in_vpc(tasks)
    home = tasks.make("ec2.Subnet", cidrBlock="10.0.0.0/24", **vpc).id
    return vpc | {
        "vpcEndpointType": "Interface",
        "serviceRegion": REGION,
        "privateDnsEnabled": True,
        "dnsOptions": {"dnsRecordIpType": "ipv4"},
        "subnetConfiguration": [{"subnetId": home, "ipv4": "10.0.0.17"}],
    }


def to_lattice(kind, name, resource):
    return Variant(
        {"vpcEndpointType": kind, "serviceName": None, name: arn("vpc-lattice", resource)}
    )


VARIANTS = {
    "ec2.TransitGateway": [
        Variant(
            {
                "amazonSideAsn": 64600,
                "autoAcceptSharedAttachments": "enable",
                "defaultRouteTableAssociation": "disable",
                "defaultRouteTablePropagation": "disable",
                "securityGroupReferencingSupport": "enable",
                "vpnEcmpSupport": "disable",
            }
        )
    ],
    "ec2.TransitGatewayVPCAttachment": [
        Variant(
            lambda tasks, _: (
                beside_gateway(tasks)
                | {"ipv6Support": "enable", "securityGroupReferencingSupport": "disable"}
            )
        )
    ],
    "ec2.VPCPeeringConnection": [
        Variant(lambda tasks, _: two_vpcs(tasks) | {"peerOwnerId": ACCOUNT}),
        Variant(to_another_region),
    ],
    "ec2.VPCEndpoint": [
        Variant(with_address),
        Variant(to_own_service),
        to_lattice("Resource", "resourceConfigurationArn", "resourceconfiguration/rcfg-0a"),
        to_lattice("ServiceNetwork", "serviceNetworkArn", "servicenetwork/sn-0a"),
    ],
    "ec2.VPCIPv4CidrBlockAssociation": [Variant({"ipv4IpamPoolId": "ipam-pool-04"})],
    "ec2.DefaultSecurityGroup": [
        Variant(
            lambda tasks, _: (
                in_vpc(tasks)
                | {"revokeRulesOnDelete": True}
                | {"ingress": [WEB | {"ipv6CidrBlocks": ["2001:db8::/32"], "self": True}]}
            )
        )
    ],
    "ec2.FlowLog": [
        log_of(
            "subnetId",
            subnet,
            logFormat="${srcaddr} ${dstaddr}",
            maxAggregationInterval=60,
            destinationOptions={"fileFormat": "parquet", "perHourPartition": True},
        ),
        log_of(
            "eniId",
            interface,
            logDestinationType="cloud-watch-logs",
            logDestination=arn("logs", "log-group:flows"),
            iamRoleArn=ROLE,
            deliverCrossAccountRole=arn("iam", "role/far"),
        ),
        log_of("transitGatewayId", transit_gateway, trafficType=None),
        log_of("transitGatewayAttachmentId", lambda _: "tgw-attach-0a1b2c3d", trafficType=None),
        log_of("regionalNatGatewayId", lambda _: "nat-0a1b2c3d"),
    ],
}

UNSENT = {"ec2.VPCPeeringConnection": "autoAccept"}
