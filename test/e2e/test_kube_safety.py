"""Through the bridge, nothing is deleted or rolled back by accident."""

import re
import shutil

import pytest

from harness.bridge import CRDS, Bridged
from harness.cloud import user_tags
from harness.kubernetes import start_cluster
from harness.manifests import manifest

SECOND_SERVER = pytest.mark.sampled(0)
CROSSPLANES = "finalizer.managedresource.crossplane.io"


def user(name, edit="1", **more):
    return manifest("iam.User", name, tags={"edit": edit}, **more)


def users(cloud):
    """Each user's tag `edit`, by name."""
    iam = cloud.client("iam")
    names = [each["UserName"] for each in iam.list_users()["Users"]]
    return {name: user_tags(iam.list_user_tags(UserName=name)["Tags"])["edit"] for name in names}


def buckets_in(cloud):
    return sorted(each["Name"] for each in cloud.client("s3").list_buckets()["Buckets"])


def deletions(refold):
    return [each for each in refold.history() if each["type"] == "DeleteRequested"]


def running(bridged, *manifests, flags=()):
    bridged.install(*manifests)
    bridged.start(*flags)
    bridged.put(*manifests)
    bridged.ready(*manifests)
    return manifests


def patch(bridged, subject, **metadata):
    bridged.cluster.call("PATCH", bridged.path(subject), {"metadata": metadata})


def approve(bridged, subject, reason):
    """Sets the annotation that the hold's message asks for, and returns its value."""
    value = bridged.synced(subject, reason)["message"].rpartition("refold.io/approve: ")[2]
    patch(bridged, subject, annotations={"refold.io/approve": value.strip('"')})
    return value.strip('"')


def test_a_deleted_crd_deletes_nothing(bridged, cluster, refold, cloud):
    ann, _ = running(bridged, user("ann"), user("bob", annotations={"refold.io/protect": "true"}))
    path = f"{CRDS}/users.iam.aws.upbound.io"
    cluster.call("DELETE", path)
    bridged.wait(lambda: not cluster.get(path), "the CRD to go")
    assert users(cloud) == {"ann": "1", "bob": "1"}
    assert not deletions(refold)

    cluster.apply(refold.run("crds", "user.iam.aws.upbound.io").stdout)
    bridged.put(user("ann", "2"))
    bridged.ready(ann)
    assert users(cloud) == {"ann": "2", "bob": "1"}


def test_absence_deletes_nothing(bridged, refold, cloud):
    team = {"team": "a"}
    ann, bob = running(
        bridged, user("ann", labels=team), user("bob", labels=team), flags=("-l", "team=a")
    )
    bridged.stop()
    patch(bridged, ann, finalizers=None)
    bridged.remove(ann, bob)
    bridged.start("-l", "team=b")
    later = user("cy", labels={"team": "b"})
    bridged.put(later)
    bridged.ready(later)
    assert not deletions(refold)

    bridged.stop()
    bridged.start()
    bridged.gone(bob)
    assert sorted(users(cloud)) == ["ann", "cy"]


def test_protection_and_a_last_edit_count(bridged, cloud):
    ann, bob = running(bridged, user("ann", annotations={"refold.io/protect": "true"}), user("bob"))
    bridged.stop()
    bridged.cluster.call("PATCH", bridged.path(bob), {"spec": {"deletionPolicy": "Orphan"}})
    bridged.remove(ann, bob)
    bridged.start()
    bridged.gone(bob)
    assert "protected" in bridged.synced(ann, "DeletionRefused")["message"]
    assert sorted(users(cloud)) == ["ann", "bob"]
    patch(bridged, ann, annotations={"refold.io/protect": None})
    bridged.gone(ann)
    assert sorted(users(cloud)) == ["bob"]


def test_a_rejected_wish_to_orphan_holds_the_deletion(bridged, cloud):
    ann, bob = running(bridged, user("ann"), user("bob"))
    orphan = {"deletionPolicy": "Orphan"}
    bridged.put(user("ann", spec={"deletionpolicy": "Orphan"}), user("bob", spec=orphan, pth="/"))
    bridged.remove(ann, bob)
    assert "deletionpolicy" in bridged.synced(ann, "DeletionRefused")["message"]
    assert "pth" in bridged.synced(bob, "DeletionRefused")["message"]
    bridged.put(user("ann", spec=orphan), bob)
    bridged.gone(ann, bob)
    assert sorted(users(cloud)) == ["ann"]


def test_a_leftover_annotation_approves_nothing(bridged, cloud):
    def bucket(name, **annotations):
        return manifest("s3.Bucket", "main", {"crossplane.io/external-name": name, **annotations})

    (main,) = running(bridged, bucket("first"))
    bridged.put(bucket("second", **{"refold.io/approve": "1"}))
    bridged.synced(main, "NeedsApproval")
    assert buckets_in(cloud) == ["first"]
    assert approve(bridged, main, "NeedsApproval") == "1.2"
    bridged.ready(main)
    bridged.wait(lambda: buckets_in(cloud) == ["second"], "the old bucket to go")


def test_a_namespaces_deletion_loses_no_data_unasked(bridged, cluster, cloud):
    namespace = cluster.namespace()
    names = ("approved", "orphaned")
    first, second = buckets = [manifest("s3.Bucket", name) for name in names]
    for each in buckets:
        each["apiVersion"] = "s3.aws.m.upbound.io/v1beta1"
        each["metadata"]["namespace"] = namespace

    running(bridged, *buckets)
    # What the namespace controller does, without the cost of starting it.
    cluster.call("DELETE", f"/api/v1/namespaces/{namespace}")
    bridged.remove(*buckets)
    for each in buckets:
        assert "goes with its namespace" in bridged.synced(each, "NeedsApproval")["message"]
    assert buckets_in(cloud) == list(names)
    approve(bridged, first, "NeedsApproval")
    policies = ["Observe", "Create", "Update"]
    cluster.call("PATCH", bridged.path(second), {"spec": {"managementPolicies": policies}})
    bridged.gone(*buckets)
    assert buckets_in(cloud) == ["orphaned"]


def test_the_command_line_is_not_undone(bridged, refold, cloud):
    (ann,) = running(bridged, user("ann"))
    assert "with kubectl" in refold.run("label", "User", "ann", "a=b", status=1).stderr
    refold.run("delete", "User", "ann")
    assert "deleted" in bridged.synced(ann, "Overridden")["message"]
    assert not users(cloud)
    approve(bridged, ann, "Overridden")
    bridged.ready(ann)
    assert users(cloud) == {"ann": "1"}


def test_an_object_that_was_never_applied_leaves_no_resource(bridged, refold):
    typo = user("ann", pth="/")
    running(bridged, user("bob"))
    bridged.put(typo)
    bridged.synced(typo, "Rejected")
    bridged.remove(typo)
    bridged.gone(typo)
    assert [each["metadata"]["name"] for each in refold.resources()] == ["bob"]
    assert [each["type"] for each in refold.history("User", "ann")] == ["Rejected"]
    assert "User/bob" in refold.report()
    refold.run("get", "User", "ann", status=1)
    bridged.put(user("ann"))
    bridged.ready(typo)


def test_a_running_providers_object_is_left_alone(bridged, cluster, refold, cloud, request):
    labels = {"pkg.crossplane.io/provider": "provider-aws-iam"}
    pod = {"containers": [{"name": "package-runtime", "image": "provider-aws-iam:v2"}]}
    template = {"metadata": {"labels": labels}, "spec": pod}
    deployments = "/apis/apps/v1/namespaces/default/deployments"
    spec = {"selector": {"matchLabels": labels}, "template": template}
    cluster.call("POST", deployments, {"metadata": {"name": "provider"}, "spec": spec})
    request.addfinalizer(lambda: cluster.call("DELETE", f"{deployments}/provider"))
    cloud.client("iam").create_user(UserName="ann", Tags=[{"Key": "edit", "Value": "1"}])
    ann = user("ann")
    bridged.install(ann)
    bridged.put(ann)
    patch(bridged, ann, finalizers=[CROSSPLANES])
    before = bridged.get(ann)
    process = bridged.start()
    bridged.wait(lambda: "User/ann" in process.stderr, "the object to be named")
    assert "Crossplane" in process.stderr
    assert bridged.get(ann) == before
    assert not refold.resources()

    cluster.call("PATCH", f"{deployments}/provider", {"spec": {"replicas": 0}})
    bridged.ready(ann)
    assert CROSSPLANES not in bridged.get(ann)["metadata"]["finalizers"]


@SECOND_SERVER
def test_another_cluster_takes_over_only_when_told_and_what_is_the_same(
    bridged, refold, cloud, tmp_path_factory, request
):
    old = running(bridged, user("ann", "2"), user("bob", "2"), user("cy", "2"))
    bridged.stop()
    other = Bridged(start_cluster(tmp_path_factory, request), refold)
    other.worker = bridged.worker
    ann, bob = user("ann", "2"), user("bob", "1")
    other.install(ann)
    other.start()
    other.put(ann, bob, old[2])
    flag = re.search(r"--take-over-from [\w-]+", other.synced(ann, "Superseded")["message"])[0]
    other.synced(old[2], "Superseded")
    other.remove(old[2])
    other.gone(old[2])
    other.stop()
    other.start(*flag.split())
    other.ready(ann)
    assert "another cluster" in other.synced(bob, "Superseded")["message"]
    other.remove(bob)
    other.gone(bob)

    bridged.start()
    bridged.synced(ann, "Superseded")
    bridged.remove(old[0])
    bridged.gone(old[0])
    other.put(user("ann", "3"))
    other.ready(ann)
    assert users(cloud) == {"ann": "3", "bob": "2", "cy": "2"}
    assert not deletions(refold)


@SECOND_SERVER
def test_a_restored_cluster_rolls_nothing_back(bridged, cluster, cloud, tmp_path):
    def copy_etcd(source, target):
        bridged.stop()
        cluster.stop()
        cluster.etcd.stop()
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(source, target)
        cluster.etcd.start()
        cluster.start()
        bridged.start()

    ann, bob, cy = running(bridged, user("ann"), user("bob"), user("cy"))
    data, backup = cluster.etcd.folder / "data", tmp_path / "backup"
    copy_etcd(data, backup)
    edited = user("ann", "2"), user("bob", "2"), user("dee")
    bridged.put(*edited)
    bridged.remove(cy)
    bridged.ready(*edited)
    bridged.gone(cy)

    copy_etcd(backup, data)
    for each in (ann, bob, cy):
        assert "restore" in bridged.synced(each, "Superseded")["message"]
    assert users(cloud) == {"ann": "2", "bob": "2", "dee": "1"}
    bridged.put(edited[0])  # as Argo CD would
    approve(bridged, bob, "Superseded")
    bridged.ready(ann, bob)
    assert users(cloud) == {"ann": "2", "bob": "1", "dee": "1"}
