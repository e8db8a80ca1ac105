"""What the tests of `replay --html` and of `refold ui` share."""

import os
from pathlib import Path

from harness.refold import external_name

EXAMPLE = Path(__file__).parents[2] / "docs/examples/web-service.yaml"
HOSTILE = [
    "</script><script>window.ran = 1</script>",
    "<!--<script>",
    '"><img src=x onerror="window.ran = 1">',
    "{{script}} &amp; \\u003c ${x} %s",
]


def fields(browser, table):
    return dict(zip(browser.texts(f".{table} th"), browser.texts(f".{table} td"), strict=True))


def search(browser, text):
    browser.press("/")
    browser.type(text)
    browser.press("Enter")


def selected(browser):
    (name,) = browser.texts("#title")
    return name


def screenshot(browser, name):
    if folder := os.environ.get("REFOLD_SCREENSHOTS"):
        browser.screenshot(Path(folder) / f"{name}.png")


def stage_incident(refold, cloud, proxy, edit):
    """A rule is deleted by hand, and then an edit replaces the subnet, whose create fails twice."""
    refold.run("apply", "-f", EXAMPLE, "--actor", "platform-ci")
    cloud.client("ec2", "eu-west-1").revoke_security_group_ingress(
        GroupId=external_name(refold.get("SecurityGroup", "shop-web")),
        IpPermissions=[
            {
                "IpProtocol": "tcp",
                "FromPort": 443,
                "ToPort": 443,
                "IpRanges": [{"CidrIp": "10.20.0.0/16"}],
            }
        ],
    )
    refold.run("worker", "--once")
    old = external_name(refold.get("Subnet", "shop-a"))
    proxy.when("CreateSubnet").throttle()
    proxy.when("CreateSubnet").throttle()
    refold.run("apply", "-f", edit(EXAMPLE, {"10.20.1.0/24": "10.20.2.0/24"}), "--actor", "team-a")
    return old
