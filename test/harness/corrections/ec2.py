"""EC2 as AWS runs it."""

import ipaddress
import re
from base64 import b64encode
from dataclasses import replace
from functools import partial
from typing import Any
from xml.etree.ElementTree import SubElement

from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.ec2_shapes import editing_items
from harness.proxy.replies import Reply, add_children, error

PROTOCOL_NAMES = {"1": "icmp", "6": "tcp", "17": "udp", "58": "icmpv6", "all": "-1"}
DEFAULT_RULE = 32767
# Where DescribeSubnets shows the attributes that moto forgets.
SUBNET_ATTRIBUTES = {
    "EnableDns64.Value": "enableDns64",
    "PrivateDnsHostnameTypeOnLaunch": "hostnameType",
    "EnableResourceNameDnsARecordOnLaunch.Value": "enableResourceNameDnsARecord",
    "EnableResourceNameDnsAAAARecordOnLaunch.Value": "enableResourceNameDnsAAAARecord",
}


def _where(name: str, value: str) -> list[dict[str, Any]]:
    return [{"Name": name, "Values": [value]}]


def _in_use(call: Call, name: str) -> Reply:
    return error(call, "DependencyViolation", f"'{name}' has dependencies and cannot be deleted.")


@corrects("Create*", "RunInstances")
def client_tokens_are_honoured(call: Call, moto: Moto) -> Reply:
    if "ClientToken" not in call.params:
        return moto.send(call)
    key = (call.region, call.operation, call.params["ClientToken"])
    if len(call.params["ClientToken"]) > 64:
        return error(call, "InvalidParameterValue", "A client token has at most 64 characters.")
    if key not in moto.memory:
        reply = moto.send(call)
        if not reply.ok:
            return reply
        moto.memory[key] = (call.params, reply)
    params, first_reply = moto.memory[key]
    if params != call.params:
        return error(call, "IdempotentParameterMismatch", "The token came with other parameters.")
    return Reply(first_reply.status, first_reply.headers, first_reply.body)


@corrects("DeleteVpc")
def groups_and_acls_keep_their_vpc(call: Call, moto: Moto) -> Reply:
    vpc = call.params["VpcId"]
    groups = moto.client.describe_security_groups(Filters=_where("vpc-id", vpc))["SecurityGroups"]
    acls = moto.client.describe_network_acls(Filters=_where("vpc-id", vpc))["NetworkAcls"]
    if any(group["GroupName"] != "default" for group in groups):
        return _in_use(call, vpc)
    if not all(acl["IsDefault"] for acl in acls):
        return _in_use(call, vpc)
    return moto.send(call)


def _interfaces(moto: Moto, name: str, value: str) -> list[dict]:
    """Without those of terminated instances, which moto keeps."""
    ended = moto.client.describe_instances(Filters=_where("instance-state-name", "terminated"))
    gone = {each["InstanceId"] for group in ended["Reservations"] for each in group["Instances"]}
    found = moto.client.describe_network_interfaces(Filters=_where(name, value))
    return [
        each
        for each in found["NetworkInterfaces"]
        if each.get("Attachment", {}).get("InstanceId") not in gone
    ]


@corrects("DescribeNetworkInterfaces")
def interfaces_go_with_their_instance(call: Call, moto: Moto) -> Reply:
    reply = moto.send(call)
    if reply.ok:
        live = {each["NetworkInterfaceId"] for each in _interfaces(moto, "vpc-id", "*")}
        with reply.editing() as root:
            for listed in root.findall("networkInterfaceSet"):
                listed[:] = [each for each in listed if each.findtext("networkInterfaceId") in live]
    return reply


@corrects("DeleteSubnet")
def interfaces_keep_their_subnet(call: Call, moto: Moto) -> Reply:
    subnet = call.params["SubnetId"]
    return _in_use(call, subnet) if _interfaces(moto, "subnet-id", subnet) else moto.send(call)


@corrects("DeleteSecurityGroup")
def interfaces_and_other_groups_rules_keep_a_group(call: Call, moto: Moto) -> Reply:
    group = call.params.get("GroupId", "")
    referred_to = any(
        pair.get("GroupId") == group
        for other in moto.client.describe_security_groups()["SecurityGroups"]
        if other["GroupId"] != group
        for permission in other["IpPermissions"] + other["IpPermissionsEgress"]
        for pair in permission["UserIdGroupPairs"]
    )
    if referred_to or _interfaces(moto, "group-id", group):
        return _in_use(call, group)
    return moto.send(call)


@corrects("CreateSubnetCidrReservation")
def a_reservation_keeps_its_first_tags(call: Call, moto: Moto) -> Reply:
    reply = moto.send(call)
    tags = [
        {"Key": key, "Value": call.params.get(name.removesuffix("Key") + "Value", "")}
        for name, key in call.params.items()
        if re.fullmatch(r"TagSpecification\.\d+\.Tag\.\d+\.Key", name)
    ]
    if reply.ok and tags:
        reservation = reply.xml().findtext(".//subnetCidrReservationId")
        moto.client.create_tags(Resources=[reservation], Tags=tags)
    return reply


@corrects("AuthorizeSecurityGroup*", "RevokeSecurityGroup*", "ModifySecurityGroup*", "UpdateSecur*")
def rules_are_kept_in_one_spelling(call: Call, moto: Moto) -> Reply:
    params = dict(call.params)
    for name, value in call.params.items():
        if name.endswith("CidrIpv6"):
            params[name] = str(ipaddress.ip_network(value, strict=False))
        elif name.endswith("IpProtocol"):
            params[name] = PROTOCOL_NAMES.get(value, value)
            if params[name] == "-1":
                params.pop(name.replace("IpProtocol", "FromPort"), None)
                params.pop(name.replace("IpProtocol", "ToPort"), None)
    return moto.send(call.with_form(params))


@corrects("AuthorizeSecurityGroup*")
def authorizing_returns_every_new_rule(call: Call, moto: Moto) -> Reply:
    if "IpPermissions.2.IpProtocol" not in call.params:
        return moto.send(call)
    listing = call.with_form(
        {
            "Action": "DescribeSecurityGroupRules",
            "Version": call.params["Version"],
            "Filter.1.Name": "group-id",
            "Filter.1.Value.1": call.params["GroupId"],
        }
    )
    listing = replace(listing, operation="DescribeSecurityGroupRules")
    old = {element.text for element in moto.send(listing).xml().iter("securityGroupRuleId")}
    reply = moto.send(call)
    if reply.ok:
        rules = moto.send(listing).xml().findall("securityGroupRuleSet/item")
        with reply.editing() as root:
            (shown,) = root.findall("securityGroupRuleSet")
            shown[:] = [rule for rule in rules if rule.findtext("securityGroupRuleId") not in old]
    return reply


@corrects("DescribeNetworkAcls")
def a_missing_acl_is_no_route_table(call: Call, moto: Moto) -> Reply:
    reply = moto.send(call)
    if not reply.ok:
        reply.body = reply.body.replace(b"InvalidRouteTableID", b"InvalidNetworkAclID")
        reply.body = reply.body.replace(b"routeTable", b"networkAcl")
    return reply


@corrects("DeleteNetworkAclEntry", "ReplaceNetworkAclEntry")
def a_missing_entry_is_not_found(call: Call, moto: Moto) -> Reply:
    wanted = (int(call.params["RuleNumber"]), call.params["Egress"] == "true")
    for acl in moto.client.describe_network_acls()["NetworkAcls"]:
        entries = [(entry["RuleNumber"], entry["Egress"]) for entry in acl["Entries"]]
        if acl["NetworkAclId"] == call.params["NetworkAclId"] and wanted not in entries:
            return error(call, "InvalidNetworkAclEntry.NotFound", f"No entry {wanted[0]} exists.")
    return moto.send(call)


@corrects("CreateNetworkAclEntry", "ReplaceNetworkAclEntry")
def only_tcp_and_udp_entries_have_ports(call: Call, moto: Moto) -> Reply:
    if call.params["Protocol"] in ("6", "17", "tcp", "udp"):
        return moto.send(call)
    params = {name: value for name, value in call.params.items() if "PortRange" not in name}
    return moto.send(call.with_form(params))


@corrects("CreateNetworkAcl")
def a_new_acl_denies_everything(call: Call, moto: Moto) -> Reply:
    reply = moto.send(call)
    if reply.ok:
        for egress in (False, True):
            moto.client.create_network_acl_entry(
                NetworkAclId=reply.xml().findtext(".//networkAclId"),
                RuleNumber=DEFAULT_RULE,
                Egress=egress,
                Protocol="-1",
                RuleAction="deny",
                CidrBlock="0.0.0.0/0",
            )
    return reply


@corrects("DescribeNetworkAcls")
def acls_can_be_filtered_by_id(call: Call, moto: Moto) -> Reply:
    names = [name for name, value in call.params.items() if value == "network-acl-id"]
    if not names:
        return moto.send(call)
    prefix = names[0].removesuffix("Name")
    wanted = call.values(re.escape(prefix) + r"Value\.\d+")
    # moto stops at a gap in the filters' numbers, so one that matches every ACL takes its place.
    params = {name: value for name, value in call.params.items() if not name.startswith(prefix)}
    reply = moto.send(call.with_form(params | {prefix + "Name": "vpc-id", prefix + "Value.1": "*"}))
    if reply.ok:
        with reply.editing() as root:
            (acls,) = root.findall("networkAclSet")
            acls[:] = [acl for acl in acls if acl.findtext("networkAclId") in wanted]
    return reply


@corrects("DescribeSubnets")
def a_subnets_ipv6_block_has_a_state(call: Call, moto: Moto) -> Reply:
    reply = moto.send(call)
    if reply.ok:
        with reply.editing() as root:
            for state in root.findall(".//ipv6CidrBlockState/state"):
                state.clear()
                state.text = "associated"  # moto lists no others
    return reply


@corrects("ModifySubnetAttribute", "DescribeSubnets")
def a_subnet_keeps_its_dns_attributes(call: Call, moto: Moto) -> Reply:
    reply = moto.send(call)
    if reply.ok and call.mutating:
        given = {tag: call.params[at] for at, tag in SUBNET_ATTRIBUTES.items() if at in call.params}
        moto.memory.setdefault(call.params["SubnetId"], {}).update(given)
    elif reply.ok:
        with reply.editing() as root:
            for subnet in root.findall("subnetSet/item"):
                options = SubElement(subnet, "privateDnsNameOptionsOnLaunch")
                for tag, text in moto.memory.get(subnet.findtext("subnetId"), {}).items():
                    add_children(subnet if tag == "enableDns64" else options, **{tag: text})
    return reply


@corrects("CreateNetworkAclEntry", "ReplaceNetworkAclEntry", "DescribeNetworkAcls")
def an_entry_keeps_its_icmp_type(call: Call, moto: Moto) -> Reply:
    reply = moto.send(call)
    if reply.ok and call.mutating:
        key = tuple(call.params[name] for name in ("NetworkAclId", "RuleNumber", "Egress"))
        moto.memory[key] = {
            name.removeprefix("Icmp.").lower(): value
            for name, value in call.params.items()
            if name.startswith("Icmp.")
        }
    elif reply.ok:
        with reply.editing() as root:
            for acl in root.findall("networkAclSet/item"):
                for entry in acl.findall("entrySet/item"):
                    number, egress = entry.findtext("ruleNumber"), entry.findtext("egress")
                    if icmp := moto.memory.get((acl.findtext("networkAclId"), number, egress)):
                        add_children(SubElement(entry, "icmpTypeCode"), **icmp)
    return reply


@corrects("UpdateSecurityGroupRuleDescriptions*")
def an_omitted_description_is_removed(call: Call, moto: Moto) -> Reply:
    blanks = {
        name.rpartition(".")[0] + ".Description": ""
        for name in call.params
        if name.endswith((".CidrIp", ".CidrIpv6"))
    }
    return moto.send(call.with_form(blanks | call.params))


@corrects("ModifyInstanceAttribute")
def some_attributes_need_a_stopped_instance(call: Call, moto: Moto) -> Reply:
    needs_stop = call.values(r"(InstanceType|UserData|EbsOptimized)\.Value")
    if needs_stop and _instance(moto, call.params["InstanceId"])["State"]["Name"] != "stopped":
        return error(call, "IncorrectInstanceState", "The instance is not stopped.")
    return moto.send(call)


def _instance(moto: Moto, instance_id: str) -> dict:
    found = moto.client.describe_instances(InstanceIds=[instance_id])
    return found["Reservations"][0]["Instances"][0]


@corrects("ModifyInstanceAttribute")
def network_attributes_need_a_single_interface(call: Call, moto: Moto) -> Reply:
    is_for_network = call.values(r"GroupId\.\d+|SourceDestCheck\.Value")
    if is_for_network and len(_instance(moto, call.params["InstanceId"])["NetworkInterfaces"]) > 1:
        return error(call, "InvalidInstanceID", "There are multiple interfaces attached.")
    return moto.send(call)


@corrects("ModifyNetworkInterfaceAttribute")
def an_instance_shows_its_first_interfaces_attributes(call: Call, moto: Moto) -> Reply:
    reply = moto.send(call)
    if not reply.ok:
        return reply
    (interface,) = _interfaces(moto, "network-interface-id", call.params["NetworkInterfaceId"])
    attachment = interface.get("Attachment", {})
    if attachment.get("InstanceId") and not attachment.get("DeviceIndex"):
        modify = partial(moto.client.modify_instance_attribute, InstanceId=attachment["InstanceId"])
        if groups := list(call.values(r"SecurityGroupId\.\d+")):
            modify(Groups=groups)
        if check := call.params.get("SourceDestCheck.Value"):
            modify(SourceDestCheck={"Value": check == "true"})
    return reply


@corrects("DescribeInstanceCreditSpecifications", "ModifyInstanceCreditSpecification")
def only_burstable_instances_have_credits(call: Call, moto: Moto) -> Reply:
    for each in call.values(r".*InstanceId(\.\d+)?"):
        if not re.match(r"t\d", _instance(moto, each)["InstanceType"]):
            return error(call, "InstanceCreditSpecification.NotSupported", "It has no credits.")
    return moto.send(call)


@corrects("ModifyInstanceMetadataOptions")
def metadata_options_need_an_endpoint_and_are_kept(call: Call, moto: Moto) -> Reply:
    options = call.values(r"Http(Tokens|ProtocolIpv6|PutResponseHopLimit)|InstanceMetadataTags")
    if options and call.params.get("HttpEndpoint") == "disabled":
        return error(call, "InvalidParameterCombination", "These options need an endpoint.")
    # moto forgets the options that a call leaves out.
    present = _instance(moto, call.params["InstanceId"])["MetadataOptions"]
    kept = {name: str(value) for name, value in present.items() if name != "State"}
    return moto.send(call.with_form(kept | call.params))


@corrects("DescribeInstances")
def amazon_owns_a_public_address_that_is_not_elastic(call: Call, moto: Moto) -> Reply:
    reply = moto.send(call)
    if reply.ok and b"ipOwnerId" in reply.body:
        elastic = {each["PublicIp"] for each in moto.client.describe_addresses()["Addresses"]}
        with reply.editing() as root:
            for association in root.findall(".//association[ipOwnerId]"):
                if association.findtext("publicIp") not in elastic:
                    (owner,) = association.findall("ipOwnerId")
                    owner.text = "amazon"
    return reply


@corrects("ModifyInstanceAttribute")
def user_data_is_encoded_once(call: Call, moto: Moto) -> Reply:
    """moto decodes it twice."""
    if "UserData.Value" not in call.params:
        return moto.send(call)
    twice = b64encode(call.params["UserData.Value"].encode()).decode()
    return moto.send(call.with_form(call.params | {"UserData.Value": twice}))


@corrects("ModifyVpcTenancy")
def a_tenancy_changes_only_to_default(call: Call, moto: Moto) -> Reply:
    if call.params["InstanceTenancy"] != "default":
        return error(call, "InvalidParameterValue", "The tenancy can only be set to default.")
    return moto.send(call)


@corrects("ReplaceIamInstanceProfileAssociation")
def a_profile_is_replaced_on_a_running_instance(call: Call, moto: Moto) -> Reply:
    found = moto.client.describe_iam_instance_profile_associations(
        AssociationIds=[call.params["AssociationId"]]
    )
    if not found["IamInstanceProfileAssociations"]:  # a lagging read has named an earlier one
        return error(call, "InvalidAssociationID.NotFound", "No such association.")
    instance = _instance(moto, found["IamInstanceProfileAssociations"][0]["InstanceId"])
    if instance["State"]["Name"] != "running":
        return error(call, "IncorrectState", "The instance is not running.")
    old = moto.client.disassociate_iam_instance_profile(AssociationId=call.params["AssociationId"])
    moto.client.associate_iam_instance_profile(
        InstanceId=old["IamInstanceProfileAssociation"]["InstanceId"],
        IamInstanceProfile={"Name": call.params["IamInstanceProfile.Name"]},
    )
    return Reply(200, [], f"<{call.operation}Response/>".encode())


@corrects("AssociateVpcCidrBlock")
def a_vpcs_ranges_do_not_overlap(call: Call, moto: Moto) -> Reply:
    if "CidrBlock" in call.params:
        new = ipaddress.ip_network(call.params["CidrBlock"], strict=False)
        for vpc in moto.client.describe_vpcs(Filters=_where("vpc-id", call.params["VpcId"]))[
            "Vpcs"
        ]:
            for each in vpc["CidrBlockAssociationSet"]:
                taken = each["CidrBlockState"]["State"] == "associated"
                if taken and new.overlaps(ipaddress.ip_network(each["CidrBlock"], strict=False)):
                    return error(call, "CidrConflict", f"{new} conflicts with another range.")
    return moto.send(call)


@corrects("DescribeSecurityGroupRules")
def a_rule_for_a_group_shows_its_description(call: Call, moto: Moto) -> Reply:
    reply = moto.send(call)
    if not reply.ok or b"referencedGroupInfo" not in reply.body:
        return reply
    descriptions = {
        (group["GroupId"], egress, permission.get("ToPort", -1), pair["GroupId"]): text
        for group in moto.client.describe_security_groups()["SecurityGroups"]
        for egress, side in ((False, "IpPermissions"), (True, "IpPermissionsEgress"))
        for permission in group[side]
        for pair in permission["UserIdGroupPairs"]
        if (text := pair.get("Description"))
    }
    with editing_items(call, reply, "SecurityGroupRules") as rules:
        for rule in rules:
            source = rule.get("ReferencedGroupInfo", {}).get("GroupId")
            key = rule["GroupId"], rule["IsEgress"], rule.get("ToPort", -1), source
            rule["Description"] = descriptions.get(key, rule.get("Description"))
    return reply
