"""The fields of ECS's kinds."""

from harness.field_cases.common import KEY, ROLE, Variant, arn

NAMESPACE = arn("servicediscovery", "namespace/ns-shop")
TARGETS = arn("elasticloadbalancing", "targetgroup/web/0a1")
LOGGED = {
    "kmsKeyId": KEY,
    "logging": "OVERRIDE",
    "logConfiguration": {"s3BucketName": "commands", "s3BucketEncryptionEnabled": True},
}
VOLUMES = [
    {"name": "scratch", "hostPath": "/tmp"},
    {"name": "shared", "efsVolumeConfiguration": {"fileSystemId": "fs-0a1"}},
    {"name": "disk", "configureAtLaunch": True},
]
REVISION = {
    "cpu": "1024",
    "memory": "2048",
    "networkMode": "awsvpc",
    "ipcMode": "task",
    "pidMode": "task",
    "executionRoleArn": ROLE,
    "taskRoleArn": ROLE,
    "enableFaultInjection": True,
    "requiresCompatibilities": ["FARGATE"],
    "ephemeralStorage": {"sizeInGib": 30},
    "runtimePlatform": {"cpuArchitecture": "ARM64", "operatingSystemFamily": "LINUX"},
    "placementConstraints": [{"type": "memberOf", "expression": "attribute:gpu exists"}],
    "proxyConfiguration": {"containerName": "web", "properties": {"AppPorts": "80"}},
    "volume": VOLUMES,
}
ALIAS = {"port": 80, "testTrafficRules": [{"header": {"name": "x", "value": {"exact": "1"}}}]}
DISK = {
    "roleArn": ROLE,
    "sizeInGb": 20,
    "tagSpecifications": [{"resourceType": "volume", "tags": {"team": "a"}}],
}
ON_FARGATE = {
    "launchType": "FARGATE",
    "platformVersion": "1.4.0",
    "networkConfiguration": {"subnets": ["subnet-0a"], "assignPublicIp": True},
    "loadBalancer": [{"targetGroupArn": TARGETS, "containerName": "web", "containerPort": 80}],
    "healthCheckGracePeriodSeconds": 30,
    "serviceRegistries": {"registryArn": arn("servicediscovery", "service/srv-0a1"), "port": 80},
    "serviceConnectConfiguration": {
        "enabled": True,
        "namespace": NAMESPACE,
        "service": [{"portName": "http", "clientAlias": ALIAS}],
    },
    "volumeConfiguration": {"name": "disk", "managedEbsVolume": DISK},
    "vpcLatticeConfigurations": [{"portName": "http", "roleArn": ROLE, "targetGroupArn": TARGETS}],
}
ON_INSTANCES = {
    "capacityProviderStrategy": [{"capacityProvider": "spot", "weight": 2}],
    "iamRole": ROLE,
    "availabilityZoneRebalancing": "ENABLED",
    "enableEcsManagedTags": True,
    "propagateTags": "SERVICE",
    "orderedPlacementStrategy": [{"type": "binpack", "field": "memory"}],
    "placementConstraints": [{"type": "distinctInstance"}],
    "deploymentMinimumHealthyPercent": 50,
    "alarms": {"alarmNames": ["errors"], "enable": True, "rollback": True},
    "deploymentConfiguration": {"strategy": "BLUE_GREEN", "bakeTimeInMinutes": "5"},
    "forceNewDeployment": True,
}
DAEMON = {
    "schedulingStrategy": "DAEMON",
    "desiredCount": None,
    "deploymentController": {"type": "ECS"},
}

VARIANTS = {
    "ecs.Cluster": [
        Variant(
            {
                "configuration": {"executeCommandConfiguration": LOGGED},
                "serviceConnectDefaults": {"namespace": "shop"},
            }
        )
    ],
    "ecs.TaskDefinition": [Variant(REVISION), Variant({"skipDestroy": True})],
    "ecs.Service": [
        Variant(ON_FARGATE),
        Variant(ON_INSTANCES, edit={"desiredCount": 3}),
        Variant(DAEMON),
    ],
}
UNSENT = {
    "ecs.Service": "forceDelete triggers waitForSteadyState",
}
