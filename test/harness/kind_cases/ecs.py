"""The cases of ECS's kinds."""

import json

from harness.kind_cases.common import Case, corrected, nothing

CONTAINER = {"name": "web", "image": "nginx", "memory": 128}
VARIABLES = [{"name": name, "value": "1"} for name in "AB"]
COMMANDS = {"executeCommandConfiguration": {"logging": "NONE"}}
BREAKER = {"enable": True, "rollback": True}


def containers(**members):
    return json.dumps([CONTAINER | members])


def active(items):
    return [
        item | {"Tags": [{"Key": t["key"], "Value": t["value"]} for t in item.get("tags", [])]}
        for item in items
        if item["status"] == "ACTIVE"
    ]


def in_cluster(tasks):
    revision = tasks.make("ecs.TaskDefinition", family="app", containerDefinitions=containers())
    cluster = tasks.make("ecs.Cluster", _name=tasks.unused("parent"))
    return {"cluster": cluster.id, "taskDefinition": revision.id}


def look_at_cluster(ecs, it):
    parts = ["TAGS", "SETTINGS", "CONFIGURATIONS"]
    return active(ecs.describe_clusters(clusters=[it.id], include=parts)["clusters"])


def look_at_revision(ecs, it):
    found = ecs.describe_task_definition(taskDefinition=it.id, include=["TAGS"])
    return active([found["taskDefinition"] | {"tags": found.get("tags", [])}])


def look_at_service(_, it):
    where = {"cluster": it.inputs["cluster"], "services": [it.id]}
    return active(corrected(it).describe_services(include=["TAGS"], **where)["services"])


def insights(value):
    return [{"name": "containerInsights", "value": value}]


CASES = {
    "ecs.Cluster": Case(
        nothing,
        lambda n: {"_name": f"c{n}", "setting": insights("enabled")},
        look_at_cluster,
        [
            ({"setting": insights("enhanced")}, {"settings": insights("enhanced")}),
            ({"configuration": COMMANDS}, {"configuration": COMMANDS}),
        ],
    ),
    "ecs.TaskDefinition": Case(
        nothing,
        lambda n: {
            "family": "web",
            "containerDefinitions": containers(
                image=f"nginx:{n}", environment=VARIABLES, portMappings=[{"containerPort": 80}]
            ),
        },
        look_at_revision,
        [({}, {"family": "web"})],
        ids=lambda ecs, _: ecs.list_task_definitions()["taskDefinitionArns"],
    ),
    "ecs.Service": Case(
        in_cluster,
        lambda n: {"_name": f"web{n}", "desiredCount": 1},
        look_at_service,
        [
            (
                {"desiredCount": 2, "enableExecuteCommand": True},
                {"desiredCount": 2, "enableExecuteCommand": True},
            ),
            ({"deploymentCircuitBreaker": BREAKER, "deploymentMaximumPercent": 150}, {}),
        ],
    ),
}
