"""The variants of Amazon MSK's cluster."""

from harness.field_cases.common import KEY, Variant, arn
from harness.kind_cases.kafka import BROKERS

SASL = {"iam": True, "scram": True}
ON = {"enabled": True}
STORAGE = {"volumeSize": 200, "provisionedThroughput": ON | {"volumeThroughput": 250}}
CONNECTIVITY = {
    "publicAccess": {"type": "SERVICE_PROVIDED_EIPS"},
    "vpcConnectivity": {"clientAuthentication": {"sasl": SASL, "tls": True}},
}
EXPORTERS = {name: {"enabledInBroker": True} for name in ("jmxExporter", "nodeExporter")}
LOGS = {
    "cloudwatchLogs": ON | {"logGroup": "/kafka"},
    "firehose": ON | {"deliveryStream": "broker-logs"},
    "s3": ON | {"bucket": "broker-logs", "prefix": "msk/"},
}
AUTHORITY = arn("acm-pca", "certificate-authority/1")

VARIANTS = {
    "kafka.Cluster": [
        Variant(
            {
                "brokerNodeGroupInfo": BROKERS
                | {"storageInfo": {"ebsStorageInfo": STORAGE}, "connectivityInfo": CONNECTIVITY},
                "clientAuthentication": {
                    "sasl": SASL,
                    "tls": {"certificateAuthorityArns": [AUTHORITY]},
                    "unauthenticated": True,
                },
                "encryptionInfo": {
                    "encryptionAtRestKmsKeyArn": KEY,
                    "encryptionInTransit": {"clientBroker": "TLS_PLAINTEXT", "inCluster": False},
                },
                "configurationInfo": {"arn": arn("kafka", "configuration/own/1"), "revision": 2},
                "openMonitoring": {"prometheus": EXPORTERS},
                "loggingInfo": {"brokerLogs": LOGS},
                "storageMode": "TIERED",
                "rebalancing": {"status": "PAUSED"},
            }
        )
    ]
}
