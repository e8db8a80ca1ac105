"""The case of Kinesis's stream."""

from harness.kind_cases.common import Case, nothing


def look_at_stream(kinesis, it):
    summary = kinesis.describe_stream_summary(StreamName=it.id)["StreamDescriptionSummary"]
    return [summary | {"Tags": kinesis.list_tags_for_stream(StreamName=it.id)["Tags"]}]


CASES = {
    "kinesis.Stream": Case(
        nothing,
        lambda n: {"_name": f"clicks-{n}", "shardCount": 1, "retentionPeriod": 48},
        look_at_stream,
        [
            (
                {"shardCount": 2, "retentionPeriod": 36, "shardLevelMetrics": ["IncomingBytes"]}
                | {"encryptionType": "KMS", "kmsKeyId": "alias/aws/kinesis"},
                {"OpenShardCount": 2, "RetentionPeriodHours": 36, "KeyId": "alias/aws/kinesis"},
            ),
            ({"encryptionType": "NONE", "kmsKeyId": None}, {"EncryptionType": "NONE"}),
        ],
    )
}
