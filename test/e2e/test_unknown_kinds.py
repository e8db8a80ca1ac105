"""A kind that refold lacks: one that upstream has is told apart from one that doesn't exist."""

import pytest
import yaml

from harness.checks import only
from harness.manifests import manifest

NOT_YET = "upstream has this kind, and refold doesn't support it yet"
NO_SUCH = "there is no such kind, here or upstream"
UNSUPPORTED = ", which refold doesn't support yet?"


def refusal(refold, document):
    result = refold.run("validate", "-f", "-", stdin=yaml.safe_dump(document), status=2)
    return only(result.stderr.splitlines())


@pytest.mark.parametrize(
    ("group", "kind", "said"),
    [
        ("rds.aws.upbound.io", "GlobalCluster", NOT_YET),
        ("rds.aws.m.upbound.io", "GlobalCluster", NOT_YET),
        ("compute.gcp.upbound.io", "Instance", NOT_YET),
        ("ec2.aws.upbound.io", "Subent", f"{NO_SUCH}; did you mean Subnet?"),
        (
            "rds.aws.upbound.io",
            "GlobalClustre",
            f"mean GlobalCluster in rds.aws.upbound.io{UNSUPPORTED}",
        ),
        ("compote.gcp.upbound.io", "Disk", f"in compute.gcp.upbound.io{UNSUPPORTED}"),
        ("sqs.aws.upbound.io", "Cluster", f"{NO_SUCH}; `refold kinds` lists"),
        ("networking.k8s.io", "Ingress", "only as part of a composite"),
        ("example.org", "Cluster", "apply its CompositeResourceDefinition first"),
    ],
)
def test_in_a_manifest(refold, group, kind, said):
    line = refusal(refold, {"apiVersion": f"{group}/v1beta1", "kind": kind})
    assert f"unknown kind {kind}; " in line and said in line


@pytest.mark.parametrize(("kind", "said"), [("GlobalCluster", NOT_YET), ("Teapot", NO_SUCH)])
def test_in_a_composition_and_in_fields_from(refold, kind, said):
    target = {"apiVersion": "rds.aws.upbound.io/v1beta1", "kind": kind}
    composition = {
        "apiVersion": "apiextensions.crossplane.io/v1",
        "kind": "Composition",
        "metadata": {"name": "a"},
        "spec": {
            "compositeTypeRef": {"apiVersion": "example.org/v1", "kind": "XTeam"},
            "resources": [{"name": "db", "base": target}],
        },
    }
    assert said in refusal(refold, composition)
    queue = manifest("sqs.Queue", "a")
    source = target | {"name": "db"}
    queue["spec"]["fieldsFrom"] = [{"toField": "policy", "fieldPath": "status.a", "from": source}]
    assert said in refusal(refold, queue)


def test_behind_a_reference(refold):
    topic = {
        "apiVersion": "pubsub.gcp.upbound.io/v1beta1",
        "kind": "Topic",
        "metadata": {"name": "a"},
        "spec": {
            "forProvider": {
                "project": "shop",
                "schemaSettings": {"firstRevisionIdRef": {"name": "one"}},
            }
        },
    }
    refold.run("init")
    result = refold.run("plan", "-f", "-", stdin=yaml.safe_dump(topic), status=None)
    assert f"refers to pubsub.Schema; {NOT_YET}" in " ".join(result.stdout.split())


@pytest.mark.parametrize(
    ("word", "said"),
    [
        ("globalcluster.rds", NOT_YET),
        ("GlobalClusters.v1beta1.rds.aws.m.upbound.io", NOT_YET),
        ("bucketinventories", NOT_YET),
        ("subent", f"{NO_SUCH}; did you mean subnet?"),
        ("statemachien", f"{NO_SUCH}; did you mean statemachine{UNSUPPORTED}"),
        ("cluster.sqs", NO_SUCH),
    ],
)
def test_on_the_command_line(refold, word, said):
    assert said in refold.run("explain", word, status=2).stderr
