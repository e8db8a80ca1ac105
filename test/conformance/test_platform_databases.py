"""The public platforms `postgres` and `aurora`, with the least that mends their own faults."""

# ruff: noqa: F811

import re

import pytest
import yaml

from conformance.test_platforms import (  # noqa: F401
    documents,
    hold_still,
    platforms,
    serve,
    services_vpc,
)
from e2e.conftest import cloud, endpoint, moto, moto_server, proxy, refold  # noqa: F401
from harness.checks import only
from harness.manifests import submit
from harness.refold import condition
from harness.secrets import MARKER, revealed, secret


def mended(path, *edits):
    text = path.read_text()
    for pattern, replacement in edits:
        text, count = re.subn(pattern, replacement, text)
        assert count, pattern
    return yaml.safe_load(text)


@pytest.mark.sampled(1)
@pytest.mark.parametrize(
    ("file", "listing"), [("rds-instance", "DBInstances"), ("aurora-cluster", "DBClusters")]
)
def test_postgres_with_a_given_password(refold, proxy, cloud, serve, platforms, file, listing):
    serve("go-templating")
    folder = platforms / "postgres"
    [database] = documents(folder / f"xr-new-{file}.yaml")
    password = secret(
        database["spec"]["parameters"]["masterPasswordSecretRef"]["name"], password=MARKER
    )
    password["metadata"]["namespace"] = "myapp"
    platform = documents(*folder.glob("xrd-*"), *folder.glob("environment-*"))
    composition = only(list(folder.glob("composition-*")))
    submit(refold, "apply", services_vpc(cloud), password, *platform, *documents(composition))
    if listing == "DBClusters":  # it writes a field that upstream's Cluster lacks too
        assert "clusterIdentifier" in submit(refold, "apply", database, status=1).stderr
        assert proxy.writes == []
        submit(refold, "apply", mended(composition, (r" +clusterIdentifier: .*\n", "")), database)
    else:
        submit(refold, "apply", database)

    rds = cloud.client("rds")
    describe = rds.describe_db_clusters if listing == "DBClusters" else rds.describe_db_instances
    endpoint = only(describe()[listing])["Endpoint"]
    name = database["spec"]["writeConnectionSecretToRef"]["name"]
    host = revealed(refold, name, "-n", "myapp")["host"].decode()
    assert host == (endpoint if listing == "DBClusters" else endpoint["Address"])
    assert proxy.writes[0].params["MasterUserPassword"] == MARKER
    hold_still(refold, proxy)
    submit(refold, "delete", database)
    assert describe()[listing] == []


def test_aurora(refold, proxy, cloud, serve, platforms):
    serve("go-templating")
    folder = platforms / "aurora"
    composition = mended(
        only(list(folder.glob("composition-*"))),
        (r"index \.observed\.resources", "index (.observed.resources | default dict)"),
        (r"until \$totalInstances", "until (int $totalInstances)"),
        (r" +identifier: .*\n", ""),  # ClusterInstance has no such field
        # A namespaced composite composes namespaced kinds.
        (r"rds\.aws\.upbound", "rds.aws.m.upbound"),
        (r"(Ref:\n) +namespace: .*\n", r"\1"),
        (r"( +)providerConfigRef:\n", r"\g<0>\1  kind: ClusterProviderConfig\n"),
        (r"(?s) +---\n +apiVersion: v1\n.*?(    - step)", r"\1"),  # a ConfigMap needs a cluster
    )
    config = {
        "apiVersion": "aws.m.upbound.io/v1beta1",
        "kind": "ClusterProviderConfig",
        "metadata": {"name": "aws-provider-config"},
        "spec": {"credentials": {"source": "IRSA"}},
    }
    xrd, password, database = documents(
        *(only(list(folder.glob(f"{name}-*"))) for name in ("xrd", "secret", "xr"))
    )
    submit(refold, "apply", config, xrd, composition, password, database)

    rds = cloud.client("rds")
    made, shown = (
        only(rds.describe_db_clusters()["DBClusters"]),
        refold.get("XDatabase", "my-aws-database"),
    )
    assert condition(shown, "Ready")["status"] == "True"
    assert shown["status"]["readerEndpoint"] == made["ReaderEndpoint"]
    members = sorted(each["DBInstanceIdentifier"] for each in made["DBClusterMembers"])
    assert members == ["my-aws-aurora-0", "my-aws-aurora-1"]
    connection = revealed(refold, "my-aws-database-db-connection")
    assert connection["attribute.master_password"].decode() == password["stringData"]["password"]
    refold.run("worker", "--once")  # sees the members that the cluster has gained
    hold_still(refold, proxy)
    submit(refold, "delete", database)
    assert rds.describe_db_clusters()["DBClusters"] == []
