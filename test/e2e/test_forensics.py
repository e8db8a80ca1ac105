"""Stages the incident of docs/how-to/investigate-an-incident.md, and checks the page's output."""

import re
import shlex

import pytest
import yaml

from harness import ROOT
from harness.manifests import REGION, manifest
from harness.refold import external_name

PAGE = ROOT / "docs/how-to/investigate-an-incident.md"
# What differs between runs. A later command may quote it from an earlier one's output.
VARIES = re.compile(
    r"\d{4}-\d\d-\d\dT[\d:.]+Z|rf-[\w-]+|\b(?:vpc|subnet|sg|sgr|sgrule|rtb|acl|dopt)-[0-9a-f]+"
    r"|(?<=cloud request )\S+|(?<=team-shop from )\S+|(?<=team-net from )\S+|(?<=on worker )\S+"
    r"|\b\d[\d.]*m?s\b"
)


def vpc(cidr):
    return manifest("ec2.VPC", "shop", cidrBlock=cidr)


GROUP = manifest("ec2.SecurityGroup", "web", vpcIdRef={"name": "shop"}, description="web")
RULE = manifest(
    "ec2.SecurityGroupRule",
    "https",
    securityGroupIdRef={"name": "web"},
    type="ingress",
    protocol="tcp",
    fromPort=443,
    toPort=443,
    cidrBlocks=["0.0.0.0/0"],
)


@pytest.fixture
def incident(refold, cloud, proxy):
    def apply(actor, request, *manifests):
        text = yaml.safe_dump_all(manifests)
        (refold.home / "shop.yaml").write_text(text)
        return refold.start("apply", "-f", "shop.yaml", "--actor", actor, "--request-id", request)

    apply("team-shop", "pr-16", vpc("10.0.0.0/16"), GROUP, RULE).wait()
    cloud.client("ec2", REGION).revoke_security_group_ingress(
        GroupId=external_name(refold.get("securitygroup", "web")),
        IpProtocol="tcp",
        FromPort=443,
        ToPort=443,
        CidrIp="0.0.0.0/0",
    )
    refold.run("worker", "--once")
    proxy.when("CreateVpc").drop_reply(lambda: refold.processes[-1].kill())
    apply("team-net", "pr-17", vpc("10.1.0.0/16")).wait(None)
    refold.run("worker", "--once")
    assert len(proxy.calls_to("CreateVpc")) == 2
    (refold.home / "shop.yaml").write_text(yaml.safe_dump(vpc("10.0.0.0/16")))


def outline(text):
    return [" ".join(VARIES.sub("*", line).split()) for line in text.strip().splitlines()]


@pytest.mark.usefixtures("incident")
def test_the_page_shows_what_its_commands_print(refold):
    steps = re.findall(r"(?ms)^\$ refold (.*?)\n(.*?)(?=^\$ |^```)", PAGE.read_text())
    assert len(steps) > 4
    credentials = {key: refold.env.pop(key) for key in list(refold.env) if key.startswith("AWS_")}
    refold.env |= {
        key: credentials[key] for key in ["AWS_ENDPOINT_URL", "AWS_EC2_METADATA_DISABLED"]
    }
    actual = {}
    for command, shown in steps:
        if command.startswith("plan"):
            refold.env |= credentials
        words = shlex.split(VARIES.sub(lambda found: actual[found[0]], command))
        printed = refold.run(*words).stdout
        if shown:
            assert outline(printed) == outline(shown), command
            actual.update(zip(VARIES.findall(shown), VARIES.findall(printed), strict=True))
