"""The cases of a VPC's further ranges, default group, logs, tags and prefix lists."""

from harness.kind_cases.common import Case, in_bucket, in_vpc, nothing, where
from harness.kind_cases.ec2_links import live

WEB = {"protocol": "tcp", "fromPort": 443, "toPort": 443}
ALL = {"protocol": "-1", "fromPort": 0, "toPort": 0}


def look_at_range(ec2, it):
    [vpc] = ec2.describe_vpcs(VpcIds=[it.inputs["vpcId"]])["Vpcs"]
    return [
        each
        for each in vpc["CidrBlockAssociationSet"]
        if each["AssociationId"] == it.id and each["CidrBlockState"]["State"] == "associated"
    ]


def look_at_default_group(ec2, it):
    """The group is always there, but has tags only between a create and a delete."""
    rules = ec2.describe_security_group_rules(**where("group-id", it.id))["SecurityGroupRules"]
    sources = {
        direction: sorted(r.get("CidrIpv4", "group") for r in rules if r["IsEgress"] == egress)
        for direction, egress in (("in", False), ("out", True))
    }
    groups = ec2.describe_security_groups(GroupIds=[it.id])["SecurityGroups"]
    return [each | sources for each in groups if each.get("Tags")]


def look_at_tag(ec2, it):
    tags = ec2.describe_tags(**where("resource-id", it.inputs["resourceId"]))["Tags"]
    return [each for each in tags if each["Key"] == it.inputs["key"]]


def look_at_list(ec2, it):
    return [
        each | ec2.get_managed_prefix_list_entries(PrefixListId=it.id)
        for each in live(ec2.describe_managed_prefix_lists(PrefixListIds=[it.id])["PrefixLists"])
    ]


def ranges(*numbers):
    return [{"cidr": f"10.{n}.0.0/16", "description": f"site {n}"} for n in numbers]


def to_bucket(tasks):
    return in_vpc(tasks) | {"logDestination": f"arn:aws:s3:::{in_bucket(tasks)['bucket']}"}


CASES = {
    "ec2.VPCIPv4CidrBlockAssociation": Case(
        in_vpc,
        lambda n: {"cidrBlock": f"100.{64 + n}.0.0/16"},
        look_at_range,
        [({}, {"CidrBlock": "100.64.0.0/16"})],
    ),
    "ec2.DefaultSecurityGroup": Case(
        in_vpc,
        lambda n: {},
        look_at_default_group,
        [
            (
                {"ingress": [WEB | {"cidrBlocks": ["10.1.0.0/16", "10.2.0.0/16"]}]},
                {"in": ["10.1.0.0/16", "10.2.0.0/16"], "out": []},
            ),
            (
                {
                    "ingress": [
                        WEB | {"cidrBlocks": ["10.2.0.0/16"], "self": True, "description": "d"}
                    ]
                },
                {"in": ["10.2.0.0/16", "group"]},
            ),
            ({"egress": [ALL | {"cidrBlocks": ["10.0.0.0/8"]}]}, {"out": ["10.0.0.0/8"]}),
            # Otherwise the rules outlast a delete, and the next resource must adopt the group.
            ({"revokeRulesOnDelete": True, "egress": []}, {"out": []}),
        ],
    ),
    "ec2.Tag": Case(
        lambda tasks: {"resourceId": in_vpc(tasks)["vpcId"]},
        lambda n: {"key": f"karpenter.sh/discovery-{n}", "value": "blue"},
        look_at_tag,
        [({"value": "green"}, {"Value": "green"}), ({"value": ""}, {"Value": ""})],
    ),
    "ec2.ManagedPrefixList": Case(
        nothing,
        lambda n: (
            {"name": "sites", "addressFamily": "IPv6" if n else "IPv4", "maxEntries": 2}
            | {"entry": [{"cidr": "2001:db8::/32"}] if n else ranges(1, 2)}
        ),
        look_at_list,
        [
            ({"name": "offices"}, {"PrefixListName": "offices"}),
            ({"maxEntries": 3, "entry": ranges(2, 3, 4)}, {"PrefixListName": "offices"}),
            (
                {"maxEntries": 1, "entry": [{"cidr": "10.4.0.0/16", "description": "head office"}]},
                {"Entries": [{"Cidr": "10.4.0.0/16", "Description": "head office"}]},
            ),
        ],
    ),
    "ec2.FlowLog": Case(
        to_bucket,
        lambda n: {"logDestinationType": "s3", "trafficType": "ALL"},
        lambda ec2, it: ec2.describe_flow_logs(FlowLogIds=[it.id])["FlowLogs"],
        [({}, {"TrafficType": "ALL", "LogDestinationType": "s3"})],
        ids=lambda ec2, it: [each["FlowLogId"] for each in ec2.describe_flow_logs()["FlowLogs"]],
    ),
}
