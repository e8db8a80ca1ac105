"""The cases of Application Auto Scaling's kinds."""

from harness.kind_cases.common import Case, corrected, nothing, tag_list

READS = {"serviceNamespace": "dynamodb", "scalableDimension": "dynamodb:table:ReadCapacityUnits"}
LIMITS = {"minCapacity": 1, "maxCapacity": 10}


def on_target(tasks):
    subject = READS | {"resourceId": f"table/{tasks.unused('parent')}"}
    tasks.make("appautoscaling.Target", **subject, **LIMITS)
    return subject


def look_at_target(_, it):
    scaling = corrected(it)
    listing = scaling.describe_scalable_targets(
        ServiceNamespace="dynamodb", ResourceIds=[it.inputs["resourceId"]]
    )
    return [
        each
        | {
            "Tags": tag_list(
                scaling.list_tags_for_resource(ResourceARN=each["ScalableTargetARN"])["Tags"]
            )
        }
        for each in listing["ScalableTargets"]
    ]


def look_at_policy(_, it):
    listing = corrected(it).describe_scaling_policies(
        ServiceNamespace="dynamodb", ResourceId=it.inputs["resourceId"]
    )
    return [each for each in listing["ScalingPolicies"] if each["PolicyName"] == it.id]


def steps(cooldown):
    step = {"metricIntervalLowerBound": "0", "scalingAdjustment": 2}
    settings = {
        "adjustmentType": "ChangeInCapacity",
        "cooldown": cooldown,
        "stepAdjustment": [step],
    }
    return {"stepScalingPolicyConfiguration": settings}


CASES = {
    "appautoscaling.Target": Case(
        nothing,
        lambda n: READS | LIMITS | {"resourceId": f"table/t{n}"},
        look_at_target,
        [({"maxCapacity": 20}, {"MinCapacity": 1, "MaxCapacity": 20})],
        in_moto=False,
    ),
    "appautoscaling.Policy": Case(
        on_target,
        lambda n: {"_name": f"p{n}", "policyType": "StepScaling"} | steps(60),
        look_at_policy,
        [
            (
                steps(120),
                {
                    "StepScalingPolicyConfiguration": {
                        "AdjustmentType": "ChangeInCapacity",
                        "Cooldown": 120,
                        "StepAdjustments": [
                            {"MetricIntervalLowerBound": 0, "ScalingAdjustment": 2}
                        ],
                    }
                },
            )
        ],
        in_moto=False,
    ),
}
