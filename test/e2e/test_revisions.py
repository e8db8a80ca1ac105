"""Composition revisions: how they are listed, and which one a composite follows."""

import base64
import json
import re
from pathlib import Path

import pytest

from harness.checks import assert_all_ready, clear_line
from harness.compositions import composition, down, instance, template, xrd
from harness.manifests import EXTERNAL_NAME, manifest, submit
from harness.programs import old_release
from harness.secrets import MARKER

APP = xrd("XApp", "App")
MANUAL = {"compositionUpdatePolicy": "Manual"}


def version(text, *more, **labels):
    """A Composition of one Secret, whose label shows which version made it."""
    note = {"apiVersion": "v1", "kind": "Secret", "metadata": {"namespace": "default"}}
    note["metadata"]["labels"] = {"version": text}
    named = down("spec.id", "metadata.name")
    entry = template("note", note, named, readinessChecks=[{"type": "None"}])
    return composition("XApp", entry, *more, labels=labels)


def app(name, **spec):
    return instance("App", name, id=name, **spec)


def on(name):
    return MANUAL | {"compositionRevisionRef": {"name": name}}


def channel(name):
    return {"compositionRevisionSelector": {"matchLabels": {"channel": name}}}


def versions(refold):
    notes = [each["metadata"] for each in refold.resources() if each["kind"] == "Secret"]
    return {each["name"]: each["labels"]["version"] for each in notes}


def revisions(refold, *flags):
    """{number: name}"""
    listed = json.loads(refold.run("get", "compositionrevisions", "-o", "json", *flags).stdout)
    return {each["spec"]["revision"]: each["metadata"]["name"] for each in listed["items"]}


def followed(refold, name):
    return refold.get("app", name)["status"]["compositionRevisionRef"]["name"]


def test_each_content_is_one_revision(refold):
    submit(refold, "apply", APP, version("a"))
    annotated = version("a")
    annotated["metadata"]["annotations"] = {"note": "no new revision"}
    submit(refold, "apply", annotated)
    submit(refold, "apply", version("a", channel="stable"))
    submit(refold, "apply", version("b"))
    names = revisions(refold)
    assert list(names) == [1, 2, 3]
    assert revisions(refold, "-l", "channel=stable") == {2: names[2]}

    submit(refold, "apply", version("a"), app("one"))
    assert revisions(refold) == {2: names[2], 3: names[3], 4: names[1]}
    rows = [line.split() for line in refold.run("get", "comprev").stdout.splitlines()]
    assert [row[:4] + row[5:] for row in rows[1:]] == [
        [names[2], "2", "XApp", "0", "channel=stable"],
        [names[3], "3", "XApp", "0", "-"],
        [names[1], "4", "XApp", "1", "-"],
    ]
    assert_all_ready(refold, 5)
    clear_line(refold.run("get", "comprev", "xapp-0", status=1), "not found")
    refold.run("replay", "--verify")


def test_revisions_change_only_with_their_composition(refold):
    submit(refold, "apply", APP, version("a"))
    submit(refold, "apply", version("b"))
    names = revisions(refold)
    first = refold.get("compositionrevision", names[1])
    for command in ("apply", "delete"):
        clear_line(submit(refold, command, first, status=2), "apply or delete its Composition")
    clear_line(refold.run("delete", "comprev", names[1], status=1), "its Composition")
    assert revisions(refold) == names
    submit(refold, "delete", version("b"))
    assert revisions(refold) == {}
    submit(refold, "apply", version("b"))
    assert revisions(refold) == {1: names[2]}


def test_a_prune_takes_revisions_only_with_their_composition(refold):
    def prune(*kept, status=0):
        return submit(refold, "apply", *kept, flags=("--prune", "-l", "set=a"), status=status)

    in_set = {"labels": {"set": "a"}}
    kept, other = instance("App", "kept", in_set, id="kept", **MANUAL), version("x", set="a")
    other["metadata"]["name"] = "other"
    prune(APP, version("a", set="a"), kept)
    prune(version("b", set="a"), kept)
    names = revisions(refold, "-l", "set=a")
    assert (list(names), versions(refold)) == ([1, 2], {"kept": "a"})

    assert "Composition/xapp" in prune(kept, other, status=1).stderr
    prune(version("b", set="a"), kept)
    assert (revisions(refold), versions(refold)) == (names, {"kept": "a"})

    submit(refold, "delete", kept)
    prune(other)
    assert [name.split("-")[0] for name in revisions(refold).values()] == ["other"]


def test_a_manual_claim_moves_only_when_it_names_a_revision(refold):
    submit(refold, "apply", APP, version("a"), app("free"), app("kept", **MANUAL))
    submit(refold, "apply", version("b"), app("late", **MANUAL))
    submit(refold, "apply", version("c"))
    names = revisions(refold)
    assert versions(refold) == {"free": "c", "kept": "a", "late": "b"}
    assert [followed(refold, each) for each in ("kept", "late", "free")] == list(names.values())

    moves = app("kept", **on(names[2])), app("free", **on(names[1])), app("late")
    assert "Secret/default/kept" in submit(refold, "plan", *moves).stdout
    submit(refold, "apply", *moves)
    assert versions(refold) == {"free": "a", "kept": "b", "late": "c"}
    submit(refold, "apply", app("kept", **MANUAL))
    assert versions(refold)["kept"] == "b"

    history = refold.run("history").stdout
    refold.run("worker", "--once")
    assert [line for line in refold.run("history").stdout.splitlines() if "App/" in line] == [
        line for line in history.splitlines() if "App/" in line
    ]


def test_pinning_claims_along_with_an_edit_keeps_the_edit_from_them(refold):
    names = [f"app{i}" for i in range(6)]
    submit(refold, "apply", APP, version("a"), *map(app, names))
    submit(refold, "apply", version("b"), *(app(name, **MANUAL) for name in names))
    assert versions(refold) == dict.fromkeys(names, "a")


def test_a_selector_follows_its_channel(refold):
    claims = app("canary"), app("rest", **channel("stable"))
    submit(refold, "apply", APP, version("a", channel="stable"), *claims)
    submit(refold, "apply", version("b", channel="canary"))
    assert versions(refold) == {"canary": "b", "rest": "a"}
    submit(refold, "apply", version("b", channel="stable"))
    assert versions(refold) == {"canary": "b", "rest": "b"}


@pytest.mark.parametrize(
    "default",
    [
        {"defaultCompositionUpdatePolicy": "Manual"},
        {"defaultCompositionRevisionSelector": {"matchLabels": {"channel": "stable"}}},
    ],
)
def test_a_v2_composite_overrides_the_default_of_its_xrd(refold, default):
    own = {"compositionUpdatePolicy": "Automatic"} | channel("canary")
    first = version("a", channel="stable")
    submit(refold, "apply", xrd("XApp", api="v2", **default), first, instance("XApp", "x", id="x"))
    submit(refold, "apply", version("b", channel="canary"))
    assert versions(refold) == {"x": "a"}
    submit(refold, "apply", instance("XApp", "x", id="x", crossplane=own))
    assert versions(refold) == {"x": "b"}


@pytest.mark.parametrize("typo", [on("xapp-0000000"), channel("stabel")])
def test_a_revision_that_does_not_exist_holds_the_claim(refold, typo):
    submit(refold, "apply", APP, version("a", channel="stable"), app("one", **MANUAL))
    submit(refold, "apply", version("b"))
    names = revisions(refold)
    held = submit(refold, "apply", app("one", **typo), status=1)
    clear_line(held, rf"^XApp.*no revision.*{names[2]} \(2\), {names[1]} \(1, channel=stable\)")
    assert versions(refold) == {"one": "a"}
    refold.run("delete", "app", "one")
    assert versions(refold) == {}


def test_naming_a_revision_without_manual_gives_a_warning(refold):
    claim = app("one", compositionRevisionRef={"name": "xapp-0000000"})
    applied = submit(refold, "apply", APP, version("a"), claim)
    assert "no effect unless compositionUpdatePolicy is Manual" in applied.stderr


def test_a_move_that_loses_data_needs_approval(refold, proxy):
    queue = template("queue", manifest("sqs.Queue", ""))
    submit(refold, "apply", APP, version("a", queue), app("one", **MANUAL))
    submit(refold, "apply", version("b"))
    held = submit(refold, "apply", app("one", **on(revisions(refold)[2])), status=1)
    assert "refold approve" in held.stderr
    assert not proxy.calls_to("DeleteQueue")
    refold.run("approve", "app", "one")
    assert proxy.calls_to("DeleteQueue")


def test_a_setting_that_a_move_adds_is_a_side_effect(refold):
    bucket = template("bucket", manifest("s3.Bucket", "", {EXTERNAL_NAME: "files"}))
    settings = {"bucket": "files", "versioningConfiguration": {"status": "Enabled"}}
    setting = template("versions", manifest("s3.BucketVersioning", "", **settings))
    submit(refold, "apply", APP, version("a", bucket), app("one", **MANUAL))
    submit(refold, "apply", version("a", bucket, setting))
    submit(refold, "apply", app("one", **on(revisions(refold)[2])))
    assert re.search("BucketVersioning/.*applied as a side effect", refold.run("history").stdout)


def test_a_secret_of_an_earlier_revision_stays_sealed(refold):
    first = version("a")
    first["spec"]["resources"][0]["patches"].append(down("spec.word", "stringData.word"))
    submit(refold, "apply", APP, first, app("one", word="old", **MANUAL))
    submit(refold, "apply", version("b"))
    submit(refold, "apply", app("one", word=MARKER, **MANUAL))
    shown = refold.run("get", "Secret.v1", "one", "--reveal", "-o", "json").stdout
    assert base64.b64decode(json.loads(shown)["data"]["word"]).decode() == MARKER
    for file in Path(refold.log).glob("log.db*"):
        assert MARKER.encode() not in file.read_bytes()


def test_a_claim_from_release_0_1_can_be_pinned_along_with_the_first_edit(refold, proxy):
    def team(text):
        user = manifest("iam.User", "", {EXTERNAL_NAME: "ada"}, tags={"version": text})
        del user["spec"]["forProvider"]["region"]
        return composition("XApp", template("user", user))

    new, refold.binary = refold.binary, old_release()
    submit(refold, "apply", APP, team("a"), app("one"))
    submit(refold, "apply", team("b"))
    refold.binary = new
    assert list(revisions(refold)) == [1, 2]
    proxy.calls.clear()
    submit(refold, "apply", team("c"), app("one", **MANUAL))
    assert followed(refold, "one") == revisions(refold)[2]
    assert not proxy.writes
