"""EFS as AWS runs it."""

import json

from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.replies import Reply, error

PROTECTED = {"FileSystemProtection": {"ReplicationOverwriteProtection": "ENABLED"}}


@corrects("UpdateFileSystem*", "DescribeFileSystems")
def throughput_and_protection_can_change(call: Call, moto: Moto) -> Reply:
    if call.mutating:
        given, id_ = json.loads(call.body), call.params["FileSystemId"]
        rate = given.get("ProvisionedThroughputInMibps")
        if call.operation.endswith("Protection"):
            changes = {"FileSystemProtection": given}
        elif (given.get("ThroughputMode") == "provisioned") != bool(rate):
            return error(call, "BadRequest", "Only the mode provisioned has a throughput.")
        else:
            changes = given | {"ProvisionedThroughputInMibps": rate}
        moto.memory.setdefault(id_, {}).update(changes)
        return Reply(200, [("x-amzn-RequestId", "corrected")], json.dumps(given).encode())
    reply = moto.send(call)
    if reply.ok:
        listing = json.loads(reply.body)
        for each in listing["FileSystems"]:
            each.update(PROTECTED | moto.memory.get(each["FileSystemId"], {}))
        reply.body = json.dumps(listing).encode()
    return reply


@corrects("CreateMountTarget", "DescribeMountTargets")
def a_mount_target_keeps_its_ipv6_address(call: Call, moto: Moto) -> Reply:
    reply = moto.send(call)
    if not reply.ok:
        return reply
    shown = json.loads(reply.body)
    if call.mutating:
        moto.memory[shown["MountTargetId"]] = json.loads(call.body).get("Ipv6Address")
    for each in shown.get("MountTargets", []):
        each["Ipv6Address"] = moto.memory.get(each["MountTargetId"])
    reply.body = json.dumps(shown).encode()
    return reply


@corrects("DescribeMountTargetSecurityGroups")
def a_mount_target_has_the_default_group(call: Call, moto: Moto) -> Reply:
    reply = moto.send(call)
    if reply.ok and not json.loads(reply.body)["SecurityGroups"]:
        reply.body = json.dumps({"SecurityGroups": ["sg-0defa017"]}).encode()
    return reply


@corrects("PutLifecycleConfiguration")
def a_lifecycle_policy_has_one_transition(call: Call, moto: Moto) -> Reply:
    if any(len(policy) != 1 for policy in json.loads(call.body)["LifecyclePolicies"]):
        return error(call, "BadRequest", "One or more LifecyclePolicy objects are malformed.")
    return moto.send(call)
