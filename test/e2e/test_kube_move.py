"""The move from Crossplane inside one cluster, on upstream's CRDs."""

import json
import os
import socket
import subprocess

import pytest

from harness import upstream
from harness.bridge import CRDS, Bridged, conditions
from harness.compositions import GROUP, VERSION, composition, instance, template, xrd
from harness.crossplane import Estate, assert_only_tagged, exported, tag_list, tags
from harness.kubernetes import start_cluster
from harness.manifests import manifest
from harness.manual import DOCS, blocks
from harness.ports import HOST

SYSTEM = "crossplane-system"
DEPLOYMENTS = f"/apis/apps/v1/namespaces/{SYSTEM}/deployments"


@pytest.fixture
def moving(tmp_path_factory, request, refold, shared):
    """A cluster of the test's own, in which Crossplane and a provider seem to run."""
    cluster = start_cluster(tmp_path_factory, request)
    cluster.call("POST", "/api/v1/namespaces", {"metadata": {"name": SYSTEM}})
    deploy(cluster, "crossplane", {"app": "crossplane"})
    deploy(cluster, "provider-aws", {"pkg.crossplane.io/provider": "provider-aws"})
    return Bridged(cluster, refold)


def deploy(cluster, name, labels):
    pod = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "a", "image": name}]}}
    spec = {"selector": {"matchLabels": labels}, "template": pod}
    cluster.call("POST", DEPLOYMENTS, {"metadata": {"name": name}, "spec": spec})


def owned_by(owner):
    names = {key: owner["metadata"][key] for key in ("name", "uid")}
    return [{"apiVersion": owner["apiVersion"], "kind": owner["kind"], "controller": True, **names}]


def create(moving, made, **metadata):
    kept = {k: v for k, v in made["metadata"].items() if k not in ("uid", "resourceVersion")}
    collection = moving.path(made).rpartition("/")[0]
    return moving.cluster.call("POST", collection, made | {"metadata": kept | metadata})


def provider_crds(shared, objects):
    kinds = {(each["apiVersion"].split("/")[0], each["kind"]) for each in objects}
    return [upstream.provider_crd(shared, *kind) for kind in sorted(kinds)]


def follow_the_manual(moving):
    page = DOCS / "how-to/migrate-from-crossplane.md"
    (script,) = (text for _, text in blocks(page, "text") if "kubectl replace" in text)
    refold, cluster = moving.refold, moving.cluster
    path = os.pathsep.join(map(str, (refold.binary.parent, cluster.programs, refold.env["PATH"])))
    env = refold.env | {"PATH": path, "KUBECONFIG": str(cluster.own_kubeconfig)}
    subprocess.run(["bash", "-eo", "pipefail", "-c", script], env=env, cwd=refold.home, check=True)


def composed_vpc(moving, cloud):
    """A claim as Crossplane leaves it. Returns the objects, with the claim last."""
    tagged = [{"ResourceType": "vpc", "Tags": tag_list("ec2.VPC", "shop-vpc")}]
    made = cloud.client("ec2").create_vpc(CidrBlock="10.9.0.0/16", TagSpecifications=tagged)
    entry = {"crossplane.io/composition-resource-name": "vpc"}
    lean = manifest("ec2.VPC", "shop-vpc", entry, cidrBlock="10.9.0.0/16")
    held = [f"{each}.apiextensions.crossplane.io" for each in ("defined", "offered")]
    definition = create(moving, xrd("XNet", "Net"), finalizers=held)
    steps = {"apiVersion": "pt.fn.crossplane.io/v1beta1", "kind": "Resources"}
    step = {"step": "a", "functionRef": {"name": "function-patch-and-transform"}}
    step["input"] = steps | {"resources": [template("vpc", lean)]}
    recipe = composition("XNet")
    recipe["spec"] = {"compositeTypeRef": recipe["spec"]["compositeTypeRef"], "pipeline": [step]}
    for kind, scope in (("XNet", "Cluster"), ("Net", "Namespaced")):
        moving.cluster.apply(defined_crd(kind, scope, definition))
    composite = instance(
        "XNet",
        "shop-x1y2z",
        claimRef={"apiVersion": VERSION, "kind": "Net", "name": "shop", "namespace": "default"},
        compositionRef={"name": "xnet"},
        resourceRefs=[{"apiVersion": lean["apiVersion"], "kind": "VPC", "name": "shop-vpc"}],
    )
    composite = create(moving, composite, finalizers=["composite.apiextensions.crossplane.io"])
    vpc = exported(lean, made["Vpc"]["VpcId"], {"tags": tags("ec2.VPC", "shop-vpc")})
    claim = instance(
        "Net",
        "shop",
        {"namespace": "default", "finalizers": ["finalizer.apiextensions.crossplane.io"]},
        resourceRef={"apiVersion": VERSION, "kind": "XNet", "name": "shop-x1y2z"},
    )
    vpc = create(moving, vpc, ownerReferences=owned_by(composite))
    return [definition, create(moving, recipe), vpc, composite, create(moving, claim)]


def defined_crd(kind, scope, definition):
    """Crossplane makes these while it runs, so upstream has no file for them."""
    spec = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    schema = {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec, "status": spec}}}
    version = {"name": "v1", "served": True, "storage": True, "subresources": {"status": {}}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{kind.lower()}s.{GROUP}", "ownerReferences": owned_by(definition)},
        "spec": {
            "group": GROUP,
            "scope": scope,
            "names": {"kind": kind, "plural": f"{kind.lower()}s"},
            "versions": [version | {"schema": schema}],
        },
    }


def test_the_manuals_steps_move_everything_with_no_write_but_tags(moving, shared, cloud, proxy):
    cluster, export = moving.cluster, Estate(cloud, lost=0).export
    export = [e for e in export if e["kind"] in ("VPC", "Subnet", "Bucket", "BucketVersioning")]
    plurals = "compositeresourcedefinitions", "compositions"
    theirs = provider_crds(shared, export)
    cluster.apply(*theirs, *map(upstream.crossplane_crd, plurals))
    objects = [create(moving, each) for each in export] + composed_vpc(moving, cloud)
    listed = {"apiVersion": "v1", "kind": "List", "items": objects}
    (moving.refold.home / "estate.json").write_text(json.dumps(listed))

    # Crossplane's package manager gives each CRD an owner, and a webhook in the provider.
    owner = cluster.call("POST", "/api/v1/namespaces", {"metadata": {"name": "revision"}})
    with socket.socket() as stopped:
        stopped.bind((HOST, 0))
        address = {"url": f"https://{HOST}:{stopped.getsockname()[1]}"}
        webhook = {"conversionReviewVersions": ["v1"], "clientConfig": address}
        patch = {
            "metadata": {"ownerReferences": owned_by(owner)},
            "spec": {"conversion": {"strategy": "Webhook", "webhook": webhook}},
        }
        for crd in theirs:
            cluster.call("PATCH", f"{CRDS}/{crd['metadata']['name']}", patch)
        follow_the_manual(moving)
    for crd in cluster.get(CRDS)["items"]:
        assert crd["spec"]["conversion"] == {"strategy": "None"}
        assert "ownerReferences" not in crd["metadata"]

    moving.start()
    moving.ready(*objects)
    assert_only_tagged(proxy)
    for before in objects:
        moving.wait(lambda before=before: not crossplanes_finalizers(moving, before), "finalizers")
        after = moving.get(before)["metadata"]
        assert (after["uid"], after["generation"]) == (before["metadata"]["uid"], 1)

    vpc, claim = objects[-3], objects[-1]
    moving.remove(claim)
    moving.gone(claim)
    remaining = [each["VpcId"] for each in cloud.client("ec2").describe_vpcs()["Vpcs"]]
    assert vpc["metadata"]["annotations"]["crossplane.io/external-name"] not in remaining
    for copy in objects[-3:-1]:
        moving.synced(copy, "Deleted")
    moving.remove(*objects[-3:-1])
    moving.gone(*objects[-3:-1])


def crossplanes_finalizers(moving, made):
    return [f for f in moving.get(made)["metadata"].get("finalizers", []) if "crossplane" in f]


@pytest.mark.sampled(0)
def test_the_bridge_serves_upstreams_crds_once_the_provider_stops(moving, shared, cloud, proxy):
    cluster, export = moving.cluster, Estate(cloud, lost=1).export
    theirs = provider_crds(shared, export)
    for crd in theirs:  # without the provider's webhook, only the version in use is lossless
        (version,) = (each for each in crd["spec"]["versions"] if each["name"] == "v1beta1")
        crd["spec"]["versions"] = [version | {"storage": True}]
    cluster.apply(*theirs)
    objects = [create(moving, each) for each in export]
    bridge = moving.start()
    moving.wait(lambda: "VPC/main: left alone" in bridge.stderr, "the bridge to name the VPC")
    assert not proxy.calls
    assert all(not conditions(moving.get(each)) for each in objects)

    cluster.call("PATCH", f"{DEPLOYMENTS}/provider-aws", {"spec": {"replicas": 0}})
    moving.ready(*objects)
    assert_only_tagged(proxy)
    assert all(moving.get(each)["status"]["atProvider"]["id"] for each in objects)
