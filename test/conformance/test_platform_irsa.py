"""The public platform `irsa`: an IAM role, and a ServiceAccount in a cluster that names it."""

# ruff: noqa: F811

import json

import yaml

from e2e.conftest import cloud, endpoint, moto, moto_server, proxy, refold  # noqa: F401
from harness.checks import only
from harness.kubernetes import cluster  # noqa: F401
from harness.manifests import submit
from harness.refold import condition


def config(version, name, source):
    spec = {"credentials": {"source": source}}
    return {
        "apiVersion": version,
        "kind": "ProviderConfig",
        "metadata": {"name": name},
        "spec": spec,
    }


def test_irsa(refold, shared, cloud, proxy, cluster):
    folder = shared / "upstream" / "next" / "platforms" / "irsa"
    claim, *platform = [yaml.safe_load(path.read_text()) for path in sorted(folder.glob("*.yaml"))]
    del claim["spec"]["resourceConfig"]["region"]  # its XRD has no such field
    refold.env["REFOLD_KUBECONFIG"] = str(cluster.kubeconfig)
    aws = config("aws.upbound.io/v1beta1", "aws-provider-config", "IRSA")
    own = config("kubernetes.crossplane.io/v1alpha1", "default", "InjectedIdentity")
    submit(refold, "apply", aws, own, *platform, claim)

    roles = cloud.client("iam").list_roles
    accounts = "/api/v1/namespaces/default/serviceaccounts"
    role, account = only(roles()["Roles"]), cluster.get(f"{accounts}/irsa-example")
    assert account["metadata"]["annotations"]["eks.amazonaws.com/role-arn"] == role["Arn"]
    trust = json.dumps(role["AssumeRolePolicyDocument"])
    assert "system:serviceaccount:default:irsa-example" in trust
    assert "arn:aws:iam::ACCOUNT_ID:oidc-provider/OIDC_PROVIDER" in trust
    shown = refold.get("IRSA", "irsa-example")
    assert condition(shown, "Ready")["status"] == "True"
    assert shown["status"]["roleName"] == role["RoleName"]

    events, writes = len(refold.history()), len(proxy.writes)
    refold.run("worker", "--once")
    assert {event["type"] for event in refold.history()[events:]} <= {"Swept"}
    assert len(proxy.writes) == writes

    claim["spec"]["serviceAccountName"] = "renamed"
    held = submit(refold, "apply", claim, status=1).stderr
    refold.run(*held.split("`refold ")[1].split("`")[0].split())
    assert cluster.get(f"{accounts}/renamed")
    assert not cluster.get(f"{accounts}/irsa-example")
    assert "default:renamed" in json.dumps(only(roles()["Roles"])["AssumeRolePolicyDocument"])

    submit(refold, "delete", claim)
    assert roles()["Roles"] == []
    assert not cluster.get(f"{accounts}/renamed")
