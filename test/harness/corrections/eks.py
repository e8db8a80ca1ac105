"""EKS as AWS runs it."""

import json
import uuid
from dataclasses import replace
from urllib.parse import parse_qs, unquote, urlencode, urlsplit

from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.replies import Reply, error


@corrects("Create*", "Update*", "Associate*")
def a_client_token_has_33_to_126_characters(call: Call, moto: Moto) -> Reply:
    token = json.loads(call.body).get("clientRequestToken")
    if token is not None and not 33 <= len(token) <= 126:
        return error(call, "InvalidParameterException", "The token needs 33 to 126 characters.")
    return moto.send(call)


@corrects("CreateNodegroup", "UpdateNodegroupVersion")
def a_launch_template_has_an_id_or_a_name(call: Call, moto: Moto) -> Reply:
    if json.loads(call.body).get("launchTemplate", {}).keys() >= {"id", "name"}:
        return error(call, "InvalidParameterException", "Give the template's id or its name.")
    return moto.send(call)


@corrects(
    "UpdateAddon",
    "UpdateCluster*",
    "UpdateNodegroup*",
    "AssociateEncryptionConfig",
    "DescribeUpdate",
)
def an_update_ends_after_its_reply(call: Call, moto: Moto) -> Reply:
    """It has succeeded by the first poll, which must name the same cluster and part of it."""
    subject = (call.params["name"], call.params.get("nodegroupName"), call.params.get("addonName"))
    if call.operation == "DescribeUpdate":
        update = {"id": call.params["updateId"], "status": "Successful"}
        if moto.memory.get(update["id"]) != subject:
            return error(call, "ResourceNotFoundException", "No update found.", 404)
    elif (reply := moto.send(call)).ok:
        update = {"id": str(uuid.uuid4()), "status": "InProgress"}
        moto.memory[update["id"]] = subject
    else:
        return reply
    return Reply(200, [], json.dumps({"update": update}).encode())


@corrects("UpdateNodegroupConfig")
def the_desired_size_stays_within_the_limits(call: Call, moto: Moto) -> Reply:
    body = json.loads(call.body)
    if "scalingConfig" not in body:
        return moto.send(call)
    group = moto.client.describe_nodegroup(
        clusterName=call.params["name"], nodegroupName=call.params["nodegroupName"]
    )
    sizes = group["nodegroup"]["scalingConfig"] | body["scalingConfig"]
    size = sizes.get("desiredSize", 0)
    if "desiredSize" in sizes and not sizes.get("minSize", 0) <= size <= sizes.get("maxSize", size):
        return error(call, "InvalidParameterException", "The desired size is outside the limits.")
    return moto.send(replace(call, body=json.dumps(body | {"scalingConfig": sizes}).encode()))


@corrects("TagResource", "UntagResource", "DescribeNodegroup", "DescribeFargateProfile")
def the_tags_of_groups_and_profiles_can_change(call: Call, moto: Moto) -> Reply:
    if not call.mutating:
        reply = moto.send(call)
        if reply.ok:
            [(sort, item)] = json.loads(reply.body).items()
            tags = (item.get("tags") or {}) | moto.memory.get(item[f"{sort}Arn"], {})
            item["tags"] = {key: value for key, value in tags.items() if value is not None}
            reply.body = json.dumps({sort: item}).encode()
        return reply
    target = urlsplit(call.target)
    arn = unquote(target.path.removeprefix("/tags/"))
    if ":nodegroup/" not in arn and ":fargateprofile/" not in arn:
        return moto.send(call)
    removed = dict.fromkeys(parse_qs(target.query).get("tagKeys", []))
    moto.memory.setdefault(arn, {}).update(removed or json.loads(call.body)["tags"])
    return Reply(200, [], b"{}")


@corrects("UntagResource")
def every_named_tag_is_removed(call: Call, moto: Moto) -> Reply:
    """moto removes only the first."""
    target = urlsplit(call.target)
    replies = [
        moto.send(replace(call, target=f"{target.path}?{urlencode({'tagKeys': key})}"))
        for key in parse_qs(target.query)["tagKeys"]
    ]
    return replies[-1]


@corrects("CreateNodegroup")
def each_node_group_has_its_own_size(call: Call, moto: Moto) -> Reply:
    """In moto, those made without one share a default, and an update of one changes it for all."""
    default = {"scalingConfig": {"minSize": 1, "maxSize": 2, "desiredSize": 2}}
    return moto.send(replace(call, body=json.dumps(default | json.loads(call.body)).encode()))


@corrects("CreateCluster", "UpdateClusterConfig", "DescribeCluster")
def a_cluster_keeps_its_authentication_mode(call: Call, moto: Moto) -> Reply:
    reply = moto.send(call)
    if not reply.ok:
        return reply
    body = json.loads(call.body or "{}")
    cluster = (call.region, body.get("name") or call.params["name"])
    mode = body.get("accessConfig", {}).get("authenticationMode")
    if mode or call.operation == "CreateCluster":
        moto.memory[cluster] = mode or "CONFIG_MAP"
    if call.operation == "DescribeCluster":
        access = {"accessConfig": {"authenticationMode": moto.memory.get(cluster, "CONFIG_MAP")}}
        reply.body = json.dumps({"cluster": json.loads(reply.body)["cluster"] | access}).encode()
    return reply
