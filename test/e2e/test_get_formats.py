"""kubectl's ways to print: `-o jsonpath`, `-o custom-columns`, --show-labels and --no-headers."""

import json
import os
import pty
import subprocess

import pytest

from harness.compositions import VERSION, composition, instance, template, xrd
from harness.manifests import manifest, submit
from harness.programs import conda_bin
from harness.waiting import wait_until

ITEMS = [
    {"name": "a", "port": 80, "on": True, "tags": {"x.y/z": "1"}, "zones": ["p", "q", "r"]},
    {"name": "b c", "port": 443, "on": False, "deep": {"name": "d"}, "zones": ["s"]},
]
DOCUMENT = {
    "apiVersion": "apiextensions.crossplane.io/v1beta1",
    "kind": "EnvironmentConfig",
    "metadata": {"name": "e"},
    "data": {"l": ITEMS, "none": [], "half": 0.5},
}
# What kubectl prints for each template, or None if it fails.
TEMPLATES = {
    "{.kind}": "EnvironmentConfig",
    "is {$.metadata.name}, {@.data.half}!": "is e, 0.5!",
    ".kind": ".kind",
    "{.data.absent.more}": "",
    "{.data.l[*].name}": "a b c",
    "{.data.l[-1].port}": "443",
    "{.data.l[0].zones}": '["p","q","r"]',
    "{.data.l[1].deep}": '{"name":"d"}',
    "{.data.l[1].deep.*}": "d",
    "{.data.l[0].zones[1:]}|{.data.l[0].zones[:-1]}|{.data.l[0].zones[::2]}": "q r|p q|p r",
    "{.data.l[0].zones[2,0]}": "r p",
    "{.data.l[*]['name', 'port']}": "a b c 80 443",
    "{['metadata.name']}": "e",
    r"{.data.l[0].tags.x\.y/z} {.data.l[0].tags['x\.y/z']}": "1 1",
    "{.data..name}": "a b c d",
    '{.data.l[?(@.name=="b c")].port}': "443",
    "{.data.l[?(@.name != 'a')].port}": "443",
    "{.data.l[?(@.port<443)].name}|{.data.l[?(@.port>=80)].name}": "a|a b c",
    "{.data.l[?(@.on==false)].name}|{.data.l[?(@.tags)].name}": "b c|a",
    r'{range .data.l[*]}{.name}{"\t"}{range .zones[*]}{@},{end}{"\n"}{end}.': "a\tp,q,r,\nb c\ts,\n.",
    "{range .data.none[*]}x{end}y{.data.none}": "y[]",
    "{.data.l[2]}": None,
    "{.data.l[0:3]}": None,
    "{.data.l[::0]}": None,
    "{.data[0]}": None,
    '{.data.l[?(@.port=="80")]}': None,
    '{.data.l[?(@.name="a")]}': None,
    "{.kind": None,
    "{kind}": None,
    "{end}": None,
    "{.data.l[x]}": None,
}


def test_jsonpath(refold):
    submit(refold, "apply", DOCUMENT)
    get = ("get", "environmentconfig/e", "-o")
    good = {text: printed for text, printed in TEMPLATES.items() if printed is not None}
    assert refold.run(*get, "jsonpath=" + "¦".join(good)).stdout.split("¦") == list(good.values())
    for text in TEMPLATES.keys() - good.keys():
        failed = refold.run(*get, f"jsonpath={text}", status=2)
        assert failed.stdout == ""
        assert "JSONPath" in failed.stderr
    nested = "{range @..}" * 16 + "{@..}" * 99 + "{end}" * 16
    assert "too often" in refold.run(*get, f"jsonpath={nested}", status=2).stderr


def test_kubectl_prints_the_same(tmp_path):
    kubectl = conda_bin("kubernetes") / "kubectl", "label", "--local", "-f", "-", "a=b", "-o"
    for text, printed in TEMPLATES.items():
        done = subprocess.run(
            [*kubectl, f"jsonpath={text}"],
            input=json.dumps(DOCUMENT),
            env={"HOME": str(tmp_path)},
            capture_output=True,
            text=True,
            check=False,
        )
        assert (None if done.returncode else done.stdout) == printed, text


def users(refold):
    ada = manifest("iam.User", "ada", labels={"team": "shop", "env": "dev"}, tags={"a": "1"})
    submit(refold, "apply", ada, manifest("iam.User", "bob"))


def test_lists_columns_and_labels(refold):
    users(refold)

    def get(*words, status=0):
        return refold.run("get", "user", *words, status=status).stdout

    assert get("-o", "jsonpath={.kind}: {.items[*].metadata.name}") == "List: ada bob"
    assert get("-l", "a=b", "-o", "jsonpath={.items}") == "[]"
    assert get("eve", "-o", "jsonpath=x{.kind}", status=1) == ""
    spec = "NAME:metadata.name,TEAM:{.metadata.labels.team},IS:.status.conditions[0,1].status"
    assert get("-o", f"custom-columns={spec}").splitlines() == [
        "NAME   TEAM     IS",
        "ada    shop     True,True",
        "bob    <none>   True,True",
    ]
    assert get("-o", "custom-columns=N:.metadata.name", "--no-headers") == "ada\nbob\n"
    labels = [line.split()[-1] for line in get("--show-labels").splitlines()]
    assert labels == ["LABELS", "env=dev,team=shop", "<none>"]
    assert [line.split()[0] for line in get("--no-headers").splitlines()] == ["ada", "bob"]
    many = ",".join(["A:.kind"] * 33)
    for wrong in ("jsonpath", "jsonpath=", "json=x", "custom-columns=A", f"custom-columns={many}"):
        assert get("-o", wrong, status=2) == ""
    get("-o", "json", "--show-labels", status=2)


def test_a_watch_prints_each_change(refold):
    users(refold)
    watch = refold.start("get", "user", "ada", "-w", "-o", "jsonpath={.metadata.labels.env},")
    wait_until(lambda: watch.stdout == "dev,", "the first value")
    submit(refold, "apply", manifest("iam.User", "ada", labels={"env": "prod"}))
    wait_until(lambda: watch.stdout.endswith("prod,"), "the change")


def test_a_secret_shows_only_when_revealed(refold):
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}}
    submit(refold, "apply", secret | {"data": {"p": "aHVudGVyMg=="}})
    get = ("get", "Secret.v1", "s", "-o", "jsonpath={.data.p}")
    assert refold.run(*get).stdout == "(secret)"
    assert refold.run(*get, "--reveal").stdout == "aHVudGVyMg=="


def test_a_string_is_exact_in_a_pipe_and_harmless_on_a_terminal(refold):
    note = "a\x1b[2J\u202e\u009bb"
    submit(refold, "apply", DOCUMENT | {"data": {"note": note}})
    get = ("get", "environmentconfig", "e", "-o", "jsonpath={.data.note}")
    assert refold.run(*get).stdout == note
    screen, terminal = pty.openpty()
    subprocess.run([refold.binary, *get], env=refold.env, stdout=terminal, check=True)
    assert os.read(screen, 100) == rb"a\u001b[2J\u202e\u009bb"
    os.close(screen)
    os.close(terminal)


def test_kinds_that_share_a_name_are_told_apart(refold):
    queues = composition("XQueue", template("queue", manifest("sqs.Queue", "")))
    submit(refold, "apply", xrd("XQueue", "Queue"), queues, instance("Queue", "orders"))
    kinds = {line.split()[1] for line in refold.run("get", "--no-headers").stdout.splitlines()}
    assert {"Queue.sqs", "Queue.test", "XQueue"} <= kinds
    claim = refold.run("get", "Queue.test/orders", "-o", "jsonpath={.apiVersion}")
    assert claim.stdout == VERSION
    revisions = refold.run("get", "compositionrevisions", "-o", "jsonpath={..spec.revision}")
    assert revisions.stdout == "1"


@pytest.mark.parametrize("words", ["apply --dry-run=server -f x", "diff -f x"])
def test_kubectls_previews_point_to_plan(refold, words):
    assert "`refold plan -f FILE`" in refold.run(*words.split(), status=2).stderr
