"""The CEL rules of XRDs. refold and a real kube-apiserver give the verdicts of cel_verdicts.yaml."""

import itertools
import json
import math
import os
import random
import re
from pathlib import Path

import pytest
import yaml
from confluent_kafka import Producer

from harness.compositions import GROUP, composition, down, instance, template, xrd
from harness.expressions import random_expression
from harness.kubernetes import start_cluster
from harness.manifests import submit
from harness.secrets import assert_nowhere, revealed
from harness.waiting import PATIENCE, wait_until

TABLE = yaml.safe_load((Path(__file__).parent / "cel_verdicts.yaml").read_text())
RULES = "x-kubernetes-validations"
EXPRESSIONS = {verdict: lines.splitlines() for verdict, lines in TABLE["expressions"].items()}
VALUES = {name: value for name, (_, value) in TABLE["fields"].items() if value is not None}
NUMBER = {"type": "integer"}
PAGE = 100  # the most problems that refold reports at once
SECRET = {"apiVersion": "v1", "kind": "Secret", "metadata": {"namespace": "default"}}
STORIES = [pytest.param(story, id=name) for name, story in TABLE["stories"].items()]


class Refold:
    """Each method gives the refusal, or "" if there is none."""

    def __init__(self, refold):
        self.refold = refold

    def define(self, kind, spec):
        refusal = self.put(xrd(kind, spec=spec))
        return refusal or self.put(composition(kind, template("secret", SECRET)))

    def put(self, manifest):
        done = submit(self.refold, "apply", manifest, status=None)
        return done.stdout + done.stderr if done.status else ""


class Kubernetes:
    def __init__(self, server):
        self.server = server

    def _kubectl(self, *words, stdin=None):
        done = self.server.kubectl(*words, stdin=stdin, check=False)
        return done.stderr if done.returncode else ""

    def define(self, kind, spec):
        made = xrd(kind, spec=spec)
        version = made["spec"]["versions"][0]
        version["storage"] = version.pop("referenceable")
        made["spec"]["scope"] = "Cluster"
        made |= {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}
        refusal = self.put(made)
        if not refusal:
            wait_until(lambda: not self._kubectl("get", f"{kind.lower()}s.{GROUP}"), "the kind")
        return refusal

    def put(self, manifest):
        words = ["apply", "--server-side", "-f", "-"]
        return self._kubectl(*words, stdin=json.dumps(manifest))


@pytest.fixture(scope="module")
def kubernetes(tmp_path_factory, request):
    if not os.environ.get("REFOLD_FULL"):
        pytest.skip("starts an apiserver, so runs with --full")
    return Kubernetes(start_cluster(tmp_path_factory, request))


@pytest.fixture(params=["refold", "kubernetes"])
def judge(request):
    made = request.getfixturevalue(request.param)
    return Refold(made) if request.param == "refold" else made


def spec_with(rules, **more):
    properties = {name: schema for name, (schema, _) in TABLE["fields"].items()} | more
    return {"type": "object", "properties": properties, RULES: rules}


def test_rules_pass_and_fail(judge):
    rules = EXPRESSIONS["passes"] + EXPRESSIONS["fails"]
    refusal = judge.define("Sum", spec_with([{"rule": rule} for rule in rules]))
    assert not refusal, refusal
    refusal = judge.put(instance("Sum", "one", **VALUES))
    ends = [line.strip() for line in refusal.splitlines()]
    failed = [
        rule
        for rule in rules
        if any(re.search(rf"rule(:| fails:)? {re.escape(rule)}$", end) for end in ends)
    ]
    assert failed == EXPRESSIONS["fails"]


def test_invalid_rules_are_refused(judge):
    rules = EXPRESSIONS["invalid"]
    refusal = judge.define("Wrong", spec_with([{"rule": rule} for rule in rules]))
    assert [rule for i, rule in enumerate(rules) if f"{RULES}[{i}].rule" not in refusal] == []


def values_of(judge, kind, expressions):
    """Each expression's value as text, or None after an error. Leaves out those that cost too much.

    A rule that fails shows the value in its message. The two judges differ in which errors they
    find before a rule runs, so a refused rule counts as an error too.
    """
    rules = [
        {
            "rule": f"self.page != {i} / {PAGE}",  # Kubernetes wants no two rules alike
            "messageExpression": f"'#{i}=%s#'.format([string({expression})])",
        }
        for i, expression in enumerate(expressions)
    ]
    values = dict.fromkeys(expressions)
    while refusal := judge.define(kind, spec_with(rules, page=NUMBER)):
        causes = re.findall(rf"{RULES}\[(\d+)\]\.messageExpression(: Forbidden)?", refusal)
        assert causes, refusal
        for i, is_costly in causes:
            rules[int(i)] = {"rule": f"{i} >= 0"}
            if is_costly:
                values.pop(expressions[int(i)], None)
    for page in range(math.ceil(len(rules) / PAGE)):
        refusal = judge.put(instance(kind, "one", page=page, **VALUES))
        refusal = re.sub(" +", " ", refusal)  # as refold shows a message
        values |= {expressions[int(i)]: text for i, text in re.findall(r"#(\d+)=(.*)#", refusal)}
    return values


def test_random_expressions_have_the_same_values(kubernetes, refold):
    source = random.Random(int(os.environ.get("REFOLD_SEED", "1")))
    theirs, ours = {}, {}
    for batch in range(2):
        expressions = sorted({random_expression(source) for _ in range(1000)})
        theirs |= values_of(kubernetes, f"Random{batch}x", expressions)
        ours |= values_of(Refold(refold), f"Random{batch}x", expressions)
    differences = [
        f"{each} gives {ours[each]!r}, not {theirs[each]!r}"
        for each in sorted(theirs, key=len)
        if ours[each] != theirs[each]
    ]
    errors = list(theirs.values()).count(None)
    print(f"{len(theirs) - len(differences)} of {len(theirs)} agree; {errors} end in an error")
    assert not differences, "\n".join(differences)
    assert errors < len(theirs) / 2
    assert len(theirs) > len(ours) * 0.8  # the server refuses the rest for their cost


@pytest.mark.parametrize("story", STORIES)
def test_stories(judge, story):
    kind = f"Story{list(TABLE['stories'].values()).index(story)}x"
    refusal = judge.define(kind, {"type": "object", "properties": {"v": story["schema"]}})
    assert RULES in refusal if "steps" not in story else refusal == ""
    for number, (old, new, verdict) in enumerate(story.get("steps", [])):
        if old is not None:
            assert judge.put(instance(kind, f"n{number}", v=old)) == ""
        refusal = judge.put(instance(kind, f"n{number}", v=new))
        assert all(part in refusal for part in verdict) if verdict else refusal == ""


def without_rules(schema):
    if not isinstance(schema, dict):
        return schema
    rules = (RULES, "maximum", "required")
    return {key: without_rules(part) for key, part in schema.items() if key not in rules}


@pytest.mark.parametrize("name", TABLE["ratcheting"])
def test_ratcheting(judge, name):
    kind, story = f"Old{name}x", TABLE["ratcheting"][name]
    spec = {"type": "object", "properties": {"v": story["schema"]}}
    assert judge.define(kind, without_rules(spec)) == ""
    for number, (old, _, _) in enumerate(story["steps"]):
        assert judge.put(instance(kind, f"n{number}", v=old)) == ""
    judge.define(kind, spec)
    broken, names = story["steps"][0][1], (f"probe{i}" for i in itertools.count())
    wait_until(lambda: judge.put(instance(kind, next(names), v=broken)), "the new rules")
    for number, (_, new, verdict) in enumerate(story["steps"]):
        refusal = judge.put(instance(kind, f"n{number}", v=new))
        assert all(part in refusal for part in verdict) if verdict else refusal == "", number


def team_of(*rules, **properties):
    return xrd("XTeam", "Team", {"type": "object", "properties": properties, RULES: list(rules)})


def validate(refold, *manifests, status=2):
    text = yaml.safe_dump_all(manifests)
    return refold.run("validate", "-f", "-", stdin=text, status=status).stderr


def test_validate_names_the_line_and_the_field(refold, tmp_path):
    rule = {"rule": "self.port != 22", "message": "is for ssh", "fieldPath": ".port"}
    file = tmp_path / "all.yaml"
    file.write_text(
        yaml.safe_dump_all([team_of(rule, port=NUMBER), instance("Team", "a", port=22)])
    )
    line = file.read_text().splitlines().index("  port: 22") + 1
    assert (
        f"{file}:{line}: spec.port: is for ssh"
        in refold.run("validate", "-f", file, status=2).stderr
    )


def test_the_annotation_covers_only_what_cannot_be_evaluated(refold):
    rules = [{"rule": "size(url('/a').getQuery()) == 2"}, {"rule": "self.port != 22"}]
    guarded = team_of(*rules, port=NUMBER)
    assert "can't evaluate the function getQuery()" in validate(refold, guarded)
    assert "a time zone" in validate(refold, team_of({"rule": "timestamp(0).getHours('CET') > 0"}))
    guarded["metadata"]["annotations"] = {"refold.io/unchecked-rules": "allow"}
    assert "skips this" in validate(refold, guarded, instance("Team", "a", port=1), status=0)
    assert "rule self.port != 22" in validate(refold, guarded, instance("Team", "a", port=22))
    for rule, words in [
        ({"rule": "self.prot > 1"}, "did you mean port?"),
        ({"rule": "true", "mesage": "a"}, "did you mean message?"),
    ]:
        mistyped = team_of(rule, port=NUMBER) | {"metadata": guarded["metadata"]}
        assert words in validate(refold, mistyped)


def test_rules_see_the_name_and_the_settings(refold):
    guarded = team_of({"rule": "has(self.compositionRef)"})
    root = guarded["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    root[RULES] = [{"rule": "self.metadata.name.startsWith('team-')"}]
    validate(refold, guarded, instance("Team", "team-a", compositionRef={"name": "a"}), status=0)
    assert validate(refold, guarded, instance("Team", "a")).count("breaks the XRD's rule") == 2


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (
            "self.l.all(a, self.l.all(b, self.l.all(c, self.l.all(d, true)))) || true",
            "takes too long",
        ),
        ("['aa']" + ".map(a, a + a)" * 60 + ".size() == 1", "takes too long"),
        ("[[1]]" + ".map(a, [a, a])" * 60 + ".all(a, a == a)", "takes too long"),
        ("(" * 1000 + "true" + ")" * 1000, "nested too deeply"),
        ("1" + " + 1" * 1000 + " > 0", "too many operators"),
        ("true" + " && true" * 3000, "longer than 16 KiB"),
    ],
    ids=["loops", "text", "comparison", "nesting", "chain", "length"],
)
def test_limits(refold, rule, words):
    guarded = team_of({"rule": rule}, l={"type": "array", "items": NUMBER})
    assert words in validate(refold, guarded, instance("Team", "a", l=list(range(100))))


@pytest.mark.parametrize(
    ("rule", "texts", "words"),
    [
        ("!t.matches('^([a-z]+)*$')", ["a" * 17 + "!"] * 100, "takes too long"),
        ("!t.matches('[a-z]+[0-9]{2}')", ["a" * 40_000 + "1"], "takes too long"),
        ("t.matches('^([a-z]+-?)*$')", ["a" * 60 + "!"], "breaks the XRD's rule"),
        ("size(t.findAll('[a-zé]+')) != 3000", ["abé " * 3000], "breaks the XRD's rule"),
        ("!t.matches('^([a-z]|[0-9]|-){1,600}$')", ["a-1" * 100], "breaks the XRD's rule"),
    ],
    ids=["many", "quadratic", "exponential", "linear", "large"],
)
def test_a_pattern_costs_the_work_that_it_does(refold, rule, texts, words):
    schema = {"type": "array", "items": {"type": "string"}}
    guarded = team_of({"rule": f"self.l.all(t, {rule})"}, l=schema)
    assert words in validate(refold, guarded, instance("Team", "a", l=texts))


def test_a_stored_claim_that_breaks_a_new_rule_still_works(refold):
    holder = template("secret", SECRET, down("spec.note", "stringData.p"))
    holder["base"]["metadata"] = {"name": "db", "namespace": "default"}
    fields = {"port": NUMBER, "note": {"type": "string"}}
    fields["word"] = {"type": "string", "format": "password"}
    elsewhere = ["-n", "b"]
    claim = instance("Team", "a", port=22, note="one", word="tiny")
    submit(refold, "apply", team_of(**fields), composition("XTeam", holder), claim, flags=elsewhere)
    fields["port"] = NUMBER | {RULES: [{"rule": "self != 22", "message": "is for ssh"}]}
    fields["word"]["minLength"] = 8
    claim["spec"]["note"] = "two"
    for command in ("plan", "apply"):
        done = submit(refold, command, team_of(**fields), claim, flags=elsewhere, status=None)
        assert "spec.port: is for ssh (allowed while it is unchanged)" in done.stderr
    assert done.status == 0
    assert revealed(refold, "db") == {"p": b"two"}
    assert "at least 8" in submit(refold, "apply", claim, status=2).stderr  # another namespace
    claim["spec"]["word"] = "tinier"
    assert "at least 8" in submit(refold, "apply", claim, flags=elsewhere, status=2).stderr


def test_a_status_that_breaks_a_rule_gives_a_warning(refold):
    guarded = team_of(port=NUMBER)
    root = guarded["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    port = {"type": "string", RULES: [{"rule": "self != '22'", "message": "is for ssh"}]}
    root["properties"]["status"] = {"type": "object", "properties": {"port": port}}
    label = "metadata.labels.port"
    up = {"type": "ToCompositeFieldPath", "fromFieldPath": label, "toFieldPath": "status.port"}
    text = {"transforms": [{"type": "convert", "convert": {"toType": "string"}}]}
    feeding = composition("XTeam", template("secret", SECRET, down("spec.port", label) | text, up))
    for port in (22, 23):
        submit(refold, "apply", guarded, feeding, instance("XTeam", "a", port=port))
        status = refold.get("xteam", "a")["status"]
        assert status["port"] == str(port)
        assert ("status.port: is for ssh" in json.dumps(status)) == (port == 22)
    root[RULES] = [{"rule": "!has(self.status)"}]
    assert "reads status from the schema's root" in validate(refold, guarded)


def test_a_sealed_field_is_checked_and_never_shown(refold, tmp_path):
    refold.env["REFOLD_KEY_FILE"] = str(tmp_path / "keys")
    refold.run("keys", "generate")
    first, second = "correct-horse", "battery-staple"
    rules = [
        {"rule": "size(self.word) > 8", "message": "is short", "messageExpression": "self.word"},
        {
            "rule": "self.word == oldSelf.word",
            "message": "is fixed",
            "messageExpression": "self.word + oldSelf.word",
        },
    ]
    guarded = team_of(*rules, word={"type": "string", "format": "password"}, port=NUMBER)
    holder = template("secret", SECRET, down("spec.word", "stringData.p"))
    holder["base"]["metadata"]["name"] = "db"
    feeding = composition("XTeam", holder)
    assert "spec: is short" in validate(refold, guarded, instance("Team", "a", word="tiny"))
    submit(refold, "apply", guarded, feeding, instance("Team", "a", word=first))
    refold.run("keys", "rotate")
    submit(refold, "apply", instance("Team", "a", word=first, port=1))
    refused = submit(refold, "apply", instance("Team", "a", word=second), status=1)
    assert "spec: is fixed" in refused.stderr
    for word in (first, second):
        assert_nowhere(refold, word)
    assert revealed(refold, "db") == {"p": first.encode()}


def test_a_producer_meets_the_rules(refold, broker):
    refold.env["REFOLD_LOG"] = broker.fresh_log()
    refold.run("init", "--partitions", "2", "--replication", "1")
    rules = [
        {"rule": "self.port != 22", "message": "is for ssh", "messageExpression": "'quoted'"},
        {"rule": "self.port >= oldSelf.port", "message": "may only grow"},
    ]
    claims = [instance("Team", "a", port=port) for port in (22, 5, 7, 6)]
    _, _, servers, prefix = refold.log.split("/")
    producer = Producer({"bootstrap.servers": servers})
    # The last edit is judged against the one just before it, which is not folded yet.
    edits = [instance("Team", "b", port=port, note=note) for note, port in enumerate((9, 9, 8, 9))]
    loose, strict = (team_of(port=NUMBER | more, note=NUMBER) for more in ({}, {"maximum": 8}))
    for record in [team_of(*rules, port=NUMBER), *claims, loose, edits[0], strict, *edits[1:]]:
        producer.produce(f"{prefix}.desired", json.dumps(record))
    assert producer.flush(PATIENCE) == 0
    refold.run("worker", "--once", status=None)
    ssh, shrunk, back = (json.dumps(event) for event in refold.history("--type", "Rejected"))
    assert "is for ssh" in ssh
    assert "may only grow" in shrunk
    assert "at most 8" in back
    assert refold.get("team", "b")["spec"]["note"] == 2
    assert refold.get("team", "a")["spec"]["port"] == 7


def test_plan_runs_transition_rules(refold):
    guarded = team_of({"rule": "self.port == oldSelf.port", "message": "is fixed"}, port=NUMBER)
    feeding = composition("XTeam", template("secret", SECRET))
    submit(refold, "apply", guarded, feeding, instance("Team", "a", port=1))
    edited = json.dumps(instance("Team", "a", port=2))
    planned = refold.run("plan", "-f", "-", stdin=edited, status=None)
    assert "spec: is fixed" in planned.stdout + planned.stderr
    refold.run("delete", "team", "a")
    submit(refold, "apply", instance("Team", "a", port=2))
