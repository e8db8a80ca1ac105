"""What a user in a hurry is told about a mistyped value, or about a small edit of a large block."""

import json

import pytest

from harness.checks import clear_line
from harness.gcp import PROJECT
from harness.manifests import manifest, submit


@pytest.fixture
def endpoint():
    """These tests need no AWS, so they start no moto."""
    return "http://127.0.0.1:1"


def of_gcp(kind, **fields):
    service, short = kind.split(".")
    return {
        "apiVersion": f"{service}.gcp.upbound.io/v1beta1",
        "kind": short,
        "metadata": {"name": "shop"},
        "spec": {"forProvider": fields},
    }


@pytest.mark.parametrize(
    ("cloud", "kind", "field", "right", "wrong"),
    [
        ("aws", "eks.NodeGroup", "capacityType", "SPOT", "spot"),
        ("aws", "eks.AccessEntry", "type", "EC2_LINUX", "EC2-LINUX"),
        ("aws", "elasticache.Cluster", "engine", "Memcached", "memcache"),
        ("aws", "rds.Cluster", "engine", "aurora-postgresql", "aurora-postgres"),
        ("aws", "rds.ClusterInstance", "engine", "aurora-postgresql", "aurora-postgres"),
        ("gcp", "artifact.RegistryRepository", "format", "docker", "dokcer"),
        ("gcp", "container.Cluster", "datapathProvider", "ADVANCED_DATAPATH", "ADVANCED"),
        ("gcp", "kms.CryptoKey", "purpose", "MAC", "HMAC"),
        ("gcp", "sql.User", "type", "CLOUD_IAM_USER", "IAM_USER"),
    ],
)
def test_a_typo_never_leads_to_a_replacement(refold, cloud, kind, field, right, wrong):
    """Approving it would delete the object, and the cloud would then refuse the new one."""

    def said(value):
        fields = {field: value}
        made = manifest(kind, "shop", **fields) if cloud == "aws" else of_gcp(kind, **fields)
        return refold.run("validate", "-f", "-", stdin=json.dumps(made), status=None)

    assert "expected one of" not in said(right).stderr
    clear_line(said(wrong), f"{field}: expected one of")


def test_an_update_names_only_the_members_that_change(refold, gcp):
    refold.env["GOOGLE_CLOUD_PROJECT"] = PROJECT

    def instance(size):
        settings = {
            "tier": "db-g1-small",
            "diskSize": size,
            "backupConfiguration": {"enabled": True},
        }
        return of_gcp(
            "sql.DatabaseInstance",
            region="us-east1",
            databaseVersion="POSTGRES_15",
            settings=settings,
        )

    submit(refold, "apply", instance(20))
    assert "updating settings.diskSize 20 -> 50\n" in submit(refold, "apply", instance(50)).stderr
