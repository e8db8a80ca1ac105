"""A secret's rotation and policy as AWS runs them."""

import json

from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.replies import Reply, error

DELETED = "You can't perform this operation on the secret because it was marked for deletion."


@corrects("RotateSecret", "CancelRotateSecret", "DescribeSecret", "*ResourcePolicy")
def a_rotation_is_a_setting(call: Call, moto: Moto) -> Reply:
    """moto keeps only the days, and would start a container to run the function."""
    try:
        secret = moto.client.describe_secret(SecretId=call.params["SecretId"])
    except moto.client.exceptions.ResourceNotFoundException:
        return error(call, "ResourceNotFoundException", "Can't find the specified secret.")
    kept = moto.memory.setdefault(secret["ARN"], {})
    if call.operation == "DescribeSecret":
        reply = moto.send(call)
        return Reply(200, reply.headers, json.dumps(json.loads(reply.body) | kept).encode())
    if "DeletedDate" in secret:
        return error(call, "InvalidRequestException", DELETED)
    if call.operation.endswith("Policy"):
        return moto.send(call)
    if call.operation == "RotateSecret":
        if {"AutomaticallyAfterDays", "ScheduleExpression"} <= call.params["RotationRules"].keys():
            return error(call, "InvalidParameterException", "Give only one schedule.")
        kept |= {name: call.params[name] for name in call.params if name.startswith("Rotation")}
        kept["RotationRules"] = {"AutomaticallyAfterDays": 1} | kept["RotationRules"]
    kept["RotationEnabled"] = call.operation == "RotateSecret"
    return Reply(200, [], json.dumps({"ARN": secret["ARN"], "Name": secret["Name"]}).encode())
