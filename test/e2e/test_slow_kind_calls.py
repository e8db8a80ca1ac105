"""What RDS's and EKS's kinds send, including the fields that moto doesn't keep."""

import json

import pytest

from harness.kind_cases import CASES
from harness.tasks import Managed, kind_file

CREATES = {
    "rds.Instance": "CreateDBInstance",
    "eks.Cluster": "CreateCluster",
    "eks.NodeGroup": "CreateNodegroup",
}


def made(tasks, kind, **inputs):
    return tasks.make(kind, **CASES[kind].parents(tasks) | CASES[kind].inputs(0) | inputs)


def sample(field, leaves):
    """A value of the field's type. Its texts and numbers are unique, and are added to `leaves`."""
    field = {"type": field} if isinstance(field, str) else field
    match field.get("type", "string"):
        case "object":
            members = field["fields"].items()
            return {name: sample(each, leaves) for name, each in members if "local" not in each}
        case "list":
            return [sample(field["of"], leaves)]
        case "map":
            return {"key": sample(field["of"], leaves)}
        case "boolean":
            return True
        case type_:
            number = 71000 + len(leaves)
            leaves.append(number if type_ == "integer" else f"v{number}")
            return leaves[-1]


@pytest.mark.parametrize("kind", CREATES)
def test_a_create_sends_every_field(tasks, proxy, kind):
    leaves = []
    fields = {name: each for name, each in kind_file(kind)["fields"].items() if "local" not in each}
    if "dbName" in fields:
        del fields["name"]  # its older spelling
        del fields["multiAz"]  # which takes no zone
        for source in ("snapshotIdentifier", "restoreToPointInTime", "s3Import"):
            del fields[source]  # each asks for another call
        del fields["replicateSourceDb"], fields["replicaMode"]
    if "launchTemplate" in fields:
        del fields["launchTemplate"]["fields"]["name"]  # EKS takes it only in place of the id
    inputs = {name: sample(field, leaves) for name, field in fields.items()}
    proxy.when(CREATES[kind]).drop_reply()
    Managed(tasks, kind, inputs | {"_name": "all"}).attempt("create")
    [call] = proxy.calls_to(CREATES[kind])
    sent = call.target + call.body.decode()
    assert [leaf for leaf in leaves if str(leaf) not in sent] == []


def test_a_queued_change_is_sent_once_and_alone(tasks, proxy):
    instance = made(tasks, "rds.Instance", applyImmediately=False)
    proxy.calls.clear()
    assert instance.converge(instanceClass="db.t3.large") == ["settings"]
    [call] = proxy.writes
    assert set(call.params) - {"Action", "Version"} == {
        "ApplyImmediately",
        "DBInstanceClass",
        "DBInstanceIdentifier",
    }


def test_a_major_version_stands_for_its_minor_ones(tasks):
    instance = made(tasks, "rds.Instance", engineVersion="16.3")
    assert instance.converge(engineVersion="16") == []
    assert instance.fields["engineVersionActual"] == "16.3"


def test_a_clusters_subnets_and_endpoint_change_in_separate_calls(tasks, proxy):
    cluster = made(tasks, "eks.Cluster")
    cluster.inputs["vpcConfig"] = {"subnetIds": ["subnet-0c"], "endpointPrivateAccess": True}
    proxy.calls.clear()
    cluster.do("update", call="network")
    first, second = (json.loads(call.body)["resourcesVpcConfig"] for call in proxy.writes)
    assert first == {"subnetIds": ["subnet-0c"]}
    assert second == {"endpointPrivateAccess": True, "endpointPublicAccess": True}  # as it was


def test_a_minor_version_that_rds_has_left_is_not_asked_for_again(tasks):
    instance = made(tasks, "rds.Instance", engineVersion="16.10", autoMinorVersionUpgrade=True)
    assert instance.converge(engineVersion="16.9") == []
    assert instance.converge(engineVersion="16.11") == ["settings"]
