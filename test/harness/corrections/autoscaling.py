"""EC2 Auto Scaling as AWS runs it."""

from typing import Any

from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.documents import output_of, picked, reply_with, request_of
from harness.proxy.replies import Reply, error

# What moto forgets, at the create or at an update.
DEFAULTS = {
    "AvailabilityZoneDistribution": {"CapacityDistributionStrategy": "balanced-best-effort"},
    "CapacityReservationSpecification": {"CapacityReservationPreference": "default"},
    "HealthCheckGracePeriod": 0,
    "EnabledMetrics": [],
    "SuspendedProcesses": [],
    "TrafficSources": [],
}
SETTINGS = (
    *DEFAULTS,
    *("CapacityRebalance", "Context", "DefaultCooldown", "DefaultInstanceWarmup"),
    *("DesiredCapacityType", "InstanceMaintenancePolicy", "MaxInstanceLifetime", "PlacementGroup"),
    *("ServiceLinkedRoleARN", "TerminationPolicies"),
)
CLEARING = (-1, "", {"MinHealthyPercentage": -1, "MaxHealthyPercentage": -1})
LAUNCHES = ("LaunchConfigurationName", "LaunchTemplate", "MixedInstancesPolicy")
# For each call that changes a list: the list, the parameter, an entry's name, and whether it adds.
LISTS = {
    "SuspendProcesses": ("SuspendedProcesses", "ScalingProcesses", "ProcessName", True),
    "ResumeProcesses": ("SuspendedProcesses", "ScalingProcesses", "ProcessName", False),
    "EnableMetricsCollection": ("EnabledMetrics", "Metrics", "Metric", True),
    "DisableMetricsCollection": ("EnabledMetrics", "Metrics", "Metric", False),
    "AttachTrafficSources": ("TrafficSources", "TrafficSources", "Identifier", True),
    "DetachTrafficSources": ("TrafficSources", "TrafficSources", "Identifier", False),
}


@corrects("*AutoScalingGroup", "*WarmPool", *LISTS)
def a_groups_name_is_checked(call: Call, moto: Moto) -> Reply:
    name = call.params["AutoScalingGroupName"]
    found = moto.client.describe_auto_scaling_groups(AutoScalingGroupNames=[name])[
        "AutoScalingGroups"
    ]
    if call.operation == "CreateAutoScalingGroup":
        return error(call, "AlreadyExists", "The group exists.") if found else moto.send(call)
    if not found:
        return error(call, "ValidationError", f"AutoScalingGroup name not found - {name}")
    is_in_use = found[0]["Instances"] or "WarmPoolConfiguration" in found[0]
    is_forced = call.params.get("ForceDelete") == "true"
    if call.operation == "DeleteAutoScalingGroup" and is_in_use and not is_forced:
        return error(call, "ResourceInUse", "The group still has instances or a warm pool.")
    return moto.send(call)


def _change_list(kept: dict[str, Any], operation: str, request: dict[str, Any]) -> None:
    member, parameter, key, adds = LISTS[operation]
    given = [each if isinstance(each, dict) else {key: each} for each in request[parameter]]
    given = [picked(request, "Granularity") | each for each in given]
    names = [each[key] for each in given]
    kept[member] = [each for each in kept[member] if each[key] not in names] + given * adds


@corrects("CreateAutoScalingGroup", "UpdateAutoScalingGroup", "DescribeAutoScalingGroups", *LISTS)
def a_group_keeps_its_settings(call: Call, moto: Moto) -> Reply:
    request = request_of(call)
    name = request.get("AutoScalingGroupName")
    if call.operation in LISTS:
        _change_list(moto.memory[name], call.operation, request)
        return reply_with(call, {})
    if not (reply := moto.send(call)).ok:
        return reply
    if call.mutating:
        kept = dict(DEFAULTS) if call.operation.startswith("Create") else moto.memory[name]
        kept |= {k: None if v in CLEARING else v for k, v in picked(request, *SETTINGS).items()}
        if launch := picked(request, *LAUNCHES):
            kept |= dict.fromkeys(LAUNCHES) | launch
        moto.memory[name] = kept
        return reply
    output = output_of(call, reply)
    for group in output["AutoScalingGroups"]:
        template = group.get("LaunchTemplate", {})
        group |= moto.memory.get(group["AutoScalingGroupName"], {})
        if group.get("LaunchTemplate"):  # with both its id and its name
            group["LaunchTemplate"] = template | group["LaunchTemplate"]
    return reply_with(call, output)
