"""The variants of Lambda's event source mappings, URLs and layers."""

from harness.field_cases.common import KEY, Variant, arn, client

LOGIN = [{"type": "BASIC_AUTH", "uri": arn("secretsmanager", "secret:login")}]
KAFKA = {
    "consumerGroupId": "shop",
    "schemaRegistryConfig": {
        "accessConfig": LOGIN,
        "eventRecordFormat": "JSON",
        "schemaRegistryUri": "https://schemas.example.org",
        "schemaValidationConfig": [{"attribute": "VALUE"}],
    },
}
BROKERS = {"endpoints": {"KAFKA_BOOTSTRAP_SERVERS": "b.example.org:9092,a.example.org:9092"}}
CORS = {"allowCredentials": True, "allowMethods": ["GET"], "exposeHeaders": ["ETag"]}


def versioned(tasks, parents):
    s3, bucket = client(tasks, "s3"), parents["s3Bucket"]
    code = s3.get_object(Bucket=bucket, Key=parents["s3Key"])["Body"].read()
    s3.put_bucket_versioning(Bucket=bucket, VersioningConfiguration={"Status": "Enabled"})
    return {
        "s3ObjectVersion": s3.put_object(Bucket=bucket, Key=parents["s3Key"], Body=code)[
            "VersionId"
        ],
        "compatibleArchitectures": ["arm64"],
        "compatibleRuntimes": ["python3.12"],
        "licenseInfo": "MIT",
    }


VARIANTS = {
    "lambda.EventSourceMapping": [
        Variant(
            {
                "eventSourceArn": arn("sqs", "jobs"),
                "startingPosition": None,
                "scalingConfig": {"maximumConcurrency": 5},
                "metricsConfig": {"metrics": ["EventCount"]},
                "kmsKeyArn": KEY,
            }
        ),
        Variant(
            {
                "eventSourceArn": arn("kafka", "cluster/shop/1"),
                "topics": ["orders"],
                "startingPosition": "AT_TIMESTAMP",
                "startingPositionTimestamp": "2020-01-01T01:00:00+01:00",
                "amazonManagedKafkaEventSourceConfig": KAFKA,
                "provisionedPollerConfig": {
                    "minimumPollers": 2,
                    "maximumPollers": 9,
                    "pollerGroupName": "g",
                },
            }
        ),
        Variant(
            {
                "eventSourceArn": None,
                "selfManagedEventSource": BROKERS,
                "topics": ["orders"],
                "selfManagedKafkaEventSourceConfig": KAFKA,
                "sourceAccessConfiguration": LOGIN,
            },
            shows={
                "SelfManagedEventSource": {
                    "Endpoints": {
                        "KAFKA_BOOTSTRAP_SERVERS": ["a.example.org:9092", "b.example.org:9092"]
                    }
                }
            },
        ),
        Variant(
            {
                "eventSourceArn": arn("mq", "broker:shop:b-1"),
                "queues": ["jobs"],
                "startingPosition": None,
            }
        ),
        Variant(
            {
                "eventSourceArn": arn("rds", "cluster:documents"),
                "documentDbEventSourceConfig": {
                    "databaseName": "shop",
                    "collectionName": "orders",
                    "fullDocument": "UpdateLookup",
                },
            }
        ),
    ],
    "lambda.FunctionURL": [Variant({"qualifier": "live", "cors": CORS})],
    "lambda.LayerVersion": [Variant(versioned)],
}
UNSENT = {
    "lambda.EventSourceMapping": "useResourceTimeoutForPropagation",
    "lambda.LayerVersion": "skipDestroy sourceCodeHash",
}
