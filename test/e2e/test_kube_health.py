"""Argo CD's own health rules, on every status that the bridge writes."""

import itertools
import json
import threading

import pytest
import yaml

from harness import upstream
from harness.bridge import conditions
from harness.compositions import composition, down, instance, template, up, xrd
from harness.manifests import manifest
from harness.manual import DOCS, blocks
from harness.waiting import PATIENCE


def documented_rule():
    (text,) = (t for _, t in blocks(DOCS / "reference/bridge.md", "yaml") if "health.lua" in t)
    (entry,) = yaml.safe_load(yaml.safe_load(text)["data"]["resource.customizations"]).values()
    return entry["health.lua"]


class Recording:
    """Every version of an object from now on."""

    def __init__(self, bridged, made):
        self.cluster = bridged.cluster
        self.collection, _, self.name = bridged.path(made).rpartition("/")
        self.start = self.cluster.get(self.collection)["metadata"]["resourceVersion"]

    def versions(self):
        query = f"watch=1&timeoutSeconds=1&resourceVersion={self.start}"
        lines = self.cluster.kubectl("get", "--raw", f"{self.collection}?{query}").stdout
        found = [json.loads(line)["object"] for line in lines.splitlines()]
        return [each for each in found if each["metadata"]["name"] == self.name]

    def phases(self, rule=None):
        return [status for status, _ in itertools.groupby(upstream.health(self.versions(), rule))]


def test_a_wait_and_an_edit_are_progressing_and_a_refusal_is_degraded(bridged, proxy):
    def subnet(**more):
        return manifest("ec2.Subnet", "a", cidrBlock="10.0.1.0/24", vpcIdRef={"name": "a"}, **more)

    vpc = manifest("ec2.VPC", "a", cidrBlock="10.0.0.0/16")
    bridged.install(vpc, subnet())
    recording = Recording(bridged, subnet())
    bridged.start()
    bridged.put(subnet())
    assert bridged.synced(subnet(), "WaitingForReference")["status"] == "Unknown"
    bridged.put(vpc)
    bridged.ready(subnet())

    shown = threading.Event()
    proxy.when("ModifySubnetAttribute").hold_request(lambda: shown.wait(PATIENCE))
    bridged.put(subnet(mapPublicIpOnLaunch=True))
    bridged.wait(
        lambda: conditions(bridged.get(subnet()))["Ready"]["reason"] == "Updating", "the edit"
    )
    shown.set()
    bridged.ready(subnet())
    assert recording.phases() == ["Progressing", "Healthy", "Progressing", "Healthy"]

    recording = Recording(bridged, subnet())
    refused = proxy.when(lambda call: "forbidden" in call.params.values(), times=None)
    refused.fail("UnauthorizedOperation", "no", 403)
    bridged.put(subnet(mapPublicIpOnLaunch=True, tags={"a": "forbidden"}))
    assert bridged.synced(subnet(), "ReconcileError")["status"] == "False"
    bridged.put(subnet(mapPublicIpOnLaunch=True, tags={"a": "c"}))
    bridged.ready(subnet())
    bridged.remove(subnet())
    bridged.gone(subnet())
    phases = recording.phases(documented_rule())
    assert phases == ["Progressing", "Degraded", "Progressing", "Healthy", "Progressing"]
    assert "Degraded" in recording.phases()


@pytest.mark.sampled(0)
def test_the_documented_rule_judges_a_claim(bridged):
    base = manifest("ec2.Subnet", "a", vpcIdRef={"name": "b"})
    patches = (
        down("spec.range", "spec.forProvider.cidrBlock"),
        up("status.atProvider.id", "status.id"),
    )
    fields = {"type": "object", "properties": {"range": {"type": "string"}}}
    definitions = (
        xrd("XNet", "Net", fields),
        composition("XNet", template("subnet", base, *patches)),
    )
    vpc = manifest("ec2.VPC", "b", cidrBlock="10.0.0.0/16")
    claim = instance("Net", "a", {"namespace": "default"}, range="10.0.1.0/24")
    bridged.install(vpc, *definitions)
    of_definitions = [Recording(bridged, each) for each in definitions]
    bridged.start()
    bridged.put(definitions[1])  # one sync applies them in no certain order
    bridged.wait(lambda: "observedGeneration" in bridged.get(definitions[1])["status"], "a status")
    bridged.put(definitions[0])
    bridged.kubectl("wait", "--for=condition=Offered", "--timeout=100s", manifests=definitions[:1])
    bridged.ready(*definitions)
    assert [each.phases() for each in of_definitions] == [["Progressing", "Healthy"]] * 2

    recording = Recording(bridged, claim)
    bridged.put(claim)
    assert bridged.synced(claim, "WaitingForReference")["status"] == "Unknown"
    bridged.put(vpc)
    bridged.ready(claim)
    status = bridged.get(claim)["status"]
    assert [each["kind"] for each in status["resourceRefs"]] == ["Subnet"]
    assert status["id"].startswith("subnet-")
    bridged.put(claim | {"spec": {"rnage": "10.0.1.0/24"}})
    assert "spec.rnage" in bridged.synced(claim, "Rejected")["message"]
    phases = recording.phases(documented_rule())
    assert phases == ["Progressing", "Healthy", "Progressing", "Degraded"]
