"""The cases of Lambda's kinds."""

import base64
import io
import json
import zipfile

from harness.kind_cases.common import Case, corrected, tag_list, trust

RUNTIME = {"runtime": "python3.12", "handler": "main.handle"}


def zipped(comment):
    """Lambda refuses code that isn't a zip file."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr(zipfile.ZipInfo("main.py"), f"# {comment}")
    return base64.b64encode(archive.getvalue()).decode()


def with_code(tasks):
    role = tasks.make("iam.Role", _name=tasks.unused("runner"), assumeRolePolicy=trust("lambda"))
    bucket = tasks.make("s3.Bucket", _name=tasks.unused("code")).id
    for key in ("one.zip", "two.zip"):
        tasks.make("s3.Object", bucket=bucket, key=key, contentBase64=zipped(key))
    return {"role": role.fields["arn"], "s3Bucket": bucket, "s3Key": "one.zip"}


def in_function(tasks):
    name = tasks.unused("f")
    return {
        "functionName": tasks.make("lambda.Function", _name=name, **RUNTIME, **with_code(tasks)).id
    }


def look_at_function(client, it):
    got = client.get_function(FunctionName=it.id)
    tags = [{"Key": key, "Value": value} for key, value in got.get("Tags", {}).items()]
    versions = client.list_versions_by_function(FunctionName=it.id)["Versions"]
    return [got | got["Configuration"] | {"Tags": tags, "published": len(versions) - 1}]


def in_published_function(tasks):
    function = tasks.make("lambda.Function", _name="f", publish=True, **RUNTIME, **with_code(tasks))
    return {"functionName": function.id}


def look_at_statement(client, it):
    statements = json.loads(client.get_policy(FunctionName="f")["Policy"])["Statement"]
    return [each for each in statements if each["Sid"] == it.id]


def from_stream(tasks):
    table = tasks.make(
        "dynamodb.Table",
        _name=tasks.unused("source"),
        hashKey="id",
        attribute=[{"name": "id", "type": "S"}],
        billingMode="PAY_PER_REQUEST",
        streamEnabled=True,
        streamViewType="KEYS_ONLY",
    )
    return in_function(tasks) | {"eventSourceArn": table.fields["streamArn"]}


def look_at_mapping(_, it):
    shown = corrected(it).get_event_source_mapping(UUID=it.id)
    tags = corrected(it).list_tags(Resource=shown["EventSourceMappingArn"])["Tags"]
    return [shown | {"Tags": tag_list(tags)}]


def mapping_ids(_, it):
    return [
        each["UUID"] for each in corrected(it).list_event_source_mappings()["EventSourceMappings"]
    ]


def look_at_url(_, it):
    name = {"FunctionName": it.inputs["functionName"]}
    name |= {"Qualifier": it.inputs["qualifier"]} if it.inputs.get("qualifier") else {}
    return [corrected(it).get_function_url_config(**name)]


def with_archive(tasks):
    bucket = tasks.make("s3.Bucket", _name=tasks.unused("layers")).id
    tasks.make("s3.Object", bucket=bucket, key="lib.zip", contentBase64=zipped("lib"))
    return {"s3Bucket": bucket, "s3Key": "lib.zip"}


def layer_versions(client, it):
    return client.list_layer_versions(LayerName=it.inputs["layerName"])["LayerVersions"]


CASES = {
    "lambda.Function": Case(
        with_code,
        lambda n: {"_name": f"notify-{n}", "architectures": ["arm64"], **RUNTIME},
        look_at_function,
        [
            ({}, {"Architectures": ["arm64"], "published": 0}),
            ({"publish": True}, {"published": 1}),
            ({"memorySize": 256, "s3Key": "two.zip"}, {"MemorySize": 256, "published": 2}),
            ({"sourceCodeHash": "the same code"}, {"published": 2}),
            ({"environment": {"variables": {"lower": "a"}}}, {"published": 3}),
            ({"environment": {"variables": {}}, "publish": False}, {"published": 3}),
            (
                {"reservedConcurrentExecutions": 5},
                {"Concurrency": {"ReservedConcurrentExecutions": 5}},
            ),
            ({"reservedConcurrentExecutions": -1}, {"Concurrency": None}),
        ],
    ),
    "lambda.FunctionEventInvokeConfig": Case(
        in_function,
        lambda n: {"maximumEventAgeInSeconds": 100},
        lambda client, it: [
            client.get_function_event_invoke_config(FunctionName=it.inputs["functionName"])
        ],
        [
            (
                {"maximumRetryAttempts": 0},
                {"MaximumRetryAttempts": 0, "MaximumEventAgeInSeconds": 100},
            ),
            ({"destinationConfig": {"onFailure": {"destination": "arn:aws:sqs:::q"}}}, {}),
        ],
    ),
    "lambda.Alias": Case(
        in_published_function,
        lambda n: {"_name": f"live-{n}", "functionVersion": "$LATEST", "description": "d"},
        lambda client, it: [client.get_alias(FunctionName="f", Name=it.id)],
        [
            (
                {"functionVersion": "1", "routingConfig": {"additionalVersionWeights": {"2": 0.1}}},
                {"FunctionVersion": "1", "RoutingConfig": {"AdditionalVersionWeights": {"2": 0.1}}},
            ),
            (
                {"description": "", "routingConfig": {"additionalVersionWeights": {}}},
                {"Description": ""},
            ),
        ],
        deletes_twice=True,
    ),
    "lambda.Permission": Case(
        in_function,
        lambda n: {
            "statementId": f"events-{n}",
            "action": "lambda:InvokeFunction",
            "principal": "events.amazonaws.com",
            "sourceArn": "arn:aws:s3:::a",
            "sourceAccount": "111122223333",
        },
        look_at_statement,
        [({}, {"Principal": {"Service": "events.amazonaws.com"}})],
    ),
    "lambda.EventSourceMapping": Case(
        from_stream,
        lambda n: {"startingPosition": "LATEST", "batchSize": 50},
        look_at_mapping,
        [
            ({"batchSize": 5, "enabled": False}, {"BatchSize": 5, "State": "Disabled"}),
            (
                {
                    "filterCriteria": {"filter": [{"pattern": '{"eventName":["INSERT"]}'}]},
                    "destinationConfig": {"onFailure": {"destinationArn": "arn:aws:sqs:::dead"}},
                    "functionResponseTypes": ["ReportBatchItemFailures"],
                    "bisectBatchOnFunctionError": True,
                    "maximumBatchingWindowInSeconds": 7,
                    "maximumRecordAgeInSeconds": 600,
                    "maximumRetryAttempts": 2,
                    "parallelizationFactor": 3,
                    "tumblingWindowInSeconds": 30,
                },
                {"MaximumRetryAttempts": 2, "BatchSize": 5, "State": "Disabled"},
            ),
        ],
        ids=mapping_ids,
    ),
    "lambda.FunctionURL": Case(
        in_function,
        lambda n: {"authorizationType": "NONE"},
        look_at_url,
        [
            ({"authorizationType": "AWS_IAM"}, {"AuthType": "AWS_IAM"}),
            (
                {
                    "invokeMode": "RESPONSE_STREAM",
                    "cors": {"allowOrigins": ["*"], "allowHeaders": ["date"], "maxAge": 60},
                },
                {"Cors": {"AllowOrigins": ["*"], "AllowHeaders": ["date"], "MaxAge": 60}},
            ),
        ],
    ),
    "lambda.LayerVersion": Case(
        with_archive,
        lambda n: {"layerName": "lib", "description": f"build {n}"},
        lambda client, it: [
            each for each in layer_versions(client, it) if each["LayerVersionArn"] == it.id
        ],
        ids=lambda client, it: [each["LayerVersionArn"] for each in layer_versions(client, it)],
    ),
}
