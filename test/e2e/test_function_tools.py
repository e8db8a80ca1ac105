"""What `render`, `plan`, `permissions` and the commands that explain do with functions."""

import base64
import json

import pytest
import yaml

from harness.compositions import VERSION, composition, down, instance, template, xrd
from harness.functions import passing_on
from harness.manifests import EXTERNAL_NAME, manifest, submit

ENVIRONMENT = {"apiVersion": "apiextensions.crossplane.io/v1beta1", "kind": "EnvironmentConfig"}
PASSWORD = "correct-horse-battery"
CREDENTIALS = [
    {"name": "db", "source": "Secret", "secretRef": {"name": "db", "namespace": "default"}}
]


def platform():
    made = composition("XTeam")
    made["spec"] = {
        "compositeTypeRef": {"apiVersion": VERSION, "kind": "XTeam"},
        "mode": "Pipeline",
        "pipeline": [
            {"step": "members", "functionRef": {"name": "function-team"}},
            {"step": "ready", "functionRef": {"name": "function-auto-ready"}},
        ],
    }
    return [xrd("XTeam", "Team"), made]


def team(*members, **more):
    return instance("Team", "shop", members=list(members), **more)


def secret(name, password):
    metadata = {"name": name, "namespace": "default"}
    return {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": metadata,
        "stringData": {"password": password},
    }


def desiring(request, resources, **more):
    wanted = {
        name: {"resource": each | {"metadata": each.get("metadata", {})}}
        for name, each in resources.items()
    }
    return passing_on(request, desired={"resources": wanted}, **more)


def a_user_for_each_member(request):
    spec = request["observed"]["composite"]["resource"]["spec"]
    users = {
        name: manifest("iam.User", name, {EXTERNAL_NAME: name}, path=spec.get("path", "/"))
        for name in spec["members"]
    }
    results = [{"severity": "SEVERITY_WARNING", "message": "teams are \x1b[2Jold"}]
    return desiring(request, users, results=results)


@pytest.fixture
def function(functions, refold):
    served = functions("function-team", a_user_for_each_member)
    refold.env["REFOLD_FUNCTIONS"] = served.setting
    return served


def offline(refold, command, *manifests, flags=(), status=0):
    return refold.run(
        command, "-f", "-", *flags, stdin=yaml.safe_dump_all(manifests), status=status
    )


def rendered(process):
    return [(each["kind"], each) for each in yaml.safe_load_all(process.stdout)]


def test_render_calls_functions(refold, function):
    done = offline(refold, "render", *platform(), team("ada", "bob"))
    assert [kind for kind, _ in rendered(done)] == ["XTeam", "User", "User"]
    assert "step members" in done.stderr
    assert "teams are" in done.stderr
    assert "\x1b" not in done.stderr

    fatal = [{"severity": "SEVERITY_FATAL", "message": "no such team"}]
    function.answer = lambda request: passing_on(request, results=fatal)
    assert "no such team" in offline(refold, "render", *platform(), team(), status=2).stderr
    function.stop()
    assert function.address in offline(refold, "render", *platform(), team(), status=1).stderr
    del refold.env["REFOLD_FUNCTIONS"]
    failed = offline(refold, "render", *platform(), team(), status=2)
    assert "--function function-team=" in failed.stderr


def test_an_address_under_a_mistyped_name_is_pointed_out(refold, function):
    refold.env["REFOLD_FUNCTIONS"] = f"function-taem={function.address}\r"  # from a CRLF file
    said = offline(refold, "render", *platform(), team("ada"), status=2).stderr
    assert "function-team has no address" in said and "an address for function-taem" in said


def test_render_and_why_know_what_functions_require(refold, function):
    def answer(request):
        selector = ENVIRONMENT | {"matchLabels": {"labels": {"stage": "prod"}}}
        found = request.get("requiredResources", {}).get("env", {}).get("items", [])
        users = {
            each["resource"]["data"]["user"]: manifest("iam.User", each["resource"]["data"]["user"])
            for each in found
        }
        return desiring(request, users, requirements={"resources": {"env": selector}})

    function.answer = answer
    configs = [
        ENVIRONMENT
        | {
            "metadata": {"name": stage, "labels": {"stage": stage}},
            "data": {"user": f"{stage}-user"},
        }
        for stage in ("prod", "test")
    ]
    done = offline(refold, "render", *platform(), *configs, team())
    assert [each["metadata"]["name"] for _, each in rendered(done)[1:]] == ["prod-user"]

    submit(refold, "apply", *platform(), *configs, team())
    for config, actor in zip(configs, ("eve", "mallory"), strict=True):
        config["data"]["user"] += "-2"
        submit(refold, "apply", config, flags=("--actor", actor), status=None)
    refold.run("worker", "--once", status=None)
    why = refold.run("why", "user", "prod-user-2").stdout
    assert (
        "step members (function-team) adds prod-user-2; requires each EnvironmentConfig with stage=prod"
        in why
    )
    assert "because EnvironmentConfig/prod: applied by eve" in why
    assert "mallory" not in why


def test_render_prints_kinds_that_refold_lacks_and_no_secret(refold, function):
    release = {
        "apiVersion": "helm.crossplane.io/v1beta1",
        "kind": "Release",
        "spec": {"chart": "x"},
    }
    function.answer = lambda request: desiring(
        request, {"chart": release, "db": secret("db", PASSWORD)}
    )
    done = offline(refold, "render", *platform(), team())
    assert dict(rendered(done))["Release"]["spec"] == {"chart": "x"}
    assert "Secret" in dict(rendered(done))
    assert "Release" in done.stderr
    assert PASSWORD not in done.stdout + done.stderr
    assert "Y29ycmVjdC1ob3JzZS1iYXR0ZXJ5" not in done.stdout
    assert not list(refold.home.parent.glob("log*"))


@pytest.mark.parametrize("version", ["apps.upbound.io/v1", "test.example.org/v1"])
def test_only_render_takes_a_base_of_a_kind_that_refold_lacks(refold, version):
    base = {"apiVersion": version, "kind": "Deployment", "metadata": {}}
    made = composition("XTeam", template("app", base, down("spec.size", "spec.replicas")))
    manifests = xrd("XTeam", "Team"), made, team(size=3)
    done = offline(refold, "render", *manifests)
    assert dict(rendered(done))["Deployment"]["spec"] == {"replicas": 3}
    assert "resource app can't be applied" in done.stderr
    assert "defined differently" in offline(refold, "render", *manifests, team(), status=2).stderr
    assert "Deployment" in offline(refold, "validate", *manifests, status=2).stderr


def test_permissions_cover_what_functions_compose_now(refold, function):
    done = offline(refold, "permissions", *platform(), team("ada"))
    assert "iam:CreateUser" in done.stdout
    assert "function-team" in done.stderr
    assert "give a claim" in offline(refold, "permissions", *platform(), status=2).stderr


def changes(refold, *manifests, status=0):
    done = offline(refold, "plan", *manifests, flags=("-o", "json"), status=status)
    report = json.loads(done.stdout)
    users = (each for each in report["changes"] if each["resource"].startswith("User/"))
    return {each["resource"]: each["action"] for each in users}, report["problems"]


def test_plan_calls_functions_and_writes_nothing(refold, function, proxy):
    assert changes(refold, *platform(), team("ada")) == ({"User/ada": "create"}, [])
    assert not proxy.writes
    submit(refold, "apply", *platform(), team("ada", "bob"))
    events = len(refold.history())
    assert changes(refold, team("ada", "bob")) == ({}, [])
    assert changes(refold, team("ada", "cy")) == ({"User/bob": "delete", "User/cy": "create"}, [])

    function.stop()
    found, problems = changes(refold, team("ada", "cy"), status=1)
    assert found == {}
    assert any(function.address in each["message"] for each in problems)
    del refold.env["REFOLD_FUNCTIONS"]
    assert changes(refold, team("ada", "bob")) == ({}, [])
    assert "--function" in offline(refold, "plan", team("ada"), status=1).stderr
    assert len(refold.history()) == events


def test_the_journal_explains_each_step_without_the_function(refold, function, tmp_path):
    submit(refold, "apply", *platform(), team("ada", "bob"))
    submit(refold, "apply", team("ada", "cy", path="/new/"), flags=("--actor", "eve"))
    function.stop()
    history = refold.run("history", "composite", "--type", "Answered").stdout
    for words in (
        "its functions ask for 2 resources",
        "step members (function-team) adds ada, cy",
        "step members, warning: teams are",
        '+ resources.cy: "User"',
        '- resources.bob: "User"',
        '~ resources.ada.spec.forProvider.path: "/" -> "/new/"',
    ):
        assert words in history
    assert "\x1b" not in history
    assert "(function-team) adds ada, cy" in refold.run("describe", "composite").stdout
    why = refold.run("why", "user", "cy").stdout
    assert why.index("its functions ask for") < why.index("applied by eve")
    refold.run("replay", "--html", tmp_path / "page.html")
    assert "function-team adds ada, cy; warning" in (tmp_path / "page.html").read_text()


def test_plan_follows_values_through_a_function_and_shows_its_failure(refold, function):
    def answer(request):
        users = {"ada": manifest("iam.User", "ada")}
        seen = request["observed"].get("resources", {}).get("ada", {}).get("resource", {})
        if arn := seen.get("status", {}).get("atProvider", {}).get("arn"):
            users["bob"] = manifest("iam.User", "bob", tags={"boss": arn})
        return desiring(request, users)

    function.answer = answer
    shown = offline(refold, "plan", *platform(), team()).stdout
    assert "(known after User/ada)" in shown
    assert "may ask for more" in shown

    fatal = [{"severity": "SEVERITY_FATAL", "message": "no such team"}]
    function.answer = lambda request: passing_on(request, results=fatal)
    failed = offline(refold, "plan", *platform(), team(), flags=("--detailed-exitcode",), status=3)
    assert "step members: no such team" in failed.stdout


def test_the_plan_of_a_steps_credentials_shows_what_they_change(refold, function):
    def answer(request):
        encoded = request["credentials"]["db"]["credentialData"]["data"]["password"]
        name = "ada" if base64.b64decode(encoded).decode() == PASSWORD else "bob"
        return desiring(request, {name: manifest("iam.User", name)})

    function.answer = answer
    manifests = [*platform(), secret("db", PASSWORD), team()]
    manifests[1]["spec"]["pipeline"][0]["credentials"] = CREDENTIALS
    submit(refold, "apply", *manifests)
    found, _ = changes(refold, secret("db", "another-password"))
    assert found == {"User/ada": "delete", "User/bob": "create"}


def test_no_command_shows_a_secret_that_a_function_copies(refold, function):
    def answer(request):
        encoded = request["credentials"]["db"]["credentialData"]["data"]["password"]
        password = base64.b64decode(encoded).decode()
        copy = secret(
            "copy",
            f"{password}{len(request['observed']['composite']['resource']['spec']['members'])}",
        )
        results = [{"severity": "SEVERITY_WARNING", "message": f"{password} is weak"}]
        return desiring(request, {"copy": copy}, results=results)

    function.answer = answer
    manifests = [*platform(), secret("db", PASSWORD), team()]
    manifests[1]["spec"]["pipeline"][0]["credentials"] = CREDENTIALS
    runs = [offline(refold, command, *manifests) for command in ("render", "plan", "apply")]
    runs.append(submit(refold, "apply", team("ada")))
    runs += [refold.run(command, "composite") for command in ("history", "describe", "trace")]
    for run in runs:
        assert PASSWORD not in run.stdout + run.stderr
        assert "${sealed" not in run.stdout + run.stderr
    assert "(secret) is weak" in runs[0].stderr
