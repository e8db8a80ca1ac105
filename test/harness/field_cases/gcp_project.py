"""A project's services and keys, and its DNS."""

from harness.field_cases.common import Variant
from harness.gcp import PROJECT

NETWORK = {
    "networkUrl": f"https://www.googleapis.com/compute/v1/projects/{PROJECT}/global/networks/a"
}
PRIVATE = {
    "visibility": "private",
    "privateVisibilityConfig": {
        "networks": [NETWORK],
        "gkeClusters": [{"gkeClusterName": f"projects/{PROJECT}/locations/us-east1/clusters/a"}],
    },
}
BALANCER = NETWORK | {
    "ipAddress": "10.0.0.9",
    "ipProtocol": "tcp",
    "port": "80",
    "project": PROJECT,
}
TARGETS = {"internalLoadBalancers": [BALANCER | {"loadBalancerType": "regionalL4ilb"}]}
GEO = [{"location": "us-east1", "rrdatas": ["10.0.0.3"]}]
KEY_SPEC = {"algorithm": "rsasha256", "keyLength": 2048, "keyType": "keySigning"}


def routed(**policy):
    return Variant({"rrdatas": None, "routingPolicy": policy})


VARIANTS = {
    "cloudplatform.ProjectService": [Variant({"disableDependentServices": True})],
    "cloudplatform.ServiceAccountKey": [
        Variant({"keyAlgorithm": "KEY_ALG_RSA_1024", "privateKeyType": "TYPE_PKCS12_FILE"}),
        Variant({"publicKeyData": "Y2VydA==", "publicKeyType": "TYPE_NONE"}),
    ],
    "dns.ManagedZone": [
        Variant(
            {
                "cloudLoggingConfig": {"enableLogging": True},
                "dnssecConfig": {
                    "state": "on",
                    "nonExistence": "nsec3",
                    "defaultKeySpecs": [KEY_SPEC],
                },
            }
        ),
        Variant(
            PRIVATE | {"forwardingConfig": {"targetNameServers": [{"ipv4Address": "10.0.0.53"}]}}
        ),
        Variant(PRIVATE | {"peeringConfig": {"targetNetwork": NETWORK}}),
        Variant(
            {"forceDestroy": True},
            use=lambda it: it.tasks.make(
                "dns.RecordSet",
                project=PROJECT,
                managedZone=it.id,
                name="0/25.example.com.",
                type="NS",
                rrdatas=["ns.example.net."],
            ),
        ),
    ],
    "dns.RecordSet": [
        routed(geo=GEO, enableGeoFencing=True),
        routed(
            wrr=[
                {"weight": 0, "rrdatas": ["10.0.0.4"]},
                {"weight": 0.5, "healthCheckedTargets": TARGETS},
            ]
        ),
        routed(
            primaryBackup={
                "primary": TARGETS,
                "backupGeo": GEO,
                "enableGeoFencingForBackups": True,
                "trickleRatio": 0.1,
            }
        ),
    ],
}

UNSENT = {"cloudplatform.ServiceAccountKey": "keepers publicKeyType"}
