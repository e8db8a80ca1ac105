"""The variants of what instances are launched with."""

from harness.field_cases.common import KEY, OUTPOST, Variant, arn, client
from harness.tasks import REGION

INTERFACE = {
    "associatePublicIpAddress": "false",
    "deleteOnTermination": "true",
    "privateIpAddress": "10.0.0.5",
    "ipv4Addresses": ["10.0.0.5", "10.0.0.6"],
    "ipv4Prefixes": ["10.0.1.0/28"],
    "ipv6Addresses": ["2001:db8::5"],
    "securityGroups": ["sg-0a1"],
}


def from_snapshot(tasks, _):
    ec2 = client(tasks, "ec2")
    volume = ec2.create_volume(AvailabilityZone=f"{REGION}a", Size=4)["VolumeId"]
    snapshot = ec2.create_snapshot(VolumeId=volume)["SnapshotId"]
    return {"snapshotId": snapshot, "volumeInitializationRate": 137}


VARIANTS = {
    "ec2.EBSVolume": [
        Variant(from_snapshot),
        Variant({"encrypted": True, "kmsKeyId": KEY, "outpostArn": OUTPOST}),
        Variant({"type": "io2", "iops": 1000, "multiAttachEnabled": True}),
    ],
    "ec2.LaunchTemplate": [
        Variant(
            {
                "description": "first",
                "imageId": "ami-0a1",
                "kernelId": "aki-0a1",
                "ramDiskId": "ari-0a1",
                "userData": "dGhyZWU=",
                "ebsOptimized": "true",
                "instanceInitiatedShutdownBehavior": "terminate",
                "disableApiStop": True,
                "disableApiTermination": True,
                "vpcSecurityGroupIds": ["sg-0a1"],
                "blockDeviceMappings": [
                    {"deviceName": "/dev/xvda", "ebs": {"encrypted": "true", "volumeSize": 20}}
                ],
                "capacityReservationSpecification": {"capacityReservationPreference": "none"},
                "cpuOptions": {"coreCount": 4},
                "creditSpecification": {"cpuCredits": "unlimited"},
                "enclaveOptions": {"enabled": True},
                "hibernationOptions": {"configured": True},
                "iamInstanceProfile": {"name": "web"},
                "instanceMarketOptions": {
                    "spotOptions": {"validUntil": "2099-01-01T01:00:00+01:00"}
                },
                "licenseSpecification": [{"licenseConfigurationArn": arn("license-manager", "l")}],
                "maintenanceOptions": {"autoRecovery": "disabled"},
                "monitoring": {"enabled": True},
                "networkPerformanceOptions": {"bandwidthWeighting": "vpc-1"},
                "placement": {"tenancy": "dedicated"},
                "privateDnsNameOptions": {"enableResourceNameDnsAaaaRecord": True},
                "secondaryInterfaces": [{"privateIpAddresses": ["10.7.0.5"]}],
                "tagSpecifications": [{"resourceType": "volume", "tags": {"disk": "a"}}],
            }
        ),
        Variant({"networkInterfaces": [INTERFACE]}),
        Variant(
            {
                "instanceType": None,
                "securityGroupNames": ["web"],
                "instanceRequirements": {"vcpuCount": {"min": 0}, "memoryMib": {"min": 512}},
            }
        ),
    ],
}

FORGOTTEN = {"ec2.EBSVolume": "outpostArn"}
