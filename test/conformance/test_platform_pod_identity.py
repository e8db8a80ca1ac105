"""The public platform `pod-identity`: a role, its policies and its pod identity, from KCL."""

# ruff: noqa: F811

import pytest

from conformance.test_platforms import documents, given, hold_still, platforms, serve  # noqa: F401
from e2e.conftest import (  # noqa: F401
    cloud,
    endpoint,
    proxy,
    refold,
    stock_moto,
)
from harness.checks import only
from harness.cloud import Cloud
from harness.kind_cases.eks import ROLE, SUBNETS
from harness.manifests import submit


@pytest.fixture
def moto(stock_moto):
    """With AWS's managed policies."""
    return stock_moto


def test_pod_identity(refold, proxy, cloud, serve, platforms):
    serve("kcl")
    folder = platforms / "pod-identity"
    iam, eks = cloud.client("iam"), Cloud(proxy.url).client("eks", "eu-west-3")
    eks.create_cluster(name="mycluster-0", roleArn=ROLE, resourcesVpcConfig={"subnetIds": SUBNETS})

    def identities():
        return eks.list_pod_identity_associations(clusterName="mycluster-0")["associations"]

    files = [path for path in folder.glob("*.yaml") if path.name != "rendered-epi.yaml"]
    refold.run("apply", *given(*files), "--timeout", "90s")
    role = only(iam.list_roles()["Roles"])
    identity = eks.describe_pod_identity_association(
        clusterName="mycluster-0", associationId=only(identities())["associationId"]
    )["association"]
    assert (identity["roleArn"], identity["serviceAccount"]) == (role["Arn"], "foobar")
    attached = iam.list_attached_role_policies(RoleName=role["RoleName"])["AttachedPolicies"]
    assert {each["PolicyName"] for each in attached} == {
        "AmazonRoute53FullAccess",
        "xplane-foobar-iam-policy",
    }
    hold_still(refold, proxy)

    [composite] = documents(folder / "xr-epi.yaml")
    composite["spec"]["serviceAccount"]["name"] = "renamed"
    submit(refold, "apply", composite)
    assert only(identities())["serviceAccount"] == "renamed"

    submit(refold, "delete", composite)
    assert (identities(), iam.list_roles()["Roles"]) == ([], [])
