"""The scripts that draft a kind's file and write the kinds' reference."""

import json
import runpy
import subprocess
import sys

import pytest
import yaml

from harness import ROOT
from harness.programs import conda_bin


def run(script, *args):
    command = [sys.executable, ROOT / "scripts" / script, *args]
    return subprocess.run(command, capture_output=True, text=True)


def holding(**properties):
    return {"type": "object", "properties": properties}


def test_a_draft_sorts_the_fields_by_the_calls_that_take_them(tmp_path):
    text = {"type": "string"}
    fields = holding(
        region=text,
        path=text,
        maxSessionDuration={"type": "number"},
        unheardOf=text,
        pathRef=holding(name=text, policy=holding()),
        tags={"type": "object", "additionalProperties": text},
    )
    schema = {"openAPIV3Schema": holding(spec=holding(forProvider=fields))}
    spec = {
        "group": "iam.aws.upbound.io",
        "names": {"kind": "Role", "plural": "roles"},
        "versions": [{"name": "v1beta1", "schema": schema}],
    }
    crd = tmp_path / "crd.yaml"
    crd.write_text(yaml.safe_dump({"spec": spec}))
    draft = yaml.safe_load(run("draft-kind", crd).stdout)
    assert draft["fields"] == {
        "path": {"immutable": True},
        "maxSessionDuration": {"type": "integer", "update": "settings"},
        "tags": {"type": "map", "of": "string", "means": "tags", "update": "tags"},
    }
    assert draft["unsupported"] == ["unheardOf"]
    assert draft["calls"]["target"] == {"RoleName": "$_name"}
    assert draft["calls"]["read"] == {"call": "GetRole", "items": "Role"}
    assert "give another --noun" in run("draft-kind", crd, "--noun", "Nothing").stderr


def field_list(folder, group, kind, fields, references=()):
    version = {"forProvider": {"t": "object", "f": fields}, "references": list(references)}
    facts = {"group": group, "kind": kind, "plural": "x", "versions": {"v1beta1": version}}
    (folder / "fields.json").write_text(json.dumps(facts))
    return folder / "fields.json"


TEXT = {"t": "string"}
REF = {"t": "object", "f": {"name": TEXT, "policy": {"t": "object"}}}


def test_a_draft_has_references_states_the_handlers_updates_and_a_case(tmp_path):
    fields = {"roleArn": TEXT, "roleArnRef": REF, "version": TEXT}
    reference = {"field": "roleArn", "ref": "roleArnRef", "selector": "roleArnSelector"}
    reference |= {"to": "iam.Role", "top": True, "value": "atProvider.arn"}
    crd = field_list(tmp_path, "eks.aws.upbound.io", "Cluster", fields, [reference])
    handlers = {
        "create": {"permissions": ["eks:CreateCluster", "iam:PassRole"]},
        "update": {"permissions": ["eks:UpdateClusterVersion"]},
    }
    (tmp_path / "cfn").mkdir()
    schema = {"typeName": "AWS::EKS::Cluster", "handlers": handlers}
    (tmp_path / "cfn/cluster.json").write_text(json.dumps(schema))
    run("draft-kind", crd, "--cloudformation", tmp_path / "cfn", "--out", tmp_path)
    text = (tmp_path / "eks/Cluster.yaml").read_text()
    draft = yaml.safe_load(text)
    assert draft["fields"]["roleArn"]["ref"] == {"to": "iam.Role", "path": "arn"}
    update = draft["fields"]["version"]["update"]
    assert draft["calls"]["updates"] == {update: {"call": "UpdateClusterVersion"}}
    assert draft["calls"]["ready"] == {"status": ["ACTIVE"]}
    assert draft["calls"]["failed"] == {"status": ["FAILED"]}
    assert "iam:PassRole" in text
    case = runpy.run_path(tmp_path / "eks/Cluster.py")["CASES"]["eks.Cluster"]
    assert case.inputs(1) == {"_name": "thing-1"}
    assert [list(edit) for edit, _ in case.edits] == [["version"]]


def test_a_gcp_draft_has_the_token_and_the_facts_of_magic_modules(tmp_path):
    fields = {"description": TEXT, "mtu": {"t": "number"}}
    crd = field_list(tmp_path, "compute.gcp.upbound.io", "Network", fields)
    properties = [{"name": "description", "immutable": True}, {"name": "mtu", "default_value": 9}]
    (tmp_path / "compute").mkdir()
    (tmp_path / "compute/Network.yaml").write_text(json.dumps({"properties": properties}))
    draft = yaml.safe_load(run("draft-kind", crd, "--magic-modules", tmp_path).stdout)
    assert draft["fields"] == {
        "description": {"immutable": True},
        "mtu": {"type": "integer", "update": "settings", "reset": 9},
    }
    given = {"project": "$project", "network": "$_name", "requestId": "$token"}
    assert draft["calls"]["delete"] == {"call": "compute.networks.delete", "with": given}


@pytest.mark.sampled(0)
@pytest.mark.parametrize("type_", ["aws_efs_file_system"])
def test_the_provider_says_which_fields_force_a_replacement(tmp_path, type_):
    conda_bin("tofu")
    crd = field_list(
        tmp_path,
        "efs.aws.upbound.io",
        "FileSystem",
        {"performanceMode": TEXT, "throughputMode": TEXT},
    )
    names = tmp_path / "names.tsv"
    names.write_text(f"group\tkind\tterraform_type\nefs.aws.upbound.io\tFileSystem\t{type_}\n")
    text = run("draft-kind", crd, "--probe", "--external-names", names).stdout
    assert "was probed" not in text
    fields = yaml.safe_load(text)["fields"]
    assert fields["performanceMode"]["immutable"]
    assert fields["throughputMode"]["update"] == "settings"
