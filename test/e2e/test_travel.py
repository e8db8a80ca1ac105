"""The past, and the journal as a file: --at, diff, replay, export and import."""

import json
import os
import random
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from harness import exports
from harness.checks import only
from harness.engines import KafkaEngine
from harness.manifests import EXTERNAL_NAME, manifest, submit
from harness.refold import external_name

ROOT = Path(__file__).parents[2]
GOLDEN = ROOT / "test" / "golden" / "format-1.avro"
RECORD = json.loads(GOLDEN.with_suffix(".json").read_text())
SEED = int(os.environ.get("REFOLD_SEED", "1"))


def replay(refold, *flags):
    return json.loads(refold.run("replay", "-o", "json", *flags).stdout)


def vpc(name, annotations=None, **tags):
    return manifest("ec2.VPC", name, annotations, cidrBlock="10.0.0.0/16", tags=tags)


def now():
    return (datetime.now(UTC) - timedelta(milliseconds=1)).isoformat()


def cut_at(entries, last):
    """The cut of docs/reference/commands.md."""
    own = [each for each in entries if each["partition"] == last["partition"]]
    kept = [each for each in own if each["offset"] <= last["offset"]]
    time = max(each["event"]["time"] for each in kept)
    ended = {last["partition"]}
    for entry in entries:
        if entry["offset"] and entry["event"]["time"] > time:
            ended.add(entry["partition"])
        if entry["partition"] not in ended:
            kept.append(entry)
    return kept


def start_with_a_long_journal(refold):
    """A short one gets no snapshot."""
    file = refold.home / "long.avro"
    starts = [entry for entry in exports.read(GOLDEN) if not entry["offset"]]
    exports.rewrite(GOLDEN, file, starts)
    digest = replay(refold, "--log", file)["digest"]
    exports.rewrite(GOLDEN, file, [*starts, starts[0] | {"offset": 2500}], digest)
    refold.env["REFOLD_LOG"] += "-long"
    refold.run("import", file)


@pytest.mark.parametrize(
    ("number", "later"), [(1, {"Reinstated", "Answered", "Confirmed"}), (2, set())]
)
def test_the_golden_log_has_every_event_and_folds_to_its_digest(refold, number, later):
    golden = GOLDEN.with_stem(f"format-{number}")
    record = json.loads(golden.with_suffix(".json").read_text())
    types = {path.name.split(".")[0] for path in (ROOT / "schemas" / "events").glob("*.v1.avsc")}
    assert {entry["type"] for entry in exports.read(golden)} == types - {"Desired", *later}
    run = refold.run("replay", "--verify", "-o", "json", "--log", golden)
    assert json.loads(run.stdout) | {"types": record["types"]} == record
    assert re.match(r"[1-9]\d* recorded digests checked", run.stderr)


@pytest.mark.sampled(1)
@pytest.mark.parametrize("snapshots", [True, False], ids=["snapshots", "none"])
def test_the_past_is_what_was_live_then(engine, refold, proxy, tmp_path, snapshots):
    draw = random.Random(SEED + snapshots)
    folder = tmp_path / "snapshots"
    refold.env["REFOLD_SNAPSHOT_DIR"] = str(folder)
    refold.env["REFOLD_SNAPSHOTS"] = "on" if snapshots else "off"
    if snapshots:
        start_with_a_long_journal(refold)
    live = []

    def look():
        live.append((refold.resources(), now()))

    for step in range(4):
        path = tmp_path / "step.json"
        path.write_text(json.dumps(vpc(draw.choice("ab"), step=str(step))))
        rule = proxy.at_write().hold_request(look)  # with an intent open
        (engine.delete if step > 1 and draw.random() < 0.5 else engine.apply)(path)
        rule.cancel()
        look()
    engine.sweep()
    assert any(folder.glob("*.snapshot")) == snapshots
    file = tmp_path / "all.avro"
    refold.run("export", file)

    for log in (refold.log, file):
        for held, time in live:
            then = refold.run("get", "-o", "json", "--at", time, "--log", log)
            assert json.loads(then.stdout)["items"] == held
        assert "none differs" in refold.run("replay", "--verify", "--log", log).stderr
    # Without the copies of format 1's Created that fill the long journal's gap.
    entries = [e for e in exports.read(file) if e["event"].get("format") != 1 or not e["offset"]]
    for entry in (each for each in entries if each["offset"]):
        prefix = exports.rewrite(file, tmp_path / "prefix.avro", cut_at(entries, entry))
        expected = replay(refold, "--log", prefix)["digest"]
        for log in (refold.log, file):
            at = replay(refold, "--log", log, "--at", exports.position(entry))
            assert at["digest"] == expected


def test_skewed_clocks_cut_each_partition_at_one_place(refold, tmp_path):
    draw = random.Random(SEED)
    entries = exports.read(GOLDEN)
    for entry in entries:
        entry["event"]["time"] += timedelta(seconds=draw.randint(-2, 2) * bool(entry["offset"]))
    skewed = exports.rewrite(GOLDEN, tmp_path / "skewed.avro", entries)
    for entry in draw.sample(entries, 12):
        prefix = exports.rewrite(GOLDEN, tmp_path / "prefix.avro", cut_at(entries, entry))
        at = replay(refold, "--log", skewed, "--at", exports.position(entry))
        assert at == replay(refold, "--log", prefix)


def test_diff_shows_drift_that_no_edit_explains(refold, cloud):
    submit(refold, "apply", vpc("a", team="x"))
    then = now()
    cloud.client("ec2").create_tags(
        Resources=[external_name(refold.get("vpc", "a"))], Tags=[{"Key": "team", "Value": "z"}]
    )
    refold.run("worker", "--once", "--observe-only", status=None)
    assert '  status.atProvider.tags.team: "x" -> "z"' in refold.run("diff", "--from", then).stdout


def test_diff_and_describe_show_the_past(refold):
    submit(refold, "apply", vpc("a", team="x"), vpc("b"))
    then = now()
    submit(refold, "apply", vpc("a", team="y"), vpc("c"))
    submit(refold, "delete", vpc("b"))
    lines = refold.run("diff", "--from", then).stdout.splitlines()
    assert [line for line in lines if line[0] == " "] == [
        '  spec.forProvider.tags.team: "x" -> "y"'
    ]
    assert (
        "  status.atProvider.tags.team" in refold.run("diff", "--from", then, "-o", "wide").stdout
    )
    heads = [line.split("/")[1] for line in lines if not line.startswith(" ")]
    assert heads == ["a changed", "b deleted", "c created"]
    change = json.loads(refold.run("diff", "vpc", "a", "--from", then, "-o", "json").stdout)
    assert {"field": "status.atProvider.tags.team", "from": "x", "to": "y"} in change["fields"]
    assert refold.run("diff", "--from", then, "--to", then).stdout == ""
    assert "vpc-" in refold.run("describe", "vpc", "b", "--at", then).stdout
    refold.run("describe", "vpc", "c", "--at", then, status=1)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("get --at yesterday", "or PARTITION:OFFSET"),
        ("get --at 4:0", "has no partition 4"),
        ("get --at 0:99999", "the last event in that partition is 0:"),
        ("get --at 0:0 --watch", "leave out --at or --watch"),
        ("diff", "--from is missing"),
        ("diff --from 0:5 --to 0:0", "later than --to"),
        ("export backup", "ending in .avro"),
        ("pause", "read-only"),
        ("import missing.avro", "No such file"),
    ],
)
def test_bad_usage_names_its_cause(refold, words, complaint):
    assert complaint in refold.run(*words.split(), "--log", GOLDEN, status=2).stderr


def test_verify_names_the_first_digest_that_differs(refold, tmp_path):
    entries = exports.read(GOLDEN)
    altered = next(each for each in entries if each["event"].get("resource", "").endswith("/core"))
    altered["event"]["manifest"] = altered["event"]["fingerprint"] = ""
    sweep = next(each["event"] for each in entries if each["type"] == "Swept")
    at = only([each for each in sweep["positions"] if each["partition"] == altered["partition"]])
    forged = exports.rewrite(GOLDEN, tmp_path / "forged.avro", entries)
    said = refold.run("replay", "--verify", "--log", forged, status=1).stderr
    assert f"the state at {at['partition']}:{at['offset'] - 1} differs" in said
    assert "folds to the digest" in refold.run("import", forged, status=1).stderr
    assert not Path(refold.log).exists()


def test_a_torn_or_altered_export_is_refused(refold, tmp_path):
    whole = GOLDEN.read_bytes()
    draw = random.Random(SEED)
    header = whole.index(whole[-16:]) + 16
    damaged = [whole[:size] for size in (0, 3, 500, header, len(whole) - 1)] + [whole + b"\0"]
    for at in [100, header - 1, *draw.sample(range(len(whole)), 6)]:
        damaged.append(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
    for data in damaged:
        (tmp_path / "bad.avro").write_bytes(data)
        said = refold.run("import", tmp_path / "bad.avro", status=2).stderr
        assert "cannot read the export" in said
    assert not Path(refold.log).exists()


@pytest.mark.parametrize("target", ["embedded", "kafka"])
def test_import_keeps_offsets_across_gaps(refold, tmp_path, request, target):
    entries = [each for each in exports.read(GOLDEN) if each["type"] != "Swept"]
    gappy = exports.rewrite(GOLDEN, tmp_path / "gaps.avro", entries)
    if target == "kafka":
        refold.env["REFOLD_LOG"] = request.getfixturevalue("broker").fresh_log()
    for _ in range(2):
        assert RECORD["digest"] in refold.run("import", gappy).stdout
    refold.run("export", tmp_path / "again.avro")
    again = exports.read(tmp_path / "again.avro")
    added = [each["type"] for each in again if each not in entries]
    assert len(again) - len(added) == len(entries)
    assert (set(added), added.count("Moved")) == ({"Created", "Moved"}, 4)
    assert "holds a log already" in refold.run("import", GOLDEN, status=2).stderr


def test_an_import_that_was_cut_short_goes_on(refold):
    refold.run("import", GOLDEN)
    whole = replay(refold)
    with closing(sqlite3.connect(Path(refold.log) / "log.db")) as db, db:
        db.execute("DELETE FROM records WHERE id % (1 << 48) >= 3")
        db.execute("UPDATE heads SET next = min(next, 3)")
    refold.run("import", GOLDEN)
    assert replay(refold) == whole


def test_import_leaves_another_log_alone(refold):
    refold.run("init", "--partitions", "4")
    before = replay(refold)
    assert "holds a log already" in refold.run("import", GOLDEN, status=2).stderr
    assert replay(refold) == before


def test_workers_carry_on_after_a_move_to_kafka(refold, proxy, broker):
    submit(refold, "apply", vpc("a"), manifest("s3.Bucket", "assets"))
    before = refold.resources()
    refold.run("export", "move.avro")
    refold.env["REFOLD_LOG"] = broker.fresh_log()
    refold.run("import", "move.avro", "--replication", "1")
    proxy.calls.clear()
    refold.run("worker", "--once", *KafkaEngine.worker_flags)
    assert proxy.calls
    assert proxy.writes == []
    assert refold.resources() == before
    worker = refold.start("worker", *KafkaEngine.worker_flags)
    submit(refold, "apply", vpc("b"))
    submit(refold, "apply", vpc("c"))
    worker.stop()
    assert len(proxy.calls_to("CreateVpc")) == 2
    refold.run("replay", "--verify")


@pytest.mark.parametrize("remedy", ["name", "untag"])
def test_an_old_export_holds_creates_while_the_cloud_knows_more(refold, proxy, cloud, remedy):
    submit(refold, "apply", vpc("old"))
    refold.run("export", "old.avro")
    submit(refold, "apply", vpc("late"), manifest("s3.Bucket", "late"))
    late = external_name(refold.get("vpc", "late"))
    refold.env["REFOLD_LOG"] += "-restored"
    refold.run("import", "old.avro")
    proxy.calls.clear()

    submit(refold, "apply", manifest("s3.Bucket", "late"), status=None)
    held = submit(refold, "apply", vpc("late"), vpc("new"), flags=("--adopt",), status=1)
    assert re.search(f"{late} has the token rf-.*which this log lacks", held.stderr)
    assert proxy.calls_to("CreateVpc") == proxy.calls_to("CreateBucket") == []

    if remedy == "name":
        submit(refold, "apply", vpc("late", {EXTERNAL_NAME: late}))
    else:
        cloud.client("ec2").delete_tags(Resources=[late], Tags=[{"Key": "refold-log"}])
    submit(
        refold, "apply", vpc("new"), vpc("late", {EXTERNAL_NAME: late} if remedy == "name" else {})
    )
    assert len(proxy.calls_to("CreateVpc")) == (1 if remedy == "name" else 2)


def test_an_old_export_does_no_harm_by_undoing_what_came_later(refold, proxy, cloud):
    def group(days):
        return manifest("cloudwatchlogs.Group", "app", retentionInDays=days)

    user = manifest("iam.User", "gone")
    submit(refold, "apply", user, group(7))
    refold.run("export", "old.avro")
    submit(refold, "delete", user)
    submit(refold, "apply", group(365))
    refold.env["REFOLD_LOG"] += "-restored"
    refold.run("import", "old.avro")
    proxy.calls.clear()

    said = refold.run("worker", "--once", status=1).stderr
    assert re.search("User/gone.*deleted on purpose after the export", said)
    assert re.search("Group/app.*applied before the import changes retentionInDays", said)
    for label in ("tier=app", "tier-"):  # a patch confirms nothing
        refold.run("label", "all", "--all", label, status=1)
    assert proxy.writes == []
    submit(refold, "apply", user, group(7))
    assert cloud.client("logs").describe_log_groups()["logGroups"][0]["retentionInDays"] == 7
    assert cloud.client("iam").get_user(UserName="gone")


def test_the_manuals_query_runs(refold, proxy):
    proxy.at_write().fail("VpcLimitExceeded", "too many")
    submit(refold, "apply", vpc("a"), status=None)
    refold.run("export", "backup.avro")
    manual = (ROOT / "docs/reference/log.md").read_text().partition("## Exports")[2]
    query = manual.partition("```python\n")[2].partition("```")[0]
    printed = subprocess.check_output([sys.executable, "-c", query], cwd=refold.home, text=True)
    assert printed == "1 vpc.ec2.aws.upbound.io/a VpcLimitExceeded\n"
