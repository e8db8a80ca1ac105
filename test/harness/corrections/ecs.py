"""ECS as AWS runs it."""

import json
import time
from dataclasses import replace
from typing import Any

from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.replies import Reply, error

Json = dict[str, Any]

INVALID = "InvalidParameterException"
# The members of a service's create and update that moto gets. The others are kept here.
FOR_MOTO = ("cluster", "service", "serviceName", "taskDefinition", "desiredCount", "tags")
IN_DEPLOYMENT = ("serviceConnectConfiguration", "volumeConfigurations", "vpcLatticeConfigurations")
NEW_SERVICE = {
    "availabilityZoneRebalancing": "DISABLED",
    "deploymentConfiguration": {
        "deploymentCircuitBreaker": {"enable": False, "rollback": False},
        "maximumPercent": 200,
        "minimumHealthyPercent": 100,
        "strategy": "ROLLING",
        "bakeTimeInMinutes": 0,
    },
    "enableECSManagedTags": False,
    "enableExecuteCommand": False,
    "healthCheckGracePeriodSeconds": 0,
    "placementConstraints": [],
    "placementStrategy": [],
}


def _with(call: Call, params: Json) -> Call:
    return replace(call, params=params, body=json.dumps(params).encode())


def _answer(reply: Reply, output: Json) -> Reply:
    return replace(reply, body=json.dumps(output).encode())


def _name(name_or_arn: str) -> str:
    return name_or_arn.rpartition("/")[2]


def _live_services(moto: Moto, cluster: str) -> list[Json]:
    arns = moto.client.list_services(cluster=cluster)["serviceArns"]
    found = (
        moto.client.describe_services(cluster=cluster, services=arns)["services"] if arns else []
    )
    return [each for each in found if each["status"] != "INACTIVE"]


@corrects("ListServices")
def a_deleted_service_is_not_listed(call: Call, moto: Moto) -> Reply:
    reply = moto.send(call)
    if not reply.ok:
        return reply
    services = _live_services(moto, call.params.get("cluster", "default"))
    return _answer(reply, {"serviceArns": [each["serviceArn"] for each in services]})


@corrects("ListClusters")
def a_deleted_cluster_is_not_listed(call: Call, moto: Moto) -> Reply:
    arns = moto.client.list_clusters()["clusterArns"]
    found = moto.client.describe_clusters(clusters=arns)["clusters"]
    live = [each["clusterArn"] for each in found if each["status"] != "INACTIVE"]
    return _answer(moto.send(call), {"clusterArns": live})


@corrects("DeleteCluster")
def services_keep_a_cluster(call: Call, moto: Moto) -> Reply:
    known = moto.client.describe_clusters(clusters=[call.params["cluster"]])["clusters"]
    if known and _live_services(moto, call.params["cluster"]):
        return error(call, "ClusterContainsServicesException", "Services are active.")
    return moto.send(call)


@corrects("DescribeClusters")
def a_clusters_namespace_is_shown_as_an_arn(call: Call, moto: Moto) -> Reply:
    reply = moto.send(call)
    output = json.loads(reply.body)
    for cluster in output.get("clusters", []):
        name = cluster.pop("serviceConnectDefaults", {}).get("namespace")
        prefix = (
            cluster["clusterArn"].replace(":ecs:", ":servicediscovery:").partition(":cluster")[0]
        )
        if name:
            arn = name if name.startswith("arn:") else f"{prefix}:namespace/ns-{name}"
            cluster["serviceConnectDefaults"] = {"namespace": arn}
    return _answer(reply, output)


@corrects("ListTaskDefinitions")
def revisions_can_be_listed_newest_first(call: Call, moto: Moto) -> Reply:
    reply = moto.send(call)
    arns = json.loads(reply.body)["taskDefinitionArns"]
    step = -1 if call.params.get("sort") == "DESC" else 1
    return _answer(reply, {"taskDefinitionArns": arns[::step]})


@corrects("RegisterTaskDefinition", "DescribeTaskDefinition")
def a_revision_is_filled_in(call: Call, moto: Moto) -> Reply:
    reply = moto.send(call)
    if not reply.ok:
        return reply
    output = json.loads(reply.body)
    revision = output["taskDefinition"]
    kept = {name: call.params[name] for name in call.params.keys() & {"enableFaultInjection"}}
    revision |= moto.memory.setdefault(revision["taskDefinitionArn"], kept)
    for name in revision.keys() & {"cpu", "memory"}:
        if (number := revision[name].rstrip(" vCPUGB")) != revision[name]:
            revision[name] = str(int(float(number) * 1024))
    for container in revision["containerDefinitions"]:
        container["systemControls"] = container.get("systemControls", [])
        container["environment"].sort(key=lambda variable: variable["name"], reverse=True)
        for port in container["portMappings"]:
            port.setdefault("protocol", "tcp")
            shared = revision["networkMode"] == "awsvpc"
            port.setdefault("hostPort", port["containerPort"] if shared else 0)
    return _answer(reply, output)


def _why_invalid(call: Call, settings: Json) -> str | None:
    request, is_daemon = call.params, settings.get("schedulingStrategy") == "DAEMON"
    if is_daemon and "desiredCount" in request:
        return "The daemon scheduling strategy does not support a desired count."
    if call.operation == "CreateService":
        return None if is_daemon or "desiredCount" in request else "DesiredCount is missing."
    if "capacityProviderStrategy" in request and not request.get("forceNewDeployment"):
        return "To change the capacity provider strategy, you must force a new deployment."
    fixed = request.keys() & {"networkConfiguration", "platformVersion", "taskDefinition"}
    if fixed and settings.get("deploymentController") == {"type": "CODE_DEPLOY"}:
        return "Unable to update this on services with a CODE_DEPLOY deployment controller."
    return None


def _show(service: Json, settings: Json, moto: Moto) -> None:
    service.pop("networkConfiguration", None)
    service |= {name: settings[name] for name in settings.keys() - IN_DEPLOYMENT}
    if settings.get("capacityProviderStrategy"):
        service.pop("launchType", None)
    if not (named := service.get("taskDefinition", "arn:")).startswith("arn:"):
        revision = moto.client.describe_task_definition(taskDefinition=named)["taskDefinition"]
        service["taskDefinition"] = revision["taskDefinitionArn"]
    for deployment in service["deployments"]:
        deployment |= {name: settings[name] for name in settings.keys() & IN_DEPLOYMENT}
        deployment["rolloutState"] = "COMPLETED"


@corrects("CreateService", "UpdateService", "DescribeServices")
def a_service_keeps_all_its_settings(call: Call, moto: Moto) -> Reply:
    place = call.region, _name(call.params.get("cluster", "default"))
    if not call.mutating:
        reply = moto.send(call)
        output = json.loads(reply.body)
        for service in output.get("services", []):
            _show(service, moto.memory.get((place, service["serviceName"]), {}), moto)
        return _answer(reply, output)
    key = place, _name(call.params.get("serviceName") or call.params["service"])
    new = NEW_SERVICE | {"createdAt": time.time()}
    old = new if call.operation == "CreateService" else moto.memory.get(key, new)
    given = {"roleArn" if name == "role" else name: call.params[name] for name in call.params}
    settings = old | {
        name: given[name] for name in given.keys() - {*FOR_MOTO, "forceNewDeployment"}
    }
    settings = {name: value for name, value in settings.items() if value != ""}
    block = "deploymentConfiguration"
    settings[block] = old[block] | settings[block]
    if reason := _why_invalid(call, settings):
        return error(call, INVALID, reason)
    reply = moto.send(_with(call, {name: given[name] for name in given.keys() & FOR_MOTO}))
    if reply.ok:
        moto.memory[key] = settings
    return reply
