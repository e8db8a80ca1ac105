"""Application Auto Scaling as AWS runs it."""

import json
from dataclasses import replace

from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.documents import output_of, picked, reply_with, request_of
from harness.proxy.replies import Reply, error

SUBJECT = ("ServiceNamespace", "ResourceId", "ScalableDimension")
PREDICTIVE = "PredictiveScalingPolicyConfiguration"


@corrects("DeregisterScalableTarget", "PutScalingPolicy", "DeleteScalingPolicy")
def policies_need_their_target_and_go_with_it(call: Call, moto: Moto) -> Reply:
    subject = picked(call.params, *SUBJECT)
    targets = moto.client.describe_scalable_targets(**picked(subject, "ServiceNamespace"))
    if subject not in [picked(each, *SUBJECT) for each in targets["ScalableTargets"]]:
        return error(call, "ObjectNotFoundException", "No scalable target is registered.")
    policies = moto.client.describe_scaling_policies(**subject)["ScalingPolicies"]
    names = [each["PolicyName"] for each in policies if picked(each, *SUBJECT) == subject]
    if call.operation == "DeleteScalingPolicy" and call.params["PolicyName"] not in names:
        return error(call, "ObjectNotFoundException", "No scaling policy found.")
    for name in names if call.operation == "DeregisterScalableTarget" else []:
        moto.client.delete_scaling_policy(PolicyName=name, **subject)
    return moto.send(call)


@corrects("RegisterScalableTarget", "*Resource")
def a_target_has_tags(call: Call, moto: Moto) -> Reply:
    request = request_of(call)
    if call.operation == "RegisterScalableTarget":
        if (reply := moto.send(call)).ok:
            arn = output_of(call, reply)["ScalableTargetARN"]
            moto.memory.setdefault(arn, request.get("Tags", {}))
        return reply
    if (tags := moto.memory.get(request["ResourceARN"])) is None:
        return error(call, "ResourceNotFoundException", "No such target.", 404)
    tags |= request.get("Tags", {})
    for key in request.get("TagKeys", []):
        tags.pop(key, None)
    return reply_with(call, {} if call.mutating else {"Tags": tags})


@corrects("PutScalingPolicy", "DescribeScalingPolicies")
def a_policy_may_be_predictive(call: Call, moto: Moto) -> Reply:
    """moto holds it as a policy of steps. It also ignores the names that a read asks for."""
    if PREDICTIVE in call.params:
        steps = {"StepScalingPolicyConfiguration": picked(call.params, PREDICTIVE)}
        request = call.params | steps | {"PolicyType": "StepScaling"}
        return moto.send(replace(call, body=json.dumps(request).encode()))
    if not (reply := moto.send(call)).ok or call.mutating:
        return reply
    output, names = json.loads(reply.body), call.params.get("PolicyNames")
    policies = [
        each for each in output["ScalingPolicies"] if not names or each["PolicyName"] in names
    ]
    for each in policies:
        if PREDICTIVE in each.get("StepScalingPolicyConfiguration", {}):
            each |= each.pop("StepScalingPolicyConfiguration") | {"PolicyType": "PredictiveScaling"}
    return reply_with(call, output | {"ScalingPolicies": policies})


@corrects("DescribeScalableTargets")
def the_newer_namespaces_are_known(call: Call, moto: Moto) -> Reply:
    if call.params["ServiceNamespace"] in ("elasticache", "neptune", "workspaces"):
        return reply_with(call, {"ScalableTargets": []})
    return moto.send(call)
