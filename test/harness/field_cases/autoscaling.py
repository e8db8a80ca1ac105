"""Values for the fields of EC2 Auto Scaling's group."""

from harness.field_cases.common import ROLE, Variant, arn, client
from harness.tasks import REGION


def mixed(_, parents):
    template = {"launchTemplateId": parents["launchTemplate"]["id"], "version": "$Latest"}
    needs = {"vcpuCount": {"min": 2}, "memoryMib": {"min": 4096}}
    return {
        "launchTemplate": None,
        "desiredCapacityType": "vcpu",
        "mixedInstancesPolicy": {
            "instancesDistribution": {"onDemandBaseCapacity": 1},
            "launchTemplate": {
                "launchTemplateSpecification": template,
                "override": [{"instanceRequirements": needs}],
            },
        },
    }


def configured(tasks, _):
    client(tasks, "autoscaling").create_launch_configuration(
        LaunchConfigurationName="old", ImageId="ami-12345678", InstanceType="t3.micro"
    )
    return {
        "launchTemplate": None,
        "launchConfiguration": "old",
        "vpcZoneIdentifier": None,
        "availabilityZones": [f"{REGION}a"],
        "forceDelete": True,
    }


VARIANTS = {
    "autoscaling.AutoscalingGroup": [
        Variant(
            {
                "availabilityZoneDistribution": {"capacityDistributionStrategy": "balanced-only"},
                "capacityRebalance": True,
                "capacityReservationSpecification": {"capacityReservationPreference": "none"},
                "context": "reserved",
                "defaultCooldown": 120,
                "defaultInstanceWarmup": 45,
                "desiredCapacity": 0,
                "enabledMetrics": ["GroupMaxSize", "GroupMinSize"],
                "forceDeleteWarmPool": True,
                "healthCheckGracePeriod": 90,
                "healthCheckType": "ELB",
                "initialLifecycleHook": [
                    {"name": "boot", "lifecycleTransition": "autoscaling:EC2_INSTANCE_LAUNCHING"}
                ],
                "instanceMaintenancePolicy": {
                    "minHealthyPercentage": 90,
                    "maxHealthyPercentage": 120,
                },
                "maxInstanceLifetime": 86400,
                "placementGroup": "close",
                "protectFromScaleIn": True,
                "serviceLinkedRoleArn": ROLE,
                "terminationPolicies": ["OldestInstance"],
                "warmPool": {"minSize": 1, "poolState": "Running"},
            },
            edit={
                "trafficSource": [
                    {"identifier": arn("elasticloadbalancing", "targetgroup/a/1"), "type": "elbv2"}
                ]
            },
        ),
        Variant(mixed),
        Variant(configured),
    ]
}
UNSENT = {
    "autoscaling.AutoscalingGroup": "ignoreFailedScalingActivities metricsGranularity "
    "waitForCapacityTimeout"
}
