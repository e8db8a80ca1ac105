"""The case of EC2 Auto Scaling's group."""

from harness.cloud import Cloud
from harness.kind_cases.common import Case, corrected
from harness.kind_cases.elbv2 import in_zones
from harness.tasks import REGION


def with_template(tasks):
    made = (
        Cloud(tasks.endpoint)
        .client("ec2", REGION)
        .create_launch_template(
            LaunchTemplateName=tasks.unused("parent"),
            LaunchTemplateData={"ImageId": "ami-12345678", "InstanceType": "t3.micro"},
        )
    )
    return {
        "launchTemplate": {"id": made["LaunchTemplate"]["LaunchTemplateId"]},
        "vpcZoneIdentifier": in_zones(tasks)["subnets"][:1],
    }


def look(_, it):
    listing = corrected(it).describe_auto_scaling_groups(AutoScalingGroupNames=[it.id])
    return [
        group | {each["Key"]: (each["Value"], each["PropagateAtLaunch"]) for each in group["Tags"]}
        for group in listing["AutoScalingGroups"]
    ]


def tag(key, value, *, propagates):
    return {"tag": [{"key": key, "value": value, "propagateAtLaunch": propagates}]}


CASES = {
    "autoscaling.AutoscalingGroup": Case(
        with_template,
        lambda n: (
            {"_name": f"g{n}", "minSize": 0, "maxSize": 2} | tag("old", "x", propagates=False)
        ),
        look,
        [
            ({"maxSize": 4}, {"MaxSize": 4, "HealthCheckGracePeriod": 300, "old": ("x", False)}),
            (tag("team", "a", propagates=True), {"team": ("a", True), "old": None}),
            (
                {"suspendedProcesses": ["AZRebalance"]},
                {"SuspendedProcesses": [{"ProcessName": "AZRebalance"}]},
            ),
        ],
    ),
}
