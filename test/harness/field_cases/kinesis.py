"""The variants of Kinesis's stream."""

from harness.field_cases.common import Variant

VARIANTS = {
    "kinesis.Stream": [
        Variant(
            {"shardCount": None, "streamModeDetails": {"streamMode": "ON_DEMAND"}}
            | {"maxRecordSizeInKib": 2048, "warmThroughputMibPs": 40}
            | {"enforceConsumerDeletion": True},
            edit={"warmThroughputMibPs": 60},
        )
    ]
}
