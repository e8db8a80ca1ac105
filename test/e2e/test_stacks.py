"""The two full stacks of docs/examples, from nothing to nothing."""

import json

import pytest
import yaml

from harness import ROOT
from harness.cloud import Cloud
from harness.gcp import PROJECT
from harness.inventory import inventory
from harness.refold import condition
from harness.secrets import revealed

EXAMPLES = ROOT / "docs" / "examples"


@pytest.fixture
def moto(request):
    """EKS's roles need AWS's managed policies."""
    server = request.getfixturevalue("stock_moto" if "aws" in request.node.name else "moto_server")
    server.reset()
    return server


def live(refold, proxy, gcp, stack, check):
    folder, aws = EXAMPLES / stack, Cloud(proxy.url)
    documents = [each for path in folder.iterdir() for each in yaml.safe_load_all(path.read_text())]
    refold.env |= {"GOOGLE_CLOUD_PROJECT": PROJECT, "REFOLD_CALL_TIMEOUT": "30s"}
    before = inventory(aws, gcp, documents)

    refold.run("apply", "-f", folder, "--timeout", "200s")
    shown = json.loads(refold.run("get", "-A", "-o", "json").stdout)["items"]
    managed = [each for each in shown if each["kind"] != "Secret"]
    assert len(managed) == sum("spec" in each for each in documents)
    assert {condition(each, "Ready")["status"] for each in managed} == {"True"}
    check(aws)

    writes = proxy.writes + gcp.writes
    refold.run("worker", "--once")
    refold.run("plan", "-f", folder, "--detailed-exitcode")
    assert proxy.writes + gcp.writes == writes

    refold.run("delete", "-f", folder, "--timeout", "200s")
    assert inventory(aws, gcp, documents) == before


def test_the_aws_stack(refold, proxy, gcp):
    def check(aws):
        assert revealed(refold, "shop-database").keys() >= {"endpoint", "attribute.master_password"}
        assert yaml.safe_load(revealed(refold, "shop-kubeconfig")["kubeconfig"])["clusters"]
        alarms = aws.client("cloudwatch", "eu-north-1").describe_alarms()["MetricAlarms"]
        assert [each["AlarmActions"][0].rpartition(":")[2] for each in alarms] == [
            "shop-alarms"
        ] * 2

    live(refold, proxy, gcp, "aws-stack", check)


def test_the_gcp_stack(refold, proxy, gcp):
    def check(_):
        assert revealed(refold, "shop-database")["privateIP"]
        assert yaml.safe_load(revealed(refold, "shop-kubeconfig")["kubeconfig"])["clusters"]

    live(refold, proxy, gcp, "gcp-stack", check)
