"""Which kinds go to a cluster, and what refold does with them when it has none."""

import os

import pytest
import yaml

from harness.compositions import composition, down, instance, up, xrd
from harness.manifests import manifest, submit

APP = xrd("App", api="v2")
SHOP = instance("App", "shop")


def validate(refold, *manifests, status=0):
    return refold.run("validate", "-f", "-", stdin=yaml.safe_dump_all(manifests), status=status)


def composing(api_version, kind, **body):
    base = {"apiVersion": api_version, "kind": kind, **body}
    return composition("App", {"name": "one", "base": base})


@pytest.mark.parametrize(
    ("api_version", "kind", "body", "said"),
    [
        ("s3.aws.m.upbound.io/v1beta1", "Buckt", {}, "did you mean Bucket"),
        ("s3.aws.m.upbound.io/v9", "Bucket", {}, "in this group and version"),
        ("s3.aws.m.upbond.io/v1beta1", "Bucket", {}, "did you mean s3"),
        ("s3.aws.io/v1beta1", "Bucket", {"spec": {"forProvider": {}}}, "did you mean s3"),
        ("docdb.aws.m.upbound.io/v1beta1", "SubnetGrup", {}, "did you mean SubnetGroup"),
        ("helm.m.crossplane.io/v1beta1", "Release", {}, "--delegate"),
        ("apps/v1", "Deploymnet", {}, "did you mean Deployment"),
        ("app/v1", "Deployment", {}, "unknown kind"),
        ("v1", "Secrets", {}, "did you mean Secret"),
        ("test.example.org/v1", "Ap", {}, "did you mean App"),
        ("test.exampel.org/v1", "App", {}, "did you mean test.example.org/v1"),
    ],
)
def test_a_typo_is_no_clusters_kind(refold, api_version, kind, body, said):
    refold.env["REFOLD_DELEGATE"] = "*.upbound.io"
    made = composing(api_version, kind, **body)
    refused = validate(refold, APP, made, status=2)
    assert said in refused.stderr


@pytest.mark.parametrize(
    ("pattern", "said"),
    [("helm", "expected an API group"), ("a.b,", "expected"), ("pkg.crossplane.io", "to itself")],
)
def test_a_bad_pattern_is_refused(refold, pattern, said):
    assert said in refold.run("worker", "--once", "--delegate", pattern, status=2).stderr


def test_a_delegation_lasts_until_it_is_deleted(refold):
    group = manifest("docdb.SubnetGroup", "cache")
    validate(refold, group, status=2)
    for _ in range(2):
        refold.run("worker", "--once", "--delegate", "*.aws.upbound.io")
    assert [event["type"] for event in refold.history()].count("Applied") == 1
    validate(refold, group)
    wrong = manifest("docdb.SubnetGroup", "cache", subnetIdsRefs=[{"nam": "a"}])
    assert "did you mean name" in validate(refold, wrong, status=2).stderr
    [delegation] = refold.resources()
    refold.run("delete", "Delegation", delegation["metadata"]["name"])
    validate(refold, group, status=2)


def test_without_a_cluster_a_plan_is_whole_and_an_apply_is_held(refold):
    service = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"}, "spec": {}}
    config = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "web"}}
    made = composition(
        "App",
        {"name": "service", "base": service, "patches": [up("spec.clusterIP", "status.ip")]},
        {"name": "config", "base": config, "patches": [down("status.ip", "data.ip")]},
    )
    planned = submit(refold, "plan", APP, made, SHOP)
    assert "(known after Service/default/web)" in planned.stdout
    assert "no cluster" in planned.stdout
    assert "--kubeconfig" in submit(refold, "apply", APP, made, SHOP, status=1).stderr


def test_a_crds_own_deletion_policy_is_no_unapplied_safeguard(refold):
    def database(policy):
        names = {"apiVersion": "db.test/v1", "kind": "Postgres", "metadata": {"name": "db"}}
        return names | {"spec": {"deletionPolicy": policy}}

    submit(refold, "apply", database("WipeOut"), flags=("--delegate", "db.test"), status=1)
    refused = submit(refold, "delete", database("Halt"), status=1)
    assert "deletionPolicy: Halt, which the applied one lacks" in refused.stderr
    submit(refold, "delete", database("WipeOut"))
    assert [each["kind"] for each in refold.resources()] == ["Delegation"]


def test_a_kubeconfig_that_is_a_pipe_is_refused_and_not_waited_for(refold, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    flags = ("--kubeconfig", tmp_path / "pipe")
    refused = submit(
        refold, "apply", APP, composing("v1", "ConfigMap"), SHOP, flags=flags, status=1
    )
    assert "save it in a file" in refused.stderr
