"""What the generic tests can't see of ECS's kinds."""

import json

import pytest

from harness.checks import only
from harness.kind_cases import CASES
from harness.kind_cases.ecs import containers
from harness.manifests import EXTERNAL_NAME, submit
from harness.refold import external_name
from harness.tasks import REGION, Managed


def resource(kind, name="web", **fields):
    return {
        "apiVersion": "ecs.aws.upbound.io/v1beta2",
        "kind": kind,
        "metadata": {"name": name},
        "spec": {"forProvider": {"region": REGION} | fields},
    }


def revision(image, **fields):
    text = containers(image=image)
    return resource("TaskDefinition", family="web", containerDefinitions=text, **fields)


def test_a_service_moves_to_a_new_revision_before_the_old_one_goes(refold, proxy, cloud):
    it = {"name": "web"}
    service = resource("Service", clusterRef=it, taskDefinitionRef=it, desiredCount=1)
    submit(refold, "apply", resource("Cluster"), revision("nginx:1"), service)
    proxy.calls.clear()
    submit(refold, "apply", revision("nginx:2"))
    assert [call.operation for call in proxy.writes] == [
        "RegisterTaskDefinition",
        "UpdateService",
        "DeregisterTaskDefinition",
    ]
    submit(refold, "apply", revision("nginx:3", skipDestroy=True))
    arns = cloud.client("ecs", REGION).list_task_definitions()["taskDefinitionArns"]
    assert [arn[-5:] for arn in arns] == ["web:2", "web:3"]


def test_a_family_as_the_external_name_adopts_its_newest_revision(refold, proxy, cloud):
    for image in ("nginx:1", "nginx:2"):
        cloud.client("ecs", REGION).register_task_definition(
            family="web", containerDefinitions=json.loads(containers(image=image))
        )
    manifest = revision("nginx:2")
    manifest["metadata"]["annotations"] = {EXTERNAL_NAME: "web"}
    refold.run("apply", "--adopt", "-f", "-", stdin=json.dumps(manifest))
    assert external_name(refold.get("TaskDefinition", "web")).endswith("/web:2")
    assert [call.operation for call in proxy.writes] == ["TagResource"]


def test_an_unknown_default_does_not_replace_a_revision(refold, proxy):
    def fill_in(_, act):
        reply = act()
        reply.body = reply.body.replace(b'"image"', b'"stopTimeout": 30, "image"')
        return reply

    proxy.when("DescribeTaskDefinition", times=None).do(fill_in)
    submit(refold, "apply", revision("nginx:1"))
    refold.run("worker", "--once")
    assert len(proxy.writes) == 1


def test_containers_may_be_in_cloudformations_spelling(tasks, proxy):
    given = [{"Name": "web", "Image": "nginx", "Memory": 64, "DockerLabels": {"Team": "a"}}]
    tasks.make("ecs.TaskDefinition", family="web", containerDefinitions=json.dumps(given))
    sent = only(only(proxy.writes).params["containerDefinitions"])
    assert sent == {"name": "web", "image": "nginx", "memory": 64, "dockerLabels": {"Team": "a"}}


def test_a_misspelt_member_of_a_container_is_refused(tasks):
    inputs = {"family": "web", "containerDefinitions": containers(enviroment=[])}
    assert "enviroment" in Managed(tasks, "ecs.TaskDefinition", inputs).attempt("create")["message"]


def test_a_service_may_name_its_revision_in_any_way(tasks):
    case = CASES["ecs.Service"]
    service = tasks.make("ecs.Service", **case.parents(tasks) | case.inputs(0))
    arn = service.inputs["taskDefinition"]
    for name in ("app", "app:1", arn.removesuffix(":1"), "ap", "app:11"):
        service.inputs["taskDefinition"] = name
        assert bool(service.read()["differs"]) == (name in ("ap", "app:11")), name


@pytest.mark.parametrize(
    ("waits", "state", "presence", "fails"),
    [
        (False, "IN_PROGRESS", "ready", False),
        (True, "IN_PROGRESS", "pending", False),
        (False, "FAILED", "pending", True),
    ],
)
def test_a_deployment_decides_readiness(tasks, proxy, waits, state, presence, fails):
    case = CASES["ecs.Service"]
    inputs = case.parents(tasks) | case.inputs(0) | {"waitForSteadyState": waits}
    service = tasks.make("ecs.Service", **inputs)

    def in_state(_, act):
        reply = act()
        reply.body = reply.body.replace(b"COMPLETED", state.encode())
        return reply

    proxy.when("DescribeServices").do(in_state)
    found = service.read()["found"]
    assert (found["presence"], "failedState" in found["fields"]) == (presence, fails)


@pytest.mark.parametrize(
    ("field", "spellings", "other"),
    [
        ("memory", ["1GB", "1 gb", "1024"], "2GB"),
        ("cpu", [".25 vCPU", "256"], "0.5 vcpu"),
    ],
)
def test_only_another_value_makes_a_revision(refold, proxy, field, spellings, other):
    for count, values in enumerate((spellings, [other]), 1):
        for value in values:
            submit(refold, "apply", revision("nginx:1", **{field: value}))
        assert len(proxy.calls_to("RegisterTaskDefinition")) == count
