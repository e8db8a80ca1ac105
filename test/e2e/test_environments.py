"""Compositions that take values from EnvironmentConfigs."""

import json

import pytest
import yaml

from harness.compositions import composition, down, instance, template, up, xrd
from harness.manifests import EXTERNAL_NAME, manifest, submit

TEAM = xrd("XTeam", "Team")
SOURCES = {"environmentConfigs": [{"ref": {"name": "shared"}}]}


def config(**data):
    kind = {"apiVersion": "apiextensions.crossplane.io/v1alpha1", "kind": "EnvironmentConfig"}
    return kind | {"metadata": {"name": "shared"}, "data": data}


def from_environment(source, target):
    return down(source, target, type="FromEnvironmentFieldPath")


def team(*resources, mode="Resources", **environment):
    made = composition("XTeam", *resources)
    spec = made["spec"]
    if mode == "Resources":
        spec["environment"] = environment
        return made
    patching = {"environment": {"patches": environment.pop("patches", [])}}
    inputs = {
        "environment-configs": {"spec": environment},
        "patch-and-transform": patching | {"resources": spec.pop("resources")},
    }
    spec["pipeline"] = [
        {"step": name, "functionRef": {"name": f"function-{name}"}, "input": given}
        for name, given in inputs.items()
    ]
    return made


USER = template(
    "a",
    manifest("iam.User", "", {EXTERNAL_NAME: "a"}),
    from_environment("owner", "spec.forProvider.tags.owner"),
)


def owner(cloud):
    tags = cloud.client("iam").list_user_tags(UserName="a")["Tags"]
    return {tag["Key"]: tag["Value"] for tag in tags}["owner"]


@pytest.mark.parametrize("mode", ["Resources", "Pipeline"])
def test_an_edit_of_the_environment_reaches_the_cloud(refold, cloud, mode):
    made = team(USER, mode=mode, patches=[up("owner", "status.owner")], **SOURCES)
    submit(refold, "apply", TEAM, made, config(owner="ada"), instance("Team", "one"))
    assert owner(cloud) == "ada"
    submit(refold, "apply", config(owner="grace"))
    assert owner(cloud) == "grace"
    assert refold.get("team", "one")["status"]["owner"] == "grace"


def planned_for_users(refold, *manifests):
    plan = refold.run("plan", "-f", "-", "-o", "json", stdin=yaml.safe_dump_all(manifests))
    changes = json.loads(plan.stdout)["changes"]
    return [each["action"] for each in changes if each["resource"].startswith("User/")]


BY_LABEL = {"type": "Selector", "selector": {"mode": "Multiple"}}
BY_LABEL["selector"]["matchLabels"] = [{"key": "tier", "type": "Value", "value": "gold"}]


@pytest.mark.parametrize("source", [{"ref": {"name": "shared"}}, BY_LABEL], ids=["name", "label"])
def test_the_plan_of_a_config_alone_shows_what_its_composites_would_do(refold, source):
    def gold(owner):
        return config(owner=owner) | {"metadata": {"name": "shared", "labels": {"tier": "gold"}}}

    made = team(USER, environmentConfigs=[source])
    submit(refold, "apply", TEAM, made, gold("ada"), instance("Team", "one"))
    assert planned_for_users(refold, gold("ada")) == []
    assert planned_for_users(refold, gold("grace")) == ["update"]


def test_the_apply_of_a_config_alone_waits_for_its_composites(engine, cloud, tmp_path):
    file = tmp_path / "team.yaml"
    first = [TEAM, team(USER, **SOURCES), config(owner="ada"), instance("Team", "one")]
    file.write_text(yaml.safe_dump_all(first))
    engine.apply(file)
    file.write_text(yaml.safe_dump(config(owner={"not": "text"})))
    assert "tags.owner" in engine.apply(file, status=1).stderr
    file.write_text(yaml.safe_dump(config(owner="grace")))
    engine.apply(file)
    assert owner(cloud) == "grace"


def test_neither_a_retry_nor_a_mistyped_fix_of_a_held_edit_passes(refold):
    user = template("a", manifest("iam.User", ""), from_environment("fate", "spec.deletionPolicy"))
    made = team(user, **SOURCES)
    submit(refold, "apply", TEAM, made, config(fate="Orphan"), instance("Team", "one"))
    for _ in range(2):
        held = submit(refold, "apply", config(faet="Orphan"), status=1)
        assert "or what they require, or run `refold approve" in held.stderr
    assert 'not "orphan"' in submit(refold, "apply", config(fate="orphan"), status=1).stderr
    submit(refold, "apply", config(fate="Orphan"))


def test_render_says_that_it_looks_for_a_config_only_in_its_files(refold):
    files = [TEAM, team(USER, **SOURCES), instance("Team", "one")]
    said = refold.run("render", "-f", "-", stdin=yaml.safe_dump_all(files), status=2).stderr
    assert said.count("the files have no EnvironmentConfig") == 1
    files.append(config(owner="ada"))
    assert not refold.run("render", "-f", "-", stdin=yaml.safe_dump_all(files)).stderr


def warnings_of(refold, made):
    return refold.run("validate", "-f", "-", stdin=yaml.safe_dump_all([TEAM, made])).stderr


def test_patches_from_an_environment_that_nothing_has_filled_give_a_warning(refold):
    made = team(USER, mode="Pipeline", **SOURCES)
    choose, patch = made["spec"]["pipeline"]
    remote = {"step": "own", "functionRef": {"name": "function-own"}}

    def said(*steps):
        return warnings_of(refold, made | {"spec": made["spec"] | {"pipeline": list(steps)}})

    assert "before step environment-configs has filled it" in said(patch, choose)
    for text in (said(patch), said(patch, remote), warnings_of(refold, team(USER))):
        assert "nothing fills it" in text
    from_claim = team(USER, patches=[down("spec.owner", "owner")])
    for text in (said(choose, patch), said(remote, patch), warnings_of(refold, from_claim)):
        assert "warning" not in text


def test_a_repeated_step_name_and_a_mistyped_built_in_give_warnings(refold):
    made = team(USER, mode="Pipeline", **SOURCES)
    step = {"step": "patch-and-transform", "functionRef": {"name": "function-auto-redy"}}
    made["spec"]["pipeline"].append(step)
    said = warnings_of(refold, made)
    assert "patch-and-transform is used twice" in said
    assert "did you mean function-auto-ready?" in said


def test_a_missing_config_holds_its_composite_until_it_comes(refold, cloud):
    held = submit(refold, "apply", TEAM, team(USER, **SOURCES), instance("Team", "one"), status=1)
    assert "EnvironmentConfig shared: doesn't exist" in held.stdout + held.stderr
    assert planned_for_users(refold, config(owner="ada")) == ["create"]
    submit(refold, "apply", config(owner="ada"))
    assert owner(cloud) == "ada"


def test_harm_from_an_edit_of_the_environment_waits_for_approval(refold, cloud):
    base = manifest("cloudwatchlogs.Group", "", {EXTERNAL_NAME: "kept"}, region="eu-north-1")
    group = template("g", base, from_environment("days", "spec.forProvider.retentionInDays"))
    claim = instance("Team", "one")
    submit(refold, "apply", TEAM, team(group, **SOURCES), config(days=30), claim)
    submit(refold, "apply", config(days=1), status=None)
    (found,) = cloud.client("logs", "eu-north-1").describe_log_groups()["logGroups"]
    assert found["retentionInDays"] == 30
    assert "refold approve" in json.dumps(refold.get("team", "one"))


@pytest.mark.parametrize(("stored", "read"), [("db", "db.word"), ("db.word", "db.word")])
def test_a_field_that_reaches_a_secret_through_the_environment_is_sealed(refold, stored, read):
    base = {"apiVersion": "v1", "kind": "Secret", "metadata": {"namespace": "default"}}
    secret = template("s", base, from_environment(f"own.{read}", "stringData.word"))
    made = team(secret, patches=[down(f"spec.{stored}", f"own.{stored}")])
    claim = instance("Team", "one", db={"word": "hunter2-hunter2", "size": "small"})
    submit(refold, "apply", TEAM, made, claim)
    assert refold.get("team", "one")["spec"]["db"]["size"] == "small"
    assert "hunter2" not in json.dumps(refold.resources())
