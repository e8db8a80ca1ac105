"""The variants of EFS's kinds."""

from harness.field_cases.common import Variant, arn
from harness.tasks import REGION

KEY = arn("kms", "key/1234abcd-12ab-34cd-56ef-1234567890ab")

VARIANTS = {
    "efs.FileSystem": [
        Variant(
            {"encrypted": True, "kmsKeyId": KEY, "performanceMode": "maxIO"}
            | {"throughputMode": "provisioned", "provisionedThroughputInMibps": 12.5}
        ),
        Variant({"availabilityZoneName": f"{REGION}a"}),
    ],
    "efs.MountTarget": [
        Variant(
            {"ipAddress": "10.0.0.77", "ipv6Address": "2001:db8::77", "ipAddressType": "DUAL_STACK"}
        )
    ],
}
