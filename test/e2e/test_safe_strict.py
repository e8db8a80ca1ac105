"""Compositions and XRDs are as strict as manifests, and patches give what Crossplane's give."""

import copy
import json

import pytest
import yaml
from confluent_kafka import Producer

from harness.checks import assert_all_ready, only
from harness.compositions import composition, down, instance, template, xrd
from harness.manifests import EXTERNAL_NAME, manifest, submit
from harness.programs import old_release
from harness.refold import condition
from harness.secrets import assert_nowhere, encoded, revealed
from harness.waiting import PATIENCE

TEAM = xrd("XTeam", "Team")
TEXT = {"type": "string"}
REQUIRED = {"fromFieldPath": "Required"}
PASSWORD = "correct-horse-battery"


def team(*resources, **more):
    return composition("XTeam", *resources, **more)


def team_of(**properties):
    return xrd("XTeam", "Team", {"type": "object", "properties": properties})


def table(*patches, **fields):
    keys = {"hashKey": "id", "attribute": [{"name": "id", "type": "S"}]}
    base = manifest(
        "dynamodb.Table",
        "",
        {EXTERNAL_NAME: "orders"},
        **keys,
        billingMode="PAY_PER_REQUEST",
        **fields,
    )
    return template("table", base, *patches)


def user(*patches, **fields):
    return template("user", manifest("iam.User", "", {EXTERNAL_NAME: "ada"}, **fields), *patches)


def tables(cloud):
    return cloud.client("dynamodb").list_tables()["TableNames"]


def offline(refold, command, *manifests, status=2):
    return refold.run(command, "-f", "-", stdin=yaml.safe_dump_all(manifests), status=status)


@pytest.fixture
def apply(engine, tmp_path):
    def run(*manifests, status=0):
        path = tmp_path / "manifests.in"
        path.write_text(yaml.safe_dump_all(manifests))
        return engine.apply(path, status=status)

    return run


STRAYS = {
    "forProvider.deletionPolicy: unknown field; it belongs directly under spec": table(
        deletionPolicy="Orphan"
    ),
    "did you mean deletionProtectionEnabled": table(deletionProtectonEnabled=True),
    "patch to spec.deletionPolcy: unknown field": table(down("spec.a", "spec.deletionPolcy")),
    "patch to spec.forProvider.attribute[0].typ: unknown": table(
        down("spec.a", "spec.forProvider.attribute[*].typ", policy=REQUIRED)
    ),
    "unknown kind GlobalCluster; upstream has this kind": template(
        "db",
        manifest("rds.GlobalCluster", ""),
        down("status.a", "spec.forProvider.b", policy=REQUIRED),
    ),
    "unknown kind Release": template(
        "app",
        {"apiVersion": "helm.crossplane.io/v1beta1", "kind": "Release", "metadata": {}},
        down("status.a", "spec.forProvider.b", policy=REQUIRED),
    ),
    "identifierPrefix: refold does not support this field yet, though upstream has it": template(
        "db", manifest("rds.Instance", "", identifierPrefix="orders-")
    ),
}


@pytest.mark.sampled(4)
@pytest.mark.parametrize("cause", STRAYS)
def test_a_stray_field_or_kind_is_refused(refold, proxy, cause):
    manifests = TEAM, team(user(), STRAYS[cause]), instance("Team", "one")
    assert cause in offline(refold, "validate", manifests[1]).stderr
    if cause.startswith("unknown kind"):
        previewed = offline(refold, "render", *manifests, status=0)
        assert "base.kind: refold lacks this kind" in previewed.stderr
    else:
        assert cause in offline(refold, "render", *manifests).stderr
    for command in ("plan", "apply"):
        assert cause in offline(refold, command, *manifests).stderr
    assert proxy.writes == []


def test_a_stray_field_that_a_claim_passes_down_changes_nothing(apply, engine, cloud, proxy):
    passing = table(
        down("spec.table", "spec.forProvider", policy={"toFieldPath": "ForceMergeObjects"})
    )
    apply(TEAM, team(passing), instance("Team", "one"))
    writes = list(proxy.writes)
    misplaced = instance("Team", "one", table={"deletionPolicy": "Orphan", "tags": {"a": "b"}})
    assert "deletionPolicy: unknown field" in apply(misplaced, status=1).stderr
    assert "deletionPolicy: unknown field" in engine.run("delete", "team", "one", status=1).stderr
    assert (tables(cloud), proxy.writes) == (["orders"], writes)


def test_a_composition_keeps_its_type(apply, refold, cloud):
    first = team(table(), name="first")
    apply(TEAM, first, team(user(), name="second"), instance("Team", "one"))
    first["spec"]["compositeTypeRef"]["kind"] = "XTaem"
    assert "compositeTypeRef: is immutable" in apply(first, status=1).stderr
    assert tables(cloud) == ["orders"]
    assert_all_ready(refold, 6)


def test_an_xrd_keeps_the_fields_in_use(apply, engine, cloud):
    keeping = team(table(down("spec.keep.policy", "spec.deletionPolicy")))
    before = team_of(keep={"type": "object", "properties": {"policy": TEXT, "note": TEXT}})
    apply(before, keeping, instance("Team", "one", keep={"policy": "Orphan", "note": "x"}))
    no_policy = team_of(keep={"type": "object", "properties": {"note": TEXT}})
    assert "lacks spec.keep.policy, which Team/default/one" in apply(no_policy, status=1).stderr
    no_note = team_of(keep={"type": "object", "properties": {"policy": TEXT}})
    apply(no_note, instance("Team", "one", keep={"policy": "Orphan"}))
    engine.run("delete", "team", "one")
    assert tables(cloud) == ["orders"]


EITHER = [{"required": ["a"]}, {"required": ["b"]}]
PAIR = {"type": "object", "properties": {"a": TEXT, "b": TEXT}}
# A schema, a value that fits it, and one that doesn't.
RULES = [
    (PAIR | {"oneOf": EITHER}, {"a": "x"}, {"a": "x", "b": "x"}),
    (PAIR | {"oneOf": EITHER}, {"b": "x"}, {}),
    (PAIR | {"anyOf": EITHER}, {"a": "x", "b": "x"}, {}),
    (PAIR | {"allOf": EITHER}, {"a": "x", "b": "x"}, {"a": "x"}),
    (PAIR | {"not": {"properties": {"a": {"enum": ["x"]}}}}, {"a": "y"}, {"a": "x"}),
    ({"properties": {"a": TEXT | {"default": "x"}, "b": TEXT}, "oneOf": EITHER}, {}, {"b": "x"}),
    ({"type": "integer", "not": {"enum": [22]}}, 443, 22),
    ({"type": "number", "maximum": 1.0}, 0.5, 1.5),
    ({"type": "integer", "format": "int32"}, 2**31 - 1, 2**31),
    ({"x-kubernetes-int-or-string": True}, "50%", True),
    ({"type": "array", "items": TEXT, "x-kubernetes-list-type": "set"}, ["a", "b"], ["a", "a"]),
    (
        {"type": "array", "items": PAIR, "x-kubernetes-list-type": "map"}
        | {"x-kubernetes-list-map-keys": ["a"]},
        [{"a": "1"}, {"a": "2"}],
        [{"a": "1"}, {"a": "1", "b": "2"}],
    ),
    ({"type": "object", "additionalProperties": False}, {}, {"a": 1}),
    *(
        (TEXT | {"format": name}, good, bad)
        for name, good, bad in [
            ("bsonobjectid", "507f1f77bcf86cd799439011", "507f"),
            ("byte", "YWI=", "YWI"),
            ("cidr", "10.0.0.0/8", "10.0.0.0/33"),
            ("creditcard", "4111-1111-1111-1111", "4111-1111-1111-1112"),
            ("date", "2024-02-29", "2023-02-29"),
            ("date-time", "2024-02-29T10:00:00.5+01:00", "2024-02-29 10:00"),
            ("duration", "1h30m", "90"),
            ("duration", "3 days", "3 dogs"),
            ("email", "Ada <ada@example.org>", "ada.example.org"),
            ("hexcolor", "#fff", "#ffff"),
            ("hostname", "db-1.example.org", "db_1.example.org"),
            ("ipv4", "10.0.0.1", "10.0.0.256"),
            ("ipv6", "fd00::1", "10.0.0.1"),
            ("isbn", "978-0321751041", "978-0321751042"),
            ("isbn10", "0321751043", "0321751044"),
            ("k8s-long-name", "a.b", "a..b"),
            ("k8s-short-name", "a-b", "a.b"),
            ("mac", "00:00:5e:00:53:01", "00:00:5e:00:53"),
            ("rgbcolor", "rgb(0, 0, 255)", "rgb(0,0,256)"),
            ("ssn", "123-45-6789", "123-45-678"),
            ("uri", "https://example.org/a?b", "example.org"),
            (
                "uuid4",
                "3f2504e0-4f89-41d3-9a0c-0305e82c3301",
                "3f2504e0-4f89-11d3-9a0c-0305e82c3301",
            ),
        ]
    ),
]


def test_each_schema_rule_is_enforced(refold):
    definition = team_of(**{f"f{i}": rule[0] for i, rule in enumerate(RULES)})
    good, bad = (
        [instance("Team", f"c{i}", **{f"f{i}": rule[which]}) for i, rule in enumerate(RULES)]
        for which in (1, 2)
    )
    offline(refold, "validate", definition, *good, status=0)
    lines = offline(refold, "validate", definition, *bad).stderr.splitlines()
    assert [line.split(": ")[1].split(".")[1] for line in lines] == [
        f"f{i}" for i in range(len(RULES))
    ]


@pytest.mark.parametrize(
    "rule",
    [{"maximun": 1}, {"const": 1}, {"$ref": "#/a"}, {"exclusiveMinimum": 0}, {"pattern": "("}],
    ids=lambda rule: next(iter(rule)),
)
def test_a_rule_that_cannot_be_enforced_refuses_the_xrd(refold, rule):
    assert f".a.{only(list(rule))}: " in offline(refold, "validate", team_of(a=rule)).stderr


def lifecycle(*rules):
    bucket = template("bucket", manifest("s3.Bucket", "", {EXTERNAL_NAME: "logs"}))
    base = manifest(
        "s3.BucketLifecycleConfiguration",
        "",
        bucketSelector={"matchControllerRef": True},
        rule=list(rules),
    )
    days = down("spec.days", "spec.forProvider.rule[*].expiration[0].days")
    return team(bucket, template("rules", base, days))


EXPIRING = {
    "id": "tmp",
    "status": "Enabled",
    "filter": [{"prefix": "t/"}],
    "expiration": [{"days": 1}],
}
ARCHIVING = {
    "id": "archive",
    "status": "Enabled",
    "filter": [{"prefix": "a/"}],
    "transition": [{"days": 30, "storageClass": "GLACIER"}],
}


def expiries(cloud):
    rules = cloud.client("s3").get_bucket_lifecycle_configuration(Bucket="logs")["Rules"]
    return {rule["ID"]: rule.get("Expiration", {}).get("Days") for rule in rules}


def test_a_wildcard_patches_only_items_that_have_the_field(apply, cloud):
    apply(TEAM, lifecycle(EXPIRING, ARCHIVING), instance("Team", "one", days=90))
    assert expiries(cloud) == {"tmp": 90, "archive": None}
    assert "no item has this field" in apply(lifecycle(ARCHIVING), status=1).stderr
    assert expiries(cloud) == {"tmp": 90, "archive": None}


def string(**settings):
    return {"type": "string", "string": settings}


def converting(how):
    return [string(type="Convert", convert=how)]


def test_patches_give_what_crossplanes_give(apply, cloud):
    def tag(key, **more):
        return down(f"spec.{key}", f"spec.forProvider.tags.{key}", **more)

    resource = user(
        tag("kept", policy={"toFieldPath": "MergeObjects"}),
        tag("upper", transforms=converting("ToUpper")),
        tag("list", transforms=converting("ToBase64")),
        tag("large", transforms=[{"type": "convert", "convert": {"toType": "int64"}}]),
        tags={"kept": "base"},
    )
    pipeline = team()
    step = {"step": "a", "functionRef": {"name": "function-patch-and-transform"}}
    step["input"] = {"apiVersion": "pt.crossplane.io/v1beta1", "resources": [resource]}
    pipeline["spec"] |= {"mode": "Pipeline", "pipeline": [step]}
    large = str(2**53 + 1)
    apply(
        TEAM, pipeline, instance("Team", "a", kept="x", upper="café", list=["a", "b"], large=large)
    )
    tags = cloud.client("iam").list_user_tags(UserName="ada")["Tags"]
    wanted = {"kept": "base", "upper": "CAFÉ", "list": encoded("[a b]"), "large": large}
    assert wanted.items() <= {tag["Key"]: tag["Value"] for tag in tags}.items()


def secret_of(*patches):
    base = {"apiVersion": "v1", "kind": "Secret", "metadata": {"namespace": "default"}}
    resource = template("secret", base, *patches)
    resource["base"]["metadata"]["name"] = "db"
    return resource


COMBINED = {
    "type": "CombineFromComposite",
    "toFieldPath": "stringData.p",
    "combine": {
        "variables": [{"fromFieldPath": "spec.who"}, {"fromFieldPath": "spec.word"}],
        "strategy": "string",
        "string": {"fmt": "%s:%q"},
    },
}
# A patch, what the claim gives for a password, and what the Secret then holds.
FEEDS = {
    "text": (down("spec.word", "stringData.p"), str, str),
    "base64": (down("spec.word", "data.p"), encoded, str),
    "transformed": (down("spec.word", "data.p", transforms=converting("ToBase64")), str, str),
    "combined": (COMBINED, str, lambda word: f'ada:"{word}"'),
}


@pytest.mark.sampled(2)
@pytest.mark.parametrize("feed", FEEDS)
@pytest.mark.parametrize("engine", ["embedded"], indirect=True)
def test_a_field_that_feeds_a_secret_is_sealed(apply, refold, cloud, proxy, feed):
    patch, given, held = FEEDS[feed]
    named = user(down("spec.who", f"metadata.annotations[{EXTERNAL_NAME}]"))
    version = manifest(
        "secretsmanager.SecretVersion",
        "",
        secretId="db",
        secretStringSecretRef={"name": "db", "namespace": "default", "key": "p"},
    )
    cloud.client("secretsmanager").create_secret(Name="db")
    definitions = [team(secret_of(patch), named, template("version", version)), TEAM]
    for word in (PASSWORD, PASSWORD[::-1]):
        apply(instance("Team", "one", who="ada", word=given(word)), *definitions)
        definitions = []
        stored = cloud.client("secretsmanager").get_secret_value(SecretId="db")["SecretString"]
        assert stored == held(word)
        assert refold.get("team", "one")["spec"] == {"who": "ada", "word": "(secret)"}
        refold.run("replay", "--html", "page.html")
        assert_nowhere(refold, word)
    writes, claim = list(proxy.writes), instance("Team", "one", who="ada", word=given(word))
    submit(refold, "plan", claim, flags=("--detailed-exitcode",))
    apply(claim)
    assert proxy.writes == writes
    assert revealed(refold, "db") == {"p": held(word).encode()}


@pytest.mark.parametrize("engine", ["embedded"], indirect=True)
def test_a_password_and_what_feeds_a_nested_secret_are_sealed(apply, refold):
    password = {"type": "string", "format": "password", "pattern": "^[-a-z]+$"}
    inner = template("inner", instance("XInner", ""), down("spec.db", "spec.settings"))
    apply(
        xrd("XInner"), composition("XInner", secret_of(down("spec.settings.word", "stringData.p")))
    )
    claim = instance("Team", "one", pin=PASSWORD[::-1], db={"word": PASSWORD, "size": "s"})
    apply(team_of(pin=password, db={"type": "object"}), team(inner), claim)
    shown = refold.get("team", "one")["spec"]
    assert shown == {"pin": "(secret)", "db": {"word": "(secret)", "size": "s"}}
    assert_nowhere(refold, PASSWORD)
    assert_nowhere(refold, PASSWORD[::-1])
    assert revealed(refold, "db") == {"p": PASSWORD.encode()}
    assert "redacted" in apply(instance("Team", "one", db=shown["db"]), status=2).stderr


def test_validate_names_every_unsupported_document(refold):
    documents = [
        manifest("rds.GlobalCluster", "a"),
        manifest("ecs.CapacityProvider", "a"),
        manifest("cloudwatchevents.Archive", "a"),
        {"apiVersion": "helm.crossplane.io/v1beta1", "kind": "Release"},
        instance("Queue", "a"),
    ]
    lines = offline(refold, "validate", *documents).stderr.splitlines()
    assert len(lines) == len(documents)
    for document, line in zip(documents, lines, strict=True):
        assert f"unknown kind {document['kind']};" in line
        assert "did you mean" not in line
    slips = manifest("dynamdb.Table", "a"), manifest("dynamodb.Tabel", "a")
    assert offline(refold, "validate", *slips).stderr.count("did you mean") == 2


@pytest.mark.parametrize(
    "text", ['// a\n{"a": 1}', '{\n  // a\n  "a": 1,\n  "b": 2}', '{"a": 1/* a */}']
)
def test_a_comment_in_json_is_named(refold, text):
    assert (
        "JSON: it has no comments" in refold.run("validate", "-f", "-", stdin=text, status=2).stderr
    )


def test_nothing_that_steers_a_terminal_is_printed(refold):
    note = "a\u202eb\u009bc\u2066d\U000e0041"
    noted = manifest("iam.User", "ada", {"note": note}, tags={"note": "a"})
    runs = [offline(refold, "validate", manifest("iam.User", "ada", **{note: 1}))]
    runs += [offline(refold, command, noted, status=0) for command in ("plan", "apply")]
    runs += [refold.run("describe", "user", "ada"), refold.run("history", "-o", "json")]
    runs += [refold.run("get", "user", "ada", "-o", form) for form in ("yaml", "json")]
    assert all((run.stdout + run.stderr).isascii() for run in runs)
    for shown in (yaml.safe_load(runs[-2].stdout), json.loads(runs[-1].stdout)):
        assert shown["metadata"]["annotations"]["note"] == note


def test_a_wide_fan_out_is_not_called_deep(refold):
    def level(kind, base):
        return xrd(kind), composition(kind, *(template(f"r{i}", base) for i in range(50)))

    leaf = {"apiVersion": "v1", "kind": "Secret", "metadata": {}}
    levels = *level("XA", instance("XB", "")), *level("XB", instance("XC", "")), *level("XC", leaf)
    error = offline(refold, "render", *levels, instance("XA", "one")).stderr
    assert "fan out to more than" in error
    assert "deep" not in error


def changed(document, **spec):
    document = copy.deepcopy(document)
    document["spec"] |= spec
    return document


AUTO_READY = {"step": "a", "functionRef": {"name": "function-auto-ready"}}
# What would have been ignored, with the exit status and the words that say so.
IGNORED = {
    "did you mean crossplane.io/external-name": (
        2,
        manifest("iam.User", "a", {"crossplane.io/externalname": "b"}),
    ),
    'paused]: expected "true" or "false"': (
        2,
        manifest("iam.User", "a", {"crossplane.io/paused": "yes"}),
    ),
    "no effect as a label": (2, manifest("iam.User", "a", labels={"refold.io/protect": "true"})),
    "only one of resources and pipeline": (2, changed(team(user()), pipeline=[AUTO_READY])),
    "convert has no effect beside fmt": (
        2,
        team(
            user(
                down("a", "spec.forProvider.path", transforms=[string(fmt="%s", convert="ToLower")])
            )
        ),
    ),
    "expected the kind of a composite": (2, composition("Team", user())),
    "the XRD has no spec.pth": (0, team(user(down("spec.pth", "spec.forProvider.path")))),
    "did you mean the type ToCompositeFieldPath": (0, team(user(down("status.a", "status.b")))),
    "no XRD defines this kind": (0, composition("XTaem", user())),
}


@pytest.mark.parametrize("words", IGNORED)
def test_nothing_is_ignored_in_silence(refold, words):
    status, document = IGNORED[words]
    assert words in offline(refold, "validate", team_of(path=TEXT), document, status=status).stderr


@pytest.fixture
def from_0_1(refold):
    """Applies with that release, and leaves the log to this one."""

    def run(*manifests):
        new, refold.binary = refold.binary, old_release()
        submit(refold, "apply", *manifests)
        refold.binary = new

    return run


def trouble_after_upgrade(refold, proxy):
    writes = list(proxy.writes)
    refold.run("worker", "--once", status=None)
    assert proxy.writes == writes
    return condition(refold.get("team", "one"), "Synced")["message"]


@pytest.mark.parametrize("way_on", ["approve", "edit"])
def test_a_corrected_patch_waits_after_an_upgrade(from_0_1, refold, cloud, proxy, way_on):
    manifests = TEAM, lifecycle(EXPIRING, ARCHIVING), instance("Team", "one", days=90)
    from_0_1(*manifests)
    assert "spec.forProvider.rule[1].expiration" in trouble_after_upgrade(refold, proxy)
    submit(refold, "apply", *manifests, status=1)
    assert expiries(cloud) == {"tmp": 90, "archive": 90}
    if way_on == "approve":
        refold.run("approve", "team", "one")
    else:
        submit(refold, "apply", instance("Team", "one", days=120))
    assert expiries(cloud) == {"tmp": 90 if way_on == "approve" else 120, "archive": None}
    assert_all_ready(refold, 6)


def test_a_misplaced_orphan_from_0_1_keeps_its_table(from_0_1, refold, cloud, proxy):
    from_0_1(TEAM, team(table(deletionPolicy="Orphan")), instance("Team", "one"))
    assert "belongs directly under spec" in trouble_after_upgrade(refold, proxy)
    refold.run("delete", "team", "one", status=1)
    submit(refold, "apply", team(table(spec={"deletionPolicy": "Orphan"})))
    assert len(refold.resources()) == 2
    assert tables(cloud) == ["orders"]


def test_unsupported_cel_rules_from_0_1_hold_their_claims(from_0_1, refold, proxy):
    guarded = team_of(
        port={"type": "integer", "x-kubernetes-validations": [{"rule": "self in lists.range(9)"}]}
    )
    from_0_1(guarded, team(user()), instance("Team", "one"))
    assert "refold.io/unchecked-rules" in trouble_after_upgrade(refold, proxy)
    assert "CEL" in submit(refold, "apply", instance("Team", "two", port=22), status=2).stderr
    guarded["metadata"]["annotations"] = {"refold.io/unchecked-rules": "allow"}
    submit(refold, "apply", guarded)
    assert_all_ready(refold, 5)


def test_a_producer_meets_the_same_rules(refold, broker, tmp_path):
    refold.env["REFOLD_LOG"] = broker.fresh_log()
    refold.env["REFOLD_KEY_FILE"] = str(tmp_path / "keys")
    refold.run("keys", "generate")
    refold.run("init", "--partitions", "2", "--replication", "1")
    feeding = team(secret_of(down("spec.word", "stringData.p")))
    records = [
        team_of(word=TEXT),
        feeding,
        instance("Team", "one", word=PASSWORD),
        team_of(other=TEXT),
        changed(feeding, compositeTypeRef={"apiVersion": "a.b/v1", "kind": "X"}),
        team(table(deletionPolicy="Orphan")),
        team_of(word=TEXT | {"x-kubernetes-validations": [{"rule": "self +"}]}),
        manifest(
            "ec2.NetworkACLRule",
            "any",
            networkAclId="acl-1",
            ruleNumber=1,
            ruleAction="allow",
            cidrBlock="0.0.0.0/0",
            protocol="-1",
            fromPort=443,
            toPort=443,
        ),
    ]
    _, _, servers, prefix = refold.log.split("/")
    producer = Producer({"bootstrap.servers": servers})
    for record in records:
        producer.produce(f"{prefix}.desired", json.dumps(record))
    assert producer.flush(PATIENCE) == 0
    refold.run("worker", "--once")
    reasons = refold.run("history", "--type", "Rejected", "-o", "json").stdout
    for words in ("lacks spec.word", "is immutable", "unknown field", "CEL", "ignores ports"):
        assert words in reasons
    assert revealed(refold, "db") == {"p": PASSWORD.encode()}
    assert refold.get("team", "one")["spec"] == {"word": "(secret)"}
