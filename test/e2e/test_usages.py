"""A Usage keeps a resource from being deleted, and has its user deleted first."""

import pytest

from harness.checks import assert_all_ready
from harness.compositions import VERSION, composition, down, instance, template, up, xrd
from harness.manifests import EXTERNAL_NAME, manifest, submit
from harness.refold import condition

IAM = "iam.aws.upbound.io/v1beta1"
APP = xrd("XApp", "App")
CLAIM = instance("App", "shop")
PRUNE = ("--prune", "-l", "set=a")
IN_SET = {"set": "a"}


def user(name, labels=None, spec=None, external=None, **fields):
    return manifest("iam.User", name, {EXTERNAL_NAME: external or name}, labels, spec, **fields)


def named(name, kind="User", version=IAM):
    return {"apiVersion": version, "kind": kind, "resourceRef": {"name": name}}


def sibling(role, kind="User", version=IAM):
    selector = {"matchControllerRef": True, "matchLabels": {"role": role}}
    return {"apiVersion": version, "kind": kind, "resourceSelector": selector}


def usage(of, by=None, kind="ClusterUsage", group="protection", labels=None, **spec):
    return {
        "apiVersion": f"{group}.crossplane.io/v1beta1",
        "kind": kind,
        "metadata": {"name": "keep", "labels": labels or {}},
        "spec": {"of": of, **({"by": by} if by else {"reason": "payroll needs it"}), **spec},
    }


def entry(name, *patches):
    return template(name, user(name, {"role": name}), *patches)


def users(cloud):
    return sorted(each["UserName"] for each in cloud.client("iam").list_users()["Users"])


def deleted_names(proxy):
    return [call.params["UserName"] for call in proxy.calls_to("DeleteUser")]


@pytest.mark.parametrize(
    ("kind", "group"), [("ClusterUsage", "protection"), ("Usage", "apiextensions")]
)
def test_a_delete_is_refused_and_forgotten(refold, cloud, kind, group):
    keep = usage(named("db"), kind=kind, group=group)
    submit(refold, "apply", user("db"), keep)
    assert_all_ready(refold, 2)
    assert refold.get(f"{kind.lower()}.{group}", "keep")["status"]["atProvider"] == {
        "of": "user.iam.aws.upbound.io/db"
    }
    said = submit(refold, "delete", user("db"), status=1).stderr
    assert f"{kind}/keep (payroll needs it)" in said
    submit(refold, "delete", keep)
    assert users(cloud) == ["db"]
    submit(refold, "delete", user("db"))
    assert users(cloud) == []


def test_replay_deletion_remembers_the_delete(refold, cloud):
    keep = usage(named("db"), replayDeletion=True)
    submit(refold, "apply", user("db"), keep)
    assert "payroll needs it" in submit(refold, "delete", user("db"), status=1).stderr
    assert condition(refold.get("user", "db"), "Synced")["reason"] == "InUse"
    assert users(cloud) == ["db"]
    submit(refold, "delete", keep)
    assert (users(cloud), refold.resources()) == ([], [])


def test_a_selector_keeps_its_choice(refold, cloud):
    of = {"apiVersion": IAM, "kind": "User", "resourceSelector": {"matchLabels": IN_SET}}
    submit(refold, "apply", user("db", IN_SET), usage(of))
    submit(refold, "apply", user("db"), user("another", IN_SET))
    submit(refold, "delete", user("db"), status=1)
    submit(refold, "delete", user("another"))
    assert users(cloud) == ["db"]


def test_a_replacement_is_held_despite_its_annotation(refold, cloud):
    submit(refold, "apply", user("db"), usage(named("db")))
    renamed = user("db", external="other")
    renamed["metadata"]["annotations"]["refold.io/replace"] = "allow"
    planned = submit(refold, "plan", renamed, status=None)
    assert "ClusterUsage/keep" in planned.stdout + planned.stderr
    assert "ClusterUsage/keep" in submit(refold, "apply", renamed, status=1).stderr
    assert users(cloud) == ["db"]
    submit(refold, "delete", usage(named("db")))
    assert users(cloud) == ["other"]


def test_a_prune_takes_neither_the_resource_nor_its_protection(refold, cloud):
    kept, keep = user("kept", IN_SET), usage(named("db"), labels=IN_SET)
    submit(refold, "apply", kept, user("db", IN_SET), keep)
    assert "ClusterUsage/keep" in submit(refold, "apply", kept, keep, flags=PRUNE, status=1).stderr
    assert "refold approve" in submit(refold, "apply", kept, flags=PRUNE, status=1).stderr
    assert users(cloud) == ["db", "kept"]
    refold.run("approve", "clusterusage", "keep")
    assert users(cloud) == ["kept"]


@pytest.mark.parametrize("with_usage", [True, False])
def test_one_request_deletes_the_user_first(refold, cloud, proxy, with_usage):
    keep = usage(named("a"), named("z"))
    submit(refold, "apply", user("a"), user("z"), keep)
    assert "in use by User/z" in submit(refold, "delete", user("a"), status=1).stderr
    submit(refold, "delete", user("a"), user("z"), *[keep] * with_usage)
    assert deleted_names(proxy) == ["z", "a"]
    assert (users(cloud), refold.resources()) == ([], [])


def test_the_used_resource_waits_for_a_user_that_is_stuck(refold, cloud):
    paused = user("z")
    paused["metadata"]["annotations"]["crossplane.io/paused"] = "true"
    everything = (user("a"), user("z"), usage(named("a"), named("z")))
    submit(refold, "apply", *everything)
    submit(refold, "apply", paused)
    submit(refold, "delete", *everything, status=None)
    assert users(cloud) == ["a", "z"]


def test_a_usage_goes_with_its_user(refold, cloud):
    submit(refold, "apply", user("a"), user("z"), usage(named("a"), named("z")))
    submit(refold, "delete", user("z"))
    assert [each["metadata"]["name"] for each in refold.resources()] == ["a"]


def test_an_order_that_references_contradict_is_refused(refold, cloud):
    key = manifest("iam.AccessKey", "key", userRef={"name": "z"})
    keep = usage(named("key", "AccessKey"), named("z"))
    submit(refold, "apply", user("z"), key, keep)
    assert "delete that Usage first" in submit(refold, "delete", user("z"), key, status=1).stderr
    submit(refold, "delete", user("z"), key, keep)
    assert users(cloud) == []


def test_a_deleted_claim_follows_its_usage(refold, cloud, proxy):
    """A value that `a` takes from a sibling would otherwise have it deleted before the others."""
    app = composition(
        "XApp",
        entry("a", down("status.arn", "spec.forProvider.tags.peer")),
        entry("z"),
        entry("source", up("status.atProvider.arn", "status.arn")),
        template("usage", usage(sibling("a"), sibling("z"))),
    )
    assert "record ClusterUsage/" in submit(refold, "plan", APP, app, CLAIM).stdout
    submit(refold, "apply", APP, app, CLAIM)
    assert_all_ready(refold, 8)
    submit(refold, "delete", CLAIM)
    assert [name for name in deleted_names(proxy) if name != "source"] == ["z", "a"]
    assert (users(cloud), len(refold.resources())) == ([], 2)


def test_a_nested_composite_keeps_its_resources_until_its_user_has_gone(refold, cloud, proxy):
    part = template("part", instance("XPart", "", {"labels": {"role": "part"}}))
    keep = template("usage", usage(sibling("part", "XPart", VERSION), sibling("z")))
    definitions = (APP, xrd("XPart"), composition("XPart", entry("a")))
    submit(refold, "apply", *definitions, composition("XApp", part, entry("z"), keep), CLAIM)
    submit(refold, "delete", CLAIM)
    assert deleted_names(proxy) == ["z", "a"]
    assert len(refold.resources()) == 4


def test_a_usage_of_one_child_stops_the_whole_claim(refold, cloud):
    of = {"apiVersion": IAM, "kind": "User", "resourceSelector": {"matchLabels": {"role": "a"}}}
    submit(refold, "apply", APP, composition("XApp", entry("a"), entry("z")), CLAIM, usage(of))
    dropped = submit(refold, "apply", composition("XApp", entry("z")), status=None)
    assert "payroll needs it" in dropped.stderr
    assert "payroll needs it" in submit(refold, "delete", CLAIM, status=1).stderr
    assert users(cloud) == ["a", "z"]
    submit(refold, "delete", usage(of))
    refold.run("worker", "--once")
    assert users(cloud) == []


def test_a_composed_usage_outlasts_its_user(refold, cloud):
    app = composition("XApp", entry("a"), template("usage", usage(sibling("a"), named("z"))))
    submit(refold, "apply", APP, app, CLAIM, user("z"))
    assert "User/z" in submit(refold, "delete", CLAIM, status=1).stderr
    assert users(cloud) == ["a", "z"]
    submit(refold, "delete", user("z"))
    refold.run("worker", "--once")
    assert (users(cloud), len(refold.resources())) == ([], 2)


def test_a_dropped_usage_waits_for_approval(refold, cloud):
    keep = template("usage", usage(sibling("a"), sibling("z")))
    submit(refold, "apply", APP, composition("XApp", entry("a"), entry("z"), keep), CLAIM)
    submit(refold, "apply", composition("XApp", entry("a"), entry("z")), status=1)
    refold.run("approve", "app", "shop")
    assert_all_ready(refold, 6)


def test_a_claim_is_protected_only_in_the_usages_namespace(refold, cloud):
    other = instance("App", "shop", {"namespace": "other"})
    keep = usage(named("shop", "App", VERSION), kind="Usage", replayDeletion=True)
    app = composition("XApp", template("a", manifest("iam.User", "")))
    submit(refold, "apply", APP, app, CLAIM, other, keep)
    submit(refold, "delete", other)
    assert "Usage/default/keep" in submit(refold, "delete", CLAIM, status=1).stderr
    assert len(users(cloud)) == 1
    submit(refold, "apply", CLAIM)
    assert_all_ready(refold, 6)


def test_a_usage_that_protects_nothing_is_not_ready(refold, cloud):
    submit(refold, "apply", user("db"))
    said = submit(refold, "apply", usage(named("bd")), status=1).stderr
    assert "it protects nothing, as User/bd doesn't exist" in said
    assert condition(refold.get("clusterusage", "keep"), "Ready")["status"] == "False"
    submit(refold, "apply", user("bd"))
    assert_all_ready(refold, 3)


@pytest.mark.parametrize("typo", [named("bd"), sibling("bd")])
def test_a_typo_in_an_edit_lifts_no_protection(refold, cloud, typo):
    submit(refold, "apply", user("db"), usage(named("db"), replayDeletion=True))
    submit(refold, "delete", user("db"), status=1)
    said = submit(refold, "apply", usage(typo, replayDeletion=True), status=1).stderr
    refold.run("worker", "--once", status=1)
    assert users(cloud) == ["db"]
    assert "it still protects User/db, as " in said
    submit(refold, "apply", user("bd"), usage(named("bd")))
    refold.run("worker", "--once")
    assert users(cloud) == ["bd"]


def test_an_edited_usage_moves_on_once_its_resource_exists(refold, cloud):
    submit(refold, "apply", user("old"), usage(named("old")))
    submit(refold, "apply", usage(named("new")), status=1)
    submit(refold, "delete", user("old"), status=1)
    submit(refold, "apply", user("new"))
    submit(refold, "delete", user("old"))
    assert users(cloud) == ["new"]


USAGES = ("ClusterUsage", "protection.crossplane.io/v1beta1")


def test_usages_that_protect_each_other_go_together(refold):
    one = usage(named("other", *USAGES))
    other = usage(named("keep", *USAGES)) | {"metadata": {"name": "other"}}
    submit(refold, "apply", one, other)
    submit(refold, "delete", one, status=1)
    submit(refold, "delete", one, other)
    assert refold.resources() == []


def test_a_selector_passes_over_its_own_usage(refold):
    keep = usage({"kind": USAGES[0], "apiVersion": USAGES[1], "resourceSelector": {}})
    assert "it protects nothing" in submit(refold, "apply", keep, status=1).stderr
    submit(refold, "delete", keep)


SECRET = named("a", "Secret", "v1")


@pytest.mark.parametrize(
    ("document", "said"),
    [
        (usage(named("db", "Usr")), "spec.of.kind: unknown kind Usr"),
        (usage({"apiVersion": IAM, "kind": "User"}), "spec.of: it names no resource"),
        (usage(named("db"), kind="Usage"), "use a ClusterUsage"),
        (usage(named("keep", *USAGES)), "spec.of: that is this Usage itself"),
        (usage(SECRET), "that kind is namespaced"),
        (usage(named("db"), reason=None), "needs `by` or `reason`"),
        (
            usage(SECRET | {"resourceRef": {"name": "a", "namespace": "b"}}, kind="Usage"),
            "a Usage reaches only its own namespace",
        ),
    ],
)
def test_a_mistake_is_refused(refold, document, said):
    assert said in submit(refold, "apply", document, status=2).stderr
