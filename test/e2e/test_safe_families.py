"""No edit of a Composition, an XRD or a claim loses what a claim is made of, unless asked to."""

import json

import pytest

from harness.checks import assert_all_ready, clear_line
from harness.compositions import composition, down, instance, template, up, xrd
from harness.manifests import EXTERNAL_NAME, manifest, submit
from harness.refold import condition

APP = xrd("XApp", "App")
NO_WAIT = ("--no-wait",)
KEEPS = down("spec.parameters.policy", "spec.deletionPolicy")
ORPHAN = {"parameters": {"policy": "Orphan"}}
BLOCKS = ("blockPublicAcls", "blockPublicPolicy", "ignorePublicAcls", "restrictPublicBuckets")


def app(*resources, **more):
    return composition("XApp", *resources, **more)


def claim(annotations=None, name="shop", **spec):
    return instance("App", name, {"annotations": annotations or {}}, **spec)


def named(name):
    return {EXTERNAL_NAME: name} if name else {}


def table(entry="table", *patches, name="orders", **fields):
    keys = {"hashKey": "id", "attribute": [{"name": "id", "type": "S"}]}
    base = manifest(
        "dynamodb.Table", "", named(name), billingMode="PAY_PER_REQUEST", **keys, **fields
    )
    return template(entry, base, *patches)


def user(name="robot", *patches):
    return template(name, manifest("iam.User", "", named(name)), *patches)


def bucket(*patches, **fields):
    return template("bucket", manifest("s3.Bucket", "", named("store"), **fields), *patches)


def block(*patches, **fields):
    settings = dict.fromkeys(BLOCKS, True) | fields
    if "bucket" not in [patch["toFieldPath"].rpartition(".")[2] for patch in patches]:
        settings["bucketSelector"] = {"matchControllerRef": True}
    return template("block", manifest("s3.BucketPublicAccessBlock", "", **settings), *patches)


def nested(*resources):
    """Definitions with which a claim has these resources one composite further down."""
    passed = down("spec.parameters", "spec.parameters")
    inner = template("inner", instance("XPart", ""), passed)
    return APP, xrd("XPart"), composition("XPart", *resources), app(inner, user("outer"))


def tables(cloud):
    return cloud.client("dynamodb").list_tables()["TableNames"]


def users(cloud):
    return sorted(each["UserName"] for each in cloud.client("iam").list_users()["Users"])


def buckets(cloud):
    return [each["Name"] for each in cloud.client("s3").list_buckets()["Buckets"]]


def blocks(cloud):
    answer = cloud.client("s3").get_public_access_block(Bucket="store")
    return answer["PublicAccessBlockConfiguration"]


def synced(refold, name="shop"):
    return condition(refold.get("app", name), "Synced")


def names_of(refold, kind):
    return sorted(each["metadata"]["name"] for each in refold.resources() if each["kind"] == kind)


def test_a_dropped_table_waits_for_approval(served, refold, cloud, proxy):
    whole, without = app(table(), user(), user("kept")), app(user("kept"))
    submit(refold, "apply", APP, whole, claim())
    proxy.calls.clear()
    assert "refold approve Table" in submit(refold, "plan", without).stdout
    for _ in range(2):
        clear_line(submit(refold, "apply", without, status=1), "^Table/.* loses ")
    held = synced(refold)
    assert held["reason"] == "NeedsApproval"
    assert "loses" in held["message"]
    assert "refold approve" in held["message"]

    submit(refold, "apply", whole)
    assert proxy.writes == []
    assert_all_ready(refold, 7)

    submit(refold, "apply", without, status=1)
    assert (tables(cloud), users(cloud)) == (["orders"], ["kept", "robot"])
    refold.run("approve", "app", "shop")
    assert (tables(cloud), users(cloud)) == ([], ["kept"])
    assert_all_ready(refold, 5)


@pytest.mark.parametrize("guard", ["refold.io/protect", "crossplane.io/paused"])
def test_a_guard_on_the_claim_covers_all_below_it(kafka_in_full, refold, cloud, guard):
    allowed = {"refold.io/delete": "allow"}
    submit(refold, "apply", *nested(table(), user(), user("kept")), claim(allowed))
    submit(refold, "apply", claim(allowed | {guard: "true"}), flags=NO_WAIT)
    status = int(guard == "refold.io/protect")
    submit(refold, "apply", composition("XPart", user("kept")), status=status)
    assert (tables(cloud), users(cloud)) == (["orders"], ["kept", "outer", "robot"])
    submit(refold, "apply", claim(allowed))
    assert (tables(cloud), users(cloud)) == ([], ["kept", "outer"])


def test_a_switch_of_composition_holds_what_it_drops(kafka_in_full, refold, cloud):
    both = app(table(), user(), name="large"), app(user(), name="small")
    submit(refold, "apply", APP, *both, claim())
    submit(refold, "apply", claim(compositionRef={"name": "small"}), status=1)
    assert tables(cloud) == ["orders"]
    refold.run("delete", "app", "shop")
    assert (tables(cloud), users(cloud)) == ([], [])


def test_a_pruned_claim_loses_nothing_until_approved(refold, cloud, proxy):
    labels = {"labels": {"stack": "shop"}}
    old, other = instance("App", "shop", labels), instance("XIdle", "idle", labels)
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "any", **labels}}
    idle = xrd("XIdle"), composition("XIdle", user("idle")), other, secret
    submit(refold, "apply", *nested(table(), user()), old, *idle)
    proxy.calls.clear()
    prune = ("--prune", "-l", "stack=shop")
    submit(refold, "apply", *idle, flags=prune, status=1)
    assert synced(refold)["reason"] == "NeedsApproval"
    submit(refold, "apply", old)
    assert proxy.writes == []
    submit(refold, "apply", *idle, flags=prune, status=1)
    refold.run("approve", "app", "shop")
    assert (tables(cloud), users(cloud)) == ([], ["idle"])


def test_an_approval_does_not_reach_what_is_held_later(refold, cloud):
    broken = template("broken", manifest("iam.AccessKey", "", userRef={"name": "none"}))
    first = app(table(), table("logs", name="logs"), user())
    submit(refold, "apply", APP, first, claim())
    submit(refold, "apply", app(table(), user()), status=1)
    submit(refold, "apply", app(table(), user(), broken), claim(round=2), status=1)
    refold.run("approve", "app", "shop", status=1)
    assert tables(cloud) == ["orders"]
    cloud.client("dynamodb").delete_table(TableName="orders")
    for _ in range(2):
        submit(refold, "apply", claim(round=2), status=1)
    assert tables(cloud) == []


@pytest.mark.parametrize("name", ["orders", ""])
def test_a_renamed_entry_keeps_its_resource(kafka_in_full, refold, cloud, proxy, name):
    submit(refold, "apply", APP, app(table(name=name), bucket(), block()), claim())
    before = names_of(refold, "Table"), tables(cloud)
    proxy.calls.clear()
    renamed = table("main-table", name=name), bucket() | {"name": "b"}, block() | {"name": "c"}
    submit(refold, "apply", app(*renamed))
    assert proxy.writes == []
    assert (names_of(refold, "Table"), tables(cloud)) == before
    assert_all_ready(refold, 7)


def test_a_renamed_queue_is_known_by_its_name(refold, cloud, proxy):
    def queue(entry, delay):
        base = manifest("sqs.Queue", "", delaySeconds=delay)
        base["spec"]["forProvider"]["name"] = "jobs"
        return app(template(entry, base))

    submit(refold, "apply", APP, queue("queue", 1), claim())
    proxy.calls.clear()
    submit(refold, "apply", queue("jobs", 2))
    assert [call.operation for call in proxy.writes] == ["SetQueueAttributes"]


@pytest.mark.parametrize("doubt", ["twins", "edited"])
def test_what_may_be_a_rename_is_held(refold, cloud, proxy, doubt):
    old, new = {
        "twins": (
            [table(entry, name="") for entry in "ab"],
            [table(entry, name="") for entry in "cd"],
        ),
        "edited": ([table("a", name="")], [table("b", name="", tags={"team": "shop"})]),
    }[doubt]
    submit(refold, "apply", APP, app(*old), claim())
    proxy.calls.clear()
    submit(refold, "apply", app(*new), status=1)
    assert synced(refold)["reason"] == "NeedsApproval"
    submit(refold, "apply", app(*old))
    assert proxy.writes == []
    submit(refold, "apply", app(*new), status=1)
    refold.run("approve", "app", "shop")
    writes = [call.operation for call in proxy.writes]
    assert writes == ["CreateTable"] * len(new) + ["DeleteTable"] * len(old)
    assert len(tables(cloud)) == len(new)


def test_a_guard_is_lowered_by_the_claim_and_not_by_the_composition(refold, cloud):
    chosen = down("spec.block", "spec.forProvider.blockPublicAcls")
    submit(refold, "apply", APP, app(bucket(), block(chosen)), claim())
    submit(refold, "apply", claim(block=False))
    assert not blocks(cloud)["BlockPublicAcls"]
    weaker = app(bucket(), block(chosen, blockPublicPolicy=False))
    submit(refold, "apply", weaker, claim(block=False, note="with it"), status=1)
    assert blocks(cloud)["BlockPublicPolicy"]
    refold.run("approve", "app", "shop")
    assert not blocks(cloud)["BlockPublicPolicy"]


@pytest.mark.parametrize("spec", [ORPHAN, {"deletionPolicy": "Orphan"}])
def test_orphan_counts_for_an_entry_dropped_at_once(kafka_in_full, refold, cloud, spec):
    submit(refold, "apply", APP, app(bucket(KEEPS), user("robot", KEEPS), user("kept")), claim())
    submit(refold, "apply", claim(**spec), flags=NO_WAIT)
    submit(refold, "apply", app(user("kept")))
    assert (buckets(cloud), users(cloud)) == (["store"], ["kept", "robot"])
    assert_all_ready(refold, 5)


def test_orphan_that_cannot_be_passed_on_holds_the_deletion(kafka_in_full, refold, cloud):
    submit(refold, "apply", APP, app(bucket(KEEPS)), claim())
    submit(refold, "apply", claim(**ORPHAN), flags=NO_WAIT)
    schema = APP["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
    stricter = schema | {"required": ["owner"], "properties": {"owner": {"type": "string"}}}
    submit(refold, "apply", xrd("XApp", "App", stricter), flags=NO_WAIT)
    deleted = refold.run("delete", "app", "shop", status=None)
    # A running worker may have passed Orphan on before the XRD changed.
    if deleted.status or not refold.log.startswith("kafka:"):
        clear_line(deleted.wait(1), "^App/.*spec.owner")
    submit(refold, "apply", APP)
    assert (buckets(cloud), names_of(refold, "App")) == (["store"], [])


def test_a_policy_patch_that_fails_holds_the_deletion(refold, cloud):
    mapped = KEEPS | {"transforms": [{"type": "map", "map": {"keep": "Orphan"}}]}
    submit(refold, "apply", APP, app(bucket(mapped)), claim())
    submit(refold, "apply", claim(parameters={"policy": "kep"}), flags=NO_WAIT)
    clear_line(refold.run("delete", "app", "shop", status=1), '^XApp/.*no key "kep"')
    assert buckets(cloud) == ["store"]


def test_a_direct_delete_waits_for_an_orphan_that_is_held_up(refold, cloud):
    sized = down(
        "spec.size",
        "spec.forProvider.tags.size",
        transforms=[{"type": "map", "map": {"s": "small"}}],
    )
    submit(refold, "apply", APP, app(bucket(KEEPS, sized)), claim())
    submit(refold, "apply", claim(size="xl", **ORPHAN), status=1)
    refold.run("delete", "bucket", *names_of(refold, "Bucket"), "--composed", status=1)
    assert buckets(cloud) == ["store"]


@pytest.mark.parametrize("level", ["inner", "outer"])
def test_a_lost_patch_does_not_take_orphan_away(kafka_in_full, refold, cloud, level):
    submit(refold, "apply", *nested(bucket(KEEPS)), claim(**ORPHAN))
    lost = {
        "inner": composition("XPart", bucket()),
        "outer": app(template("inner", instance("XPart", "")), user("outer")),
    }
    clear_line(submit(refold, "apply", lost[level], status=1), "^XPart/.*would lose the policy")
    assert synced(refold)["reason"] == "NeedsApproval"
    refold.run("delete", "app", "shop")
    assert (buckets(cloud), users(cloud)) == (["store"], [])


@pytest.mark.parametrize("how", ["claim", "approval"])
def test_orphan_can_be_taken_away(refold, cloud, how):
    submit(refold, "apply", *nested(bucket(KEEPS)), claim(**ORPHAN))
    if how == "claim":
        submit(refold, "apply", claim(parameters={"policy": "Delete"}), flags=NO_WAIT)
    else:
        submit(refold, "apply", composition("XPart", bucket()), status=1)
        refold.run("approve", "app", "shop")
    refold.run("delete", "app", "shop")
    assert buckets(cloud) == []


def stuck_on_an_object(refold, cloud, proxy):
    """Returns the resources of a claim whose deletion a bucket's object blocks."""
    forced = down("spec.force", "spec.forProvider.forceDestroy")
    gives, takes = (
        up("status.atProvider.id", "status.id"),
        down("status.id", "spec.forProvider.bucket"),
    )
    reader = user("robot", down("status.id", "spec.forProvider.tags.bucket"))
    resources = bucket(KEEPS, forced, gives), block(takes, KEEPS), reader, table()
    submit(refold, "apply", APP, app(*resources), claim())
    cloud.client("s3").put_object(Bucket="store", Key="photo", Body=b"")
    proxy.calls.clear()
    refold.run("delete", "app", "shop", status=1)
    assert proxy.writes == []
    return resources


def test_applying_a_claim_calls_its_deletion_off(served, refold, cloud, proxy):
    stuck_on_an_object(refold, cloud, proxy)
    uid = refold.get("app", "shop")["metadata"]["uid"]
    submit(refold, "apply", claim())
    assert proxy.writes == []
    assert refold.get("app", "shop")["metadata"]["uid"] == uid
    assert_all_ready(refold, 8)


def test_orphan_on_the_claim_outruns_a_stuck_deletion(kafka_in_full, refold, cloud, proxy):
    stuck_on_an_object(refold, cloud, proxy)
    submit(refold, "apply", claim(**ORPHAN), flags=NO_WAIT)
    cloud.client("s3").delete_object(Bucket="store", Key="photo")
    refold.run("delete", "app", "shop")
    assert (buckets(cloud), tables(cloud), users(cloud)) == (["store"], [], [])
    assert all(blocks(cloud).values())


@pytest.mark.parametrize("edited", ["claim", "force", "orphan"])
def test_an_edit_frees_a_stuck_deletion(kafka_in_full, refold, cloud, proxy, edited):
    store, *others = stuck_on_an_object(refold, cloud, proxy)
    if edited == "claim":
        submit(refold, "apply", claim(force=True))
        refold.run("delete", "app", "shop")
    else:
        spec = store["base"]["spec"]
        spec["forProvider"]["forceDestroy"] = edited == "force"
        spec["deletionPolicy"] = "Orphan" if edited == "orphan" else "Delete"
        submit(refold, "apply", app(store, *others))
    assert buckets(cloud) == ["store"] * (edited == "orphan")
    assert_all_ready(refold, 2)


def test_a_sibling_that_takes_an_id_is_no_foreign_user(refold, cloud):
    statement = {"Effect": "Allow", "Action": "s3:ListBucket", "Resource": "*"}
    document = json.dumps({"Version": "2012-10-17", "Statement": [statement]})
    policy = manifest("iam.Policy", "", policy=document)
    attached = manifest("iam.UserPolicyAttachment", "", user="robot")
    takes = (
        down("status.arn", "spec.forProvider.policyArn"),
        down("status.user", "spec.forProvider.user"),
    )
    resources = (
        user("robot", up("status.atProvider.id", "status.user")),
        template("policy", policy, up("status.atProvider.arn", "status.arn")),
        template("attached", attached, *takes),
    )
    submit(refold, "apply", APP, app(*resources), claim())
    refold.run("delete", "app", "shop")
    assert (users(cloud), cloud.client("iam").list_policies(Scope="Local")["Policies"]) == ([], [])


def test_names_and_uids_differ_between_logs_and_lives(refold, cloud, tmp_path):
    by_uid = down("metadata.uid", f"metadata.annotations[{EXTERNAL_NAME}]")
    definitions = APP, app(table("a", KEEPS, by_uid, name=""), table("b", KEEPS, name=""))
    for lives in (1, 2):
        submit(refold, "apply", *definitions, claim(**ORPHAN))
        refold.run("delete", "app", "shop")
        assert len(tables(cloud)) == 2 * lives
    kept = tables(cloud)
    refold.env["REFOLD_LOG"] = str(tmp_path / "other")
    submit(refold, "apply", *definitions, claim())
    assert len(tables(cloud)) == 6
    refold.run("delete", "app", "shop")
    assert tables(cloud) == kept


def secrets(count):
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"namespace": "default"}}
    return [template(f"s{n}", secret) for n in range(count)]


def fan(kind, count):
    return [template(f"p{n}", instance(kind, "")) for n in range(count)]


def test_a_claim_that_would_fan_out_is_held_alone(kafka_in_full, refold, cloud):
    levels = [f"XLevel{letter}" for letter in "abcdef"]
    definitions = [xrd(kind) for kind in levels] + [
        composition(kind, *(fan(below, 10) if below else secrets(10)))
        for kind, below in zip(levels, [*levels[1:], ""], strict=True)
    ]
    both = app(*fan(levels[0], 10), name="huge"), app(user(), name="small")
    claims = [claim(name=name, compositionRef={"name": name}) for name in ("huge", "small")]
    failed = submit(refold, "apply", APP, *definitions, *both, *claims, status=1)
    clear_line(failed, "^XApp/huge-.*more than 10000 resources")
    assert (names_of(refold, levels[0]), users(cloud)) == ([], ["robot"])


def test_nested_composites_cannot_grow_past_the_limit_together(refold):
    submit(refold, "apply", APP, xrd("XPart"), composition("XPart", *secrets(1)))
    submit(refold, "apply", app(*fan("XPart", 25)), claim())
    # One part would have 420 resources, and the 25 together more than 10,000.
    submit(refold, "apply", xrd("XLeaf"), composition("XLeaf", *secrets(20)))
    grown = composition("XPart", *secrets(1), *fan("XLeaf", 20))
    submit(refold, "apply", grown, flags=("--no-wait",))
    held = refold.run("worker", "--once", status=1)
    assert "would have more than 10000 resources" in held.stderr
    assert (len(names_of(refold, "Secret")), names_of(refold, "XLeaf")) == (25, [])


def test_a_large_composite_records_its_status_a_few_times(refold, cloud):
    members = [user(f"u{n}", up("status.atProvider.arn", f"status.arns.u{n}")) for n in range(60)]
    submit(refold, "apply", APP, app(*members), instance("XApp", "many"))
    assert len(refold.get("xapp", "many")["status"]["arns"]) == len(users(cloud)) == 60
    events = refold.history("xapp", "many", "--type", "Observed")
    assert len(events) <= 15
