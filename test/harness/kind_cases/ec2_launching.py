"""The cases of what instances are launched with."""

from base64 import b64encode

from harness.kind_cases.common import Case, nothing, where
from harness.tasks import REGION


def public_key(n):
    """Any 32 bytes are an Ed25519 key."""
    blob = b"\0\0\0\x0bssh-ed25519\0\0\0\x20" + bytes([n + 1] * 32)
    return f"ssh-ed25519 {b64encode(blob).decode()} ops"


def look_at_template(ec2, it):
    """With its latest data. moto shows only a template's first tags beside it."""
    templates = ec2.describe_launch_templates(LaunchTemplateIds=[it.id])["LaunchTemplates"]
    if not templates:
        return []
    latest = ec2.describe_launch_template_versions(LaunchTemplateId=it.id, Versions=["$Latest"])
    data = latest["LaunchTemplateVersions"][0]["LaunchTemplateData"]
    tags = {"Tags": ec2.describe_tags(**where("resource-id", it.id))["Tags"]}
    return [templates[0] | data | data.get("MetadataOptions", {}) | tags]


CASES = {
    "ec2.KeyPair": Case(
        nothing,
        lambda n: {"_name": f"ops-{n}", "publicKey": public_key(n)},
        lambda ec2, it: ec2.describe_key_pairs(KeyNames=[it.id])["KeyPairs"],
        [({}, {"KeyType": "ed25519"})],
    ),
    "ec2.EBSVolume": Case(
        nothing,
        lambda n: {"availabilityZone": REGION + "abc"[n % 3], "size": 8},
        lambda ec2, it: ec2.describe_volumes(VolumeIds=[it.id])["Volumes"],
        [
            ({"size": 10}, {"Size": 10, "VolumeType": "gp2"}),
            ({"type": "gp3", "iops": 4000, "throughput": 200}, {"VolumeType": "gp3", "Iops": 4000}),
            ({"finalSnapshot": True, "iops": 5000}, {"Iops": 5000}),
        ],
    ),
    "ec2.LaunchTemplate": Case(
        nothing,
        lambda n: {
            "name": f"web-{n}",
            "instanceType": "t3.micro",
            "metadataOptions": {"httpTokens": "required", "httpPutResponseHopLimit": 2},
        },
        look_at_template,
        [
            ({"instanceType": "t3.large"}, {"InstanceType": "t3.large", "DefaultVersionNumber": 1}),
            ({"defaultVersion": 2}, {"DefaultVersionNumber": 2}),
            (
                {"defaultVersion": None, "updateDefaultVersion": True, "keyName": "ops"},
                {"KeyName": "ops", "DefaultVersionNumber": 3, "LatestVersionNumber": 3},
            ),
            (
                {"metadataOptions": {"httpTokens": "required"}},
                {"HttpPutResponseHopLimit": None, "DefaultVersionNumber": 4},
            ),
        ],
    ),
}
