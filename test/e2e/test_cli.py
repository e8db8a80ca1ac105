"""What a user types, and what comes back: flags, names, output and exit statuses."""

import json
import os
import pty
import re
import signal
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

import pytest
import yaml

from harness.checks import clear_line, lines_about, only
from harness.manifests import manifest, submit
from harness.waiting import PATIENCE, wait_until

USERS = "user.iam.aws.upbound.io"


def user(name, group="iam.aws.upbound.io", tags=None, **metadata):
    return {
        "apiVersion": f"{group}/v1beta1",
        "kind": "User",
        "metadata": {"name": name, **metadata},
        "spec": {"forProvider": {"tags": tags or {}}},
    }


def ec2(kind, name, **fields):
    return {
        "apiVersion": "ec2.aws.upbound.io/v1beta1",
        "kind": kind,
        "metadata": {"name": name},
        "spec": {"forProvider": {"region": "eu-north-1", **fields}},
    }


VPC = ec2("VPC", "core", cidrBlock="10.0.0.0/16")
SUBNET = ec2("Subnet", "core-a", cidrBlock="10.0.1.0/24", vpcIdRef={"name": "core"})


def start(refold, command, manifests, *flags):
    return refold.start(command, "-f", "-", *flags, stdin=yaml.safe_dump_all(manifests))


def apply(refold, *manifests, flags=(), status=0):
    return start(refold, "apply", manifests, "--timeout", "90s", *flags).wait(status)


def record(refold, *manifests):
    """Puts them in the log, and leaves the cloud alone."""
    return apply(refold, *manifests, flags=["--no-wait"])


def names(refold, *args):
    return [key.split("/", 1)[1] for key in refold.run("get", *args, "-o=name").stdout.split()]


def cloud_users(cloud):
    return [each["UserName"] for each in cloud.client("iam").list_users()["Users"]]


def test_help_covers_every_command(refold):
    overview = refold.run("--help").stdout
    assert overview == refold.run("help").stdout == refold.run().stdout
    commands = re.findall(r"^  ([a-z]+)  ", overview, re.MULTILINE)
    assert {"init", "apply", "delete", "get", "worker", "history"} <= set(commands)
    manual = (Path(__file__).parents[2] / "docs/reference/commands.md").read_text()
    for command in set(commands) - {"help"}:
        page = refold.run("help", command).stdout
        assert page == refold.run(command, "-h").stdout
        assert f"Usage: refold {command}" in page
        for word in [f"`{command}", *re.findall(r"--[a-z-]+|REFOLD_\w+", page + overview)]:
            assert word in manual
    assert re.fullmatch(r"refold \d+\.\d+\.\d+\n", refold.run("--version").stdout)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("aply", "did you mean apply?"),
        ("apply --timout 5s", "did you mean --timeout?"),
        ("--lgo somewhere get", "did you mean --log?"),
        ("get --adopt", "get has no flag --adopt"),
        ("get subnte", "did you mean subnet?"),
        ("get -o xml", "table|wide|json|yaml|name"),
        ("get -l", "--selector needs a value"),
        ("get -l a=b=c", "expected a comma at character 4"),
        ("get vpc core -l a", "either a NAME or -l"),
        ("get --log=", "--log takes a value"),
        ("get vpc/a subnet", "not KIND/NAME"),
        ("apply", "no manifests given"),
        ("apply x.yaml", "put -f before"),
        ("apply tfplan", "--plan before a saved plan"),
        ("plan -f - -out=tfplan", "did you mean --out?"),
        ("apply -f - -no-wait", "did you mean --no-wait?"),
        ("apply -f - -no-color", "apply has no flag -no-color"),
        ("pause -log prod", "did you mean --log?"),
        ("delete vpc a --actor --dry-run", "--actor needs a value"),
        ("plan --out -f -", "--out needs a value"),
        ("delete all -l env=dev -l app=shop", "join selectors with commas"),
        ("unpause vpc a", "did you mean resume?"),
        ("apply -f missing.yaml", "missing.yaml: No such file"),
        ("apply -f .", "no manifests found"),
        ("apply -f - --timeout soon", "a duration such as"),
        ("delete vpc", "no resource named"),
        ("delete all", "no resource named"),
        ("delete vpc a -f -", "either -f or names"),
        ("history --since yesterday", "'10m ago'"),
        ("init --partitions 0", "above zero"),
    ],
)
def test_misuse_is_one_line_and_makes_no_log(refold, words, complaint):
    refused = refold.run(*words.split(), status=2)
    assert complaint in only(refused.stderr.splitlines())
    assert refused.stdout == ""
    assert not Path(refold.log).exists()


def test_a_bad_variable_is_named_and_a_flag_overrides_it(refold):
    refold.env["REFOLD_CALL_TIMEOUT"] = "long"
    assert "REFOLD_CALL_TIMEOUT" in refold.run("init", status=2).stderr
    assert "4 partitions" in refold.run("--call-timeout=1s", "init", "--partitions", "4").stdout
    assert "4 partitions" in refold.run("init", "--call-timeout", "1s").stdout


def test_only_the_default_log_may_be_missing(refold):
    assert refold.log in refold.run("get", status=None).stderr
    assert refold.processes[-1].status != 0
    del refold.env["REFOLD_LOG"]
    assert "No resources" in refold.run("get").stderr
    assert refold.resources() == refold.history() == []
    assert yaml.safe_load(refold.run("get", "-oyaml").stdout)["items"] == []
    assert list(refold.home.iterdir()) == []


def test_one_bad_manifest_stops_them_all(refold):
    bad = ec2("VPC", "bad", cidrBlok="10.0.0.0/16")
    refused = apply(refold, VPC, bad, status=2)
    assert re.search(r"<stdin>:\d+: spec.forProvider.cidrBlok: .*cidrBlock", refused.stderr)
    assert not Path(refold.log).exists()


def test_folders(refold):
    (refold.home / "deep").mkdir()
    (refold.home / "deep" / "loop").symlink_to(refold.home)
    (refold.home / "notes.txt").write_text("{{{")
    for path in ("b.yml", "a.json", "deep/c.yaml"):
        (refold.home / path).write_text(json.dumps(user(Path(path).stem)))
    assert refold.run("validate", "-f", ".").stdout == f"{USERS}/a valid\n{USERS}/b valid\n"
    assert len(refold.run("validate", "-Rf", ".", "-f", "a.json").stdout.splitlines()) == 3


def test_apply_says_what_it_did(refold):
    first = apply(refold, user("a"), user("b"))
    assert first.stdout == f"{USERS}/a created\n{USERS}/b created\n"
    assert lines_about(first, "User/a") == ["User/a: creating", "User/a: ready (a)"]
    second = apply(refold, user("a"), user("b", tags={"team": "x"}))
    assert second.stdout == f"{USERS}/a unchanged\n{USERS}/b configured\n"
    assert 'User/b: updating tags.team unset -> "x"' in second.stderr
    assert "User/a" not in second.stderr


def test_one_cause_is_one_line(refold, proxy):
    proxy.secrets = {}
    failed = apply(refold, *(user(f"u{n}") for n in range(5)), status=1)
    assert re.match(r"(User/u\d,? ){3}and 2 more: ", clear_line(failed, "InvalidClientTokenId"))
    assert "created" not in failed.stdout


def test_a_missing_reference_is_reported_at_once(refold):
    failed = apply(refold, SUBNET, status=1)
    assert re.fullmatch(r"Subnet/core-a: .*VPC/core.*\n", failed.stderr)


def test_a_time_out_names_what_is_pending(refold, proxy):
    proxy.when("CreateVpc", times=None).throttle()
    failed = apply(refold, VPC, SUBNET, flags=["--timeout", "3s"], status=1)
    assert "VPC/core: " in clear_line(failed, "RequestLimitExceeded")
    assert "VPC/core" in clear_line(failed, "^Subnet/core-a")
    assert "timed out after 3s" in failed.stderr.splitlines()[-1]


@pytest.mark.parametrize("signals", [1, 2])
def test_an_interrupt_records_the_reply_unless_repeated(refold, proxy, signals):
    answer = threading.Event()
    held = proxy.when("CreateUser").hold_reply(lambda: answer.wait(PATIENCE))
    applying = start(refold, "apply", [user("a")], "--call-timeout", "100s")
    wait_until(lambda: held.hits, "the call")
    os.kill(applying.pid, signal.SIGTERM)
    wait_until(lambda: lines_about(applying, "interrupted"), "the first signal to be taken")
    if signals == 2:
        os.kill(applying.pid, signal.SIGTERM)
        applying.wait(-signal.SIGTERM)
    answer.set()
    applying.wait(1 if signals == 1 else None)
    assert ("Responded" in [event["type"] for event in refold.history()]) == (signals == 1)


def test_no_wait_admits_and_leaves_the_rest_to_a_worker(refold, cloud, proxy):
    assert record(refold, user("a")).stdout == f"{USERS}/a created\n"
    assert (names(refold), proxy.calls) == (["a"], [])
    assert refold.run("worker", "--once").stdout == "1 of 1 resource up to date\n"
    assert cloud_users(cloud) == ["a"]


def test_a_running_worker_does_the_work_and_once_waits_for_it(refold):
    worker = refold.start("worker", "--name", "w1")
    wait_until(lambda: lines_about(worker, "w1 is working"), "the worker")
    assert "User/a: ready" in apply(refold, user("a")).stderr
    assert {event["worker"] for event in refold.history() if "worker" in event} == {"w1"}
    once = refold.start("worker", "--once")
    wait_until(lambda: lines_about(once, "another process"), "a word about the lock")
    worker.stop()
    once.wait()
    assert "User/a: CreateUser succeeded" in worker.stderr


def test_no_folder_is_made_where_kafka_was_meant(refold, proxy):
    del refold.env["REFOLD_LOG"]
    for flags in (
        ["--log", "127.0.0.1:1/prod"],
        ["--log", "127.0.0.1:1"],
        ["--log", "kafka:/127.0.0.1:1/prod"],
        ["-X", "client.id=a"],
        ["--kafka-config", "client.properties"],
    ):
        clear_line(start(refold, "apply", [user("a")], *flags).wait(2), "kafka://HOST:PORT/PREFIX")
    assert not proxy.writes
    assert not list(refold.home.rglob("log.db"))
    refold.run("pause", "--log", "./127.0.0.1:1")


@pytest.mark.parametrize(
    "words",
    [
        "get -X sasl.password hunter2",
        "status -X sasl.password= hunter2",
        "status -X sasl.password = hunter2",
        "status -X sasl.password:hunter2",
        "-X sasl.password hunter2 get",
        "--kafka-property=sasl.oauthbearer.client.secret= hunter2 get",
    ],
)
def test_a_split_property_is_not_quoted(refold, words):
    assert "hunter2" not in clear_line(refold.run(*words.split(), status=2), "takes KEY=VALUE")


def test_pause_and_resume(refold, cloud):
    in_a_new_folder = refold.run("pause")
    assert in_a_new_folder.stdout == "cloud writes paused\n"
    clear_line(in_a_new_folder, "warning: there is no log in")
    assert refold.run("pause").stderr == ""
    assert "refold resume" in clear_line(apply(refold, user("a"), status=1), "User/a")
    refold.run("worker", "--once")
    assert refold.run("resume").stdout == "cloud writes resumed\n"
    refold.run("worker", "--once", "--observe-only")
    assert cloud_users(cloud) == []
    refold.run("worker", "--once")
    assert cloud_users(cloud) == ["a"]


def test_delete(refold, cloud):
    kept = user("kept", annotations={"refold.io/protect": "true"})
    apply(refold, user("alice"), user("b"), user("c"), kept)
    assert "did you mean alice?" in refold.run("delete", "user", "alise", status=1).stderr
    assert refold.run("delete", "user", "x", "--ignore-not-found").stderr == ""
    assert refold.run("delete", "users", "alice", "alice").stdout == f"{USERS}/alice deleted\n"
    refold.run("delete", "User/b")
    by_file = start(refold, "delete", [user("b"), user("c")]).wait()
    assert by_file.stdout == f"{USERS}/b already gone\n{USERS}/c deleted\n"
    assert "protected" in clear_line(refold.run("delete", "user/kept", status=1), "User/kept")
    assert cloud_users(cloud) == names(refold) == ["kept"]
    assert [event["type"] for event in refold.history("user", "c")[-2:]] == ["Deleted", "Released"]


def test_approve_takes_over_what_exists(refold, cloud):
    cloud.client("iam").create_user(UserName="a")
    assert "User/a: " in apply(refold, user("a"), status=1).stderr
    assert refold.run("approve", "user", "a").stdout == f"{USERS}/a approved\n"
    assert apply(refold, user("a")).stdout == f"{USERS}/a unchanged\n"


def test_selectors(refold):
    record(
        refold,
        user("c"),
        user("b", labels={"tier": "db", "rank": "10"}),
        user("a", labels={"tier": "app", "rank": "2", "example.org/x": ""}),
    )
    for selector, expected in {
        "tier=app": "a",
        "tier == db": "b",
        "tier!=app": "bc",
        "tier in (app, db)": "ab",
        "tier notin (app)": "bc",
        "tier,!example.org/x": "b",
        "example.org/x=": "a",
        "rank>2": "b",
        "rank<10,tier": "a",
        "tier=web": "",
    }.items():
        assert names(refold, "-l", selector) == list(expected), selector


def test_kinds_and_formats(refold):
    record(refold, VPC, SUBNET, user("a", annotations={"note": "one\n\n  two\n"}))
    for kind in ("Subnet", "subnets", "subnet.ec2", "subnet.ec2.aws.upbound.io"):
        assert names(refold, kind) == ["core-a"]
    assert names(refold, "vpc,user") == ["a", "core"]
    header, *rows = (line.split() for line in refold.run("get").stdout.splitlines())
    assert header == ["NAME", "KIND", "READY", "SYNCED", "EXTERNAL-NAME", "AGE"]
    assert [row[:3] for row in rows][-1] == ["core", "VPC", "False"]
    wide = refold.run("get", "vpc", "-o", "wide").stdout
    assert ("KIND" in wide, "REGION" in wide) == (False, True)
    for args in ([], ["user", "a"]):
        as_json, as_yaml = (refold.run("get", *args, "-o", f).stdout for f in ("json", "yaml"))
        assert yaml.safe_load(as_yaml) == json.loads(as_json)
    assert "not found" in refold.run("get", "vpc", "edge", status=1).stderr


def test_namespaces(refold):
    group = "iam.aws.m.upbound.io"
    record(refold, user("plain"), user("d", group))
    apply(refold, user("t", group), flags=["--no-wait", "-n", "team"])
    assert sorted(names(refold, "users")) == ["default/d", "plain"]
    assert names(refold, "-n", "team") == ["team/t"]
    assert len(names(refold, "-A")) == 3
    assert "-n team" in refold.run("get", "user", "t", status=1).stderr
    refold.run("delete", "user", "plain", "-n", "team", status=1)
    clash = apply(refold, user("d", group, namespace="default"), flags=["-n=team"], status=2)
    assert "metadata.namespace" in clash.stderr


def test_describe(refold):
    apply(refold, VPC, SUBNET)
    vpc, subnet = (refold.run("describe", name).stdout for name in ("vpc/core", "subnet/core-a"))
    assert re.search(r"External name: +vpc-.*Ready +True +Available", vpc, re.DOTALL)
    assert re.search(r"Used by:\n +Subnet/core-a +vpcId\n", vpc)
    assert re.search(r"Uses:\n +VPC/core +vpcId\n", subnet)
    assert "CreateSubnet succeeded" in subnet


def test_history(refold, proxy):
    apply(refold, VPC, SUBNET, flags=["--actor", "ann", "--request-id", "r1"])
    events = refold.history()
    for partition in {event["partition"] for event in events}:
        offsets = [event["offset"] for event in events if event["partition"] == partition]
        assert offsets == sorted(offsets)
    assert (events[0]["type"], events[0]["resource"]) == ("Created", None)
    assert [e["resource"][:3] for e in events if e["type"] == "Intended"] == ["vpc", "sub"]
    of_vpc = refold.history("vpc", "core")
    assert (of_vpc[0]["actor"], of_vpc[0]["requestId"]) == ("ann", "r1")
    responded = only([event for event in of_vpc if event["type"] == "Responded"])
    assert responded["token"] == only(proxy.calls_to("CreateVpc")).token
    assert responded in refold.history("--since", responded["time"], "--until", responded["time"])
    assert refold.history("--until", "1h ago") == []
    lines = refold.run("history", "vpc/core", "--since", "1h ago").stdout.splitlines()
    assert len([line for line in lines if line[0] != " "]) == len(of_vpc)
    assert re.search(r"Applied +VPC/core +applied by ann", lines[0])


def test_escape_sequences_never_reach_the_terminal(refold):
    trick = "\x1b[2J\x9b"
    apply(refold, user("a", annotations={"note": trick}), flags=["--no-wait", "--actor", trick])
    refold.run("describe", "user", "a")
    refold.run("history")
    refold.run("get", "user", trick, status=1)
    for process in refold.processes:
        assert not re.search("[\x1b\x9b]", process.stdout + process.stderr)


def test_output_that_cannot_be_written_is_a_failure(refold):
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run(
        [refold.binary, "--help"], stdout=writer, stderr=subprocess.PIPE, text=True, check=False
    )
    os.close(writer)
    assert (result.returncode, result.stderr) == (1, "")
    with Path("/dev/full").open("w") as full:
        result = subprocess.run(
            [refold.binary, "--help"], stdout=full, stderr=subprocess.PIPE, text=True, check=False
        )
    assert (result.returncode, "No space left" in result.stderr) == (1, True)


@pytest.mark.parametrize("endpoint", ["moto"], indirect=True)
def test_a_short_kind_outlives_its_resources(refold):
    submit(refold, "apply", manifest("s3.Bucket", "files"))
    assert refold.run("diff", "buckets", "--from", "1h ago").stdout.endswith("/files created\n")
    refold.run("delete", "bucket", "files")
    refold.run("delete", "bucket", "files", "--ignore-not-found")
    assert "No resources found" in refold.run("get", "buckets").stderr
    submit(refold, "apply", manifest("s3.Bucket", "files"))


def test_a_bare_diff_looks_in_every_namespace(refold):
    apply(refold, user("a", "iam.aws.m.upbound.io", namespace="team"), flags=("--no-wait",))
    assert refold.run("diff", "--from", "1h ago").stdout.endswith("/team/a created\n")
    assert refold.run("diff", "--from", "1h ago", "-n", "other").stdout == ""


def test_approve_tells_namesakes_apart_by_name(refold):
    theirs = {
        "apiVersion": "storage.gcp.upbound.io/v1beta1",
        "kind": "Bucket",
        "metadata": {"name": "other", "annotations": {"crossplane.io/paused": "true"}},
        "spec": {"forProvider": {"location": "EU"}},
    }
    submit(refold, "apply", manifest("s3.Bucket", "files"), theirs)
    renamed = manifest("s3.Bucket", "files", {"crossplane.io/external-name": "files-2"})
    command = re.search("`refold (.*)`", submit(refold, "apply", renamed, status=1).stderr)[1]
    refold.run(*command.split())
    clear_line(refold.run("delete", "bucket", "files", status=2), "fits several kinds")


def test_messages_tell_apart_resources_of_one_name(refold):
    theirs = {
        "apiVersion": "storage.gcp.upbound.io/v1beta1",
        "kind": "Bucket",
        "metadata": {"name": "files", "annotations": {"crossplane.io/paused": "true"}},
        "spec": {"forProvider": {"location": "EU"}},
    }
    both = manifest("s3.Bucket", "files"), theirs
    assert "create Bucket.s3/files" in submit(refold, "plan", *both).stdout
    assert "Bucket.s3/files: ready" in submit(refold, "apply", *both).stderr
    for command in ("get", "history"):
        assert set(re.findall(r"Bucket\.\w+", refold.run(command).stdout)) == {
            "Bucket.s3",
            "Bucket.storage",
        }
    refold.run("describe", "Bucket.storage/files")
    renamed = manifest("s3.Bucket", "files", {"crossplane.io/external-name": "files-2"})
    command = re.search("`refold (.*)`", submit(refold, "apply", renamed, status=1).stderr)[1]
    assert command == "approve Bucket.s3 files"
    refold.run(*command.split())


def test_approve_tells_namesakes_apart_by_namespace(refold):
    theirs = {
        "apiVersion": "storage.gcp.m.upbound.io/v1beta1",
        "kind": "Bucket",
        "metadata": {
            "name": "files",
            "namespace": "default",
            "annotations": {"crossplane.io/paused": "true"},
        },
        "spec": {"forProvider": {"location": "EU"}},
    }
    submit(refold, "apply", manifest("s3.Bucket", "files"), theirs)
    renamed = manifest("s3.Bucket", "files", {"crossplane.io/external-name": "files-2"})
    command = re.search("`refold (.*)`", submit(refold, "apply", renamed, status=1).stderr)[1]
    assert command == "approve Bucket files"
    assert "Bucket/files: ready (files-2)" in refold.run(*command.split()).stderr


def test_explain_takes_a_path_as_kubectl_does(refold):
    by_path = refold.run("explain", "subnet.spec.forProvider.cidrBlock").stdout
    assert by_path == refold.run("explain", "subnet", "cidrBlock").stdout
    clear_line(refold.run("explain", "nothing-like-it", status=2), "`refold kinds` lists them")


def test_the_replay_page_never_overwrites_the_log(refold, tmp_path):
    refold.run("pause")
    export = tmp_path / "copy.avro"
    refold.run("export", export)
    for log, page in ((export, export), (refold.log, Path(refold.log, "log.db"))):
        refold.run("replay", "--log", log, "--html", page, status=2)
        refold.run("replay", "--log", log)


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_a_live_view(refold, proxy, no_color):
    seen = threading.Event()
    proxy.when("CreateVpc").hold_reply(lambda: seen.wait(PATIENCE))
    manifest = refold.home / "network.yaml"
    manifest.write_text(yaml.safe_dump_all([VPC, SUBNET]))
    terminal, device = pty.openpty()
    command = [refold.binary, "apply", "-f", manifest, "--timeout", "60s"]
    env = refold.env | {"NO_COLOR": no_color}
    screen = ""
    with subprocess.Popen(command, env=env, stdout=device, stderr=device) as process:
        os.close(device)
        with suppress(OSError):  # how a terminal says that its process has gone
            while True:
                screen += os.read(terminal, 4096).decode()
                if "creating" in screen:
                    seen.set()
    os.close(terminal)
    assert process.returncode == 0, screen
    assert "0/2 done" in screen
    assert bool(re.search(r"\x1b\[\d+m", screen)) != bool(no_color)
    assert screen.split("\x1b[J")[-1].split() == [
        *("vpc.ec2.aws.upbound.io/core", "created"),
        *("subnet.ec2.aws.upbound.io/core-a", "created"),
    ]
