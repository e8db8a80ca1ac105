"""GKE."""

from harness.field_cases.common import Variant
from harness.kind_cases.gcp_compute import name_of, network, subnetwork

ON = {"enabled": True}
NODES = {
    "diskSizeGb": 50,
    "guestAccelerator": [{"type": "nvidia-l4", "count": 1}],
    "imageType": "ubuntu_containerd",
    "kubeletConfig": {"cpuCfsQuota": False, "insecureKubeletReadonlyPortEnabled": "TRUE"},
    "linuxNodeConfig": {"sysctls": {"net.core.somaxconn": "4096"}},
    "metadata": {"owner": "shop"},
    "oauthScopes": ["cloud-platform"],
    "resourceLabels": {"team": "shop"},
    "spot": True,
    "tags": ["web"],
    "taint": [{"key": "batch", "value": "yes", "effect": "NO_SCHEDULE"}],
}
TIMES = {"startTime": "2030-01-01T00:00:00Z", "endTime": "2030-01-01T06:00:00Z"}
# Those that an existing cluster takes.
SETTINGS = {
    "addonsConfig": {"httpLoadBalancing": {"disabled": True}},
    "allowNetAdmin": True,
    "anonymousAuthenticationConfig": {"mode": "LIMITED"},
    "authenticatorGroupsConfig": {"securityGroup": "gke-security-groups@example.com"},
    "autopilotClusterPolicyConfig": {"noUnsafeWebhooks": True},
    "autopilotPrivilegedAdmission": ["gke://partner/*"],
    "binaryAuthorization": {"evaluationMode": "PROJECT_SINGLETON_POLICY_ENFORCE"},
    "clusterAutoscaling": ON | {"resourceLimits": [{"resourceType": "cpu", "maximum": 64}]},
    "controlPlaneEndpointsConfig": {"dnsEndpointConfig": {"allowExternalTraffic": True}},
    "costManagementConfig": ON,
    "databaseEncryption": {"state": "ENCRYPTED", "keyName": "projects/p/cryptoKeys/k"},
    "defaultSnatStatus": {"disabled": True},
    "disableL4LbFirewallReconciliation": True,
    "dnsConfig": {"clusterDns": "CLOUD_DNS"},
    "enableCiliumClusterwideNetworkPolicy": True,
    "enableFqdnNetworkPolicy": True,
    "enableIntranodeVisibility": True,
    "enableK8SBetaApis": {"enabledApis": ["resource.k8s.io/v1beta1/deviceclasses"]},
    "enableL4IlbSubsetting": True,
    "enableMultiNetworking": True,
    "enableShieldedNodes": False,
    "enterpriseConfig": {"desiredTier": "ENTERPRISE"},
    "fleet": {"project": "fleet-host"},
    "gatewayApiConfig": {"channel": "CHANNEL_STANDARD"},
    "gkeAutoUpgradeConfig": {"patchMode": "ACCELERATED"},
    "identityServiceConfig": ON,
    "inTransitEncryptionConfig": "IN_TRANSIT_ENCRYPTION_INTER_NODE_TRANSPARENT",
    "ipAllocationPolicy": {"additionalPodRangesConfig": {"podRangeNames": ["more"]}},
    "loggingConfig": {"enableComponents": ["SYSTEM_COMPONENTS"]},
    "loggingService": "none",
    "maintenancePolicy": {
        "recurringWindow": TIMES | {"recurrence": "FREQ=DAILY"},
        "maintenanceExclusion": [{"exclusionName": "sale"} | TIMES],
    },
    "masterAuthorizedNetworksConfig": {"cidrBlocks": [{"cidrBlock": "192.0.2.0/24"}]},
    "meshCertificates": {"enableCertificates": True},
    "minMasterVersion": "1.34",
    "monitoringConfig": {"managedPrometheus": ON},
    "monitoringService": "none",
    "networkPerformanceConfig": {"totalEgressBandwidthTier": "TIER_1"},
    "nodeCreationConfig": {"nodeCreationMode": "VIA_CONTROL_PLANE"},
    "nodeLocations": ["us-central1-b"],
    "nodePoolAutoConfig": {"networkTags": {"tags": ["auto"]}},
    "nodePoolDefaults": {"nodeConfigDefaults": {"loggingVariant": "MAX_THROUGHPUT"}},
    "notificationConfig": {"pubsub": ON | {"topic": "projects/p/topics/upgrades"}},
    "podAutoscaling": {"hpaProfile": "PERFORMANCE"},
    "privateClusterConfig": {"enablePrivateNodes": True, "enablePrivateEndpoint": True},
    "privateIpv6GoogleAccess": "PRIVATE_IPV6_GOOGLE_ACCESS_TO_GOOGLE",
    "rbacBindingConfig": {"enableInsecureBindingSystemAuthenticated": True},
    "resourceUsageExportConfig": {
        "bigqueryDestination": {"datasetId": "usage"},
        "enableResourceConsumptionMetering": True,
    },
    "secretManagerConfig": ON,
    "secretSyncConfig": ON,
    "securityPostureConfig": {"mode": "BASIC"},
    "serviceExternalIpsConfig": ON,
    "userManagedKeysConfig": {"serviceAccountSigningKeys": ["projects/p/cryptoKeyVersions/1"]},
    "workloadIdentityConfig": {"workloadPool": "example-project.svc.id.goog"},
}
POLICIES = {
    "addonsConfig": {"networkPolicyConfig": {"disabled": False}},
    "networkPolicy": ON | {"provider": "CALICO"},
}


def fixed(gcp, parents):
    parent = network(gcp)
    return {
        "network": name_of(parent),
        "subnetwork": name_of(subnetwork(gcp, parent)),
        "networkingMode": "ROUTES",
        "clusterIpv4Cidr": "10.96.0.0/14",
        "confidentialNodes": ON,
        "datapathProvider": "ADVANCED_DATAPATH",
        "dataplaneOptimizationMode": "SCALE_OPTIMIZED",
        "defaultMaxPodsPerNode": 64,
        "description": "d",
        "enableKubernetesAlpha": True,
        "enableTpu": True,
        "initialNodeCount": 2,
        "masterAuth": {"clientCertificateConfig": {"issueClientCertificate": True}},
        "nodeConfig": {"machineType": "e2-small"},
        "removeDefaultNodePool": None,
    }


VARIANTS = {
    "container.Cluster": [
        *(Variant({}, edit=dict(list(SETTINGS.items())[n::4])) for n in range(4)),
        Variant(SETTINGS),
        Variant({}, edit=POLICIES | {"removeDefaultNodePool": True}),
        Variant(fixed, edit={"nodeConfig": {"machineType": "e2-micro"}, "nodeVersion": "1.34"}),
        Variant({"enableAutopilot": True, "removeDefaultNodePool": None}),
    ],
    "container.NodePool": [
        Variant(
            {
                "nodeConfig": NODES,
                "nodeCount": None,
                "initialNodeCount": 2,
                "autoscaling": {"minNodeCount": 1, "maxNodeCount": 4},
                "management": {"autoUpgrade": False},
                "maxPodsPerNode": 32,
                "networkConfig": {
                    "enablePrivateNodes": True,
                    "createPodRange": True,
                    "podRange": "r",
                },
                "nodeDrainConfig": [{"respectPdbDuringNodePoolDeletion": True}],
                "nodeLocations": ["us-central1-a", "us-central1-b"],
                "placementPolicy": {"type": "COMPACT"},
                "queuedProvisioning": ON,
                "upgradeSettings": {"maxSurge": 2, "maxUnavailable": 0},
                "version": "1.32",
            },
            edit={"version": "1.33", "autoscaling": {"minNodeCount": 2, "maxNodeCount": 5}},
            shows={"version": "1.33.5-gke.100"},
        )
    ],
}
UNSENT = {
    "container.Cluster": "deletionProtection ignoreNodeCountChanges skipNodePoolRefresh",
    "container.NodePool": "ignoreNodeCountChanges",
}
