"""The variants of Lambda's and EKS's kinds."""

from harness.field_cases.common import KEY, OUTPOST, ROLE, Variant, arn, client

NO_ZIP = dict.fromkeys(("s3Bucket", "s3Key", "runtime", "handler"))
FLEET = {
    "capacityProviderArn": arn("lambda", "capacity-provider:own"),
    "executionEnvironmentMemoryGibPerVcpu": 2.5,
}


def layer(tasks):
    made = client(tasks, "lambda").publish_layer_version(LayerName="l", Content={"ZipFile": b"z"})
    return made["LayerVersionArn"]


VARIANTS = {
    "lambda.Function": [
        Variant(
            lambda tasks, _: {
                "description": "tells people",
                "timeout": 45,
                "kmsKeyArn": KEY,
                "layers": [layer(tasks)],
                "deadLetterConfig": {"targetArn": arn("sqs", "dead")},
                "ephemeralStorage": {"size": 2048},
                "fileSystemConfig": {
                    "arn": arn("elasticfilesystem", "access-point/fsap-0a1b2c3d4e5f6a7b8"),
                    "localMountPath": "/mnt/data",
                },
                "loggingConfig": {"logFormat": "JSON", "logGroup": "/shop/notify"},
                "snapStart": {"applyOn": "PublishedVersions"},
                "tracingConfig": {"mode": "Active"},
                "vpcConfig": {"securityGroupIds": ["sg-0a"], "subnetIds": ["subnet-0a"]},
                "tenancyConfig": {"tenantIsolationMode": "PER_TENANT"},
                "s3ObjectVersion": "null",
                "sourceKmsKeyArn": KEY + "-source",
                "codeSigningConfigArn": arn("lambda", "code-signing-config:csc-0a1b2c3d4e5f6a7b8"),
            }
        ),
        Variant({"durableConfig": {"executionTimeout": 7200, "retentionPeriod": 21}}),
        Variant(
            {"capacityProviderConfig": {"lambdaManagedInstancesCapacityProviderConfig": FLEET}}
        ),
        Variant(
            NO_ZIP
            | {"packageType": "Image", "imageUri": "registry.example/shop:1"}
            | {"imageConfig": {"command": ["serve"], "workingDirectory": "/srv"}}
        ),
    ],
    "lambda.FunctionEventInvokeConfig": [Variant({"qualifier": "$LATEST"})],
    "lambda.Permission": [
        Variant({"principalOrgId": "o-0a1b2c3d4e", "eventSourceToken": "skill-1"}),
        Variant({"action": "lambda:InvokeFunctionUrl", "functionUrlAuthType": "AWS_IAM"}),
        Variant({"invokedViaFunctionUrl": True, "qualifier": "$LATEST"}),
        Variant({"statementId": None, "statementIdPrefix": "from-", "_name": "events"}),
    ],
    "eks.Cluster": [
        Variant(
            {
                "bootstrapSelfManagedAddons": False,
                "accessConfig": {"authenticationMode": "API"},
                "computeConfig": {"enabled": True, "nodePools": ["system"], "nodeRoleArn": ROLE},
                "storageConfig": {"blockStorage": {"enabled": True}},
                "kubernetesNetworkConfig": {"ipFamily": "ipv4", "serviceIpv4Cidr": "10.7.0.0/16"},
                "encryptionConfig": {"provider": {"keyArn": KEY}, "resources": ["secrets"]},
                "remoteNetworkConfig": {"remoteNodeNetworks": {"cidrs": ["10.8.0.0/16"]}},
                "controlPlaneScalingConfig": {"tier": "tier-xl"},
                "upgradePolicy": {"supportType": "STANDARD"},
                "zonalShiftConfig": {"enabled": True},
                "deletionProtection": True,
            }
        ),
        Variant(
            {"outpostConfig": {"outpostArns": [OUTPOST], "controlPlaneInstanceType": "m5d.large"}}
        ),
        Variant({"forceUpdateVersion": True}, edit={"version": "1.32"}),
    ],
    "eks.NodeGroup": [
        Variant(
            {
                "amiType": "BOTTLEROCKET_ARM_64",
                "capacityType": "SPOT",
                "diskSize": 77,
                "instanceTypes": ["m7g.large"],
                "remoteAccess": {"ec2SshKey": "ops", "sourceSecurityGroupIds": ["sg-0a"]},
                "updateConfig": {"maxUnavailable": 3},
                "nodeRepairConfig": {"enabled": True},
                "releaseVersion": "1.31.0-20250101",
            }
        ),
        Variant({"launchTemplate": {"name": "nodes", "version": "4"}}),
        Variant({"version": "1.30", "forceUpdateVersion": True}, edit={"version": "1.31"}),
    ],
}

FORGOTTEN = {
    "eks.Cluster": """
        computeConfig controlPlaneScalingConfig deletionProtection outpostConfig
        storageConfig upgradePolicy zonalShiftConfig
    """,
    "lambda.Function": """
        capacityProviderConfig deadLetterConfig durableConfig fileSystemConfig kmsKeyArn
        loggingConfig snapStart sourceKmsKeyArn tenancyConfig
    """,
}
