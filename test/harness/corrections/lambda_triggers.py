"""Function URLs and event source mappings as AWS runs them."""

import json
import uuid
from typing import Any
from urllib.parse import parse_qs, urlsplit

from harness.cloud import ACCOUNT
from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.replies import Reply, error, json_reply

Json = dict[str, Any]

STREAM_DEFAULTS = {
    "BatchSize": 100,
    "BisectBatchOnFunctionError": False,
    "DestinationConfig": {"OnFailure": {}},
    "MaximumRecordAgeInSeconds": -1,
    "MaximumRetryAttempts": -1,
    "ParallelizationFactor": 1,
    "TumblingWindowInSeconds": 0,
}
NOT_FOR_QUEUES = STREAM_DEFAULTS.keys() - {"BatchSize"} | {"StartingPosition"}


def _missing(call: Call) -> Reply:
    return error(call, "ResourceNotFoundException", "The resource does not exist.", 404)


def _function_arn(moto: Moto, given: str) -> str | None:
    name, colon, qualifier = given.rpartition("function:")[2].partition(":")
    try:
        arn = moto.client.get_function(FunctionName=name)["Configuration"]["FunctionArn"]
    except moto.client.exceptions.ResourceNotFoundException:
        return None
    return f"{arn}{colon}{qualifier}"


@corrects("*FunctionUrlConfig", "ListFunctionUrlConfigs")
def each_qualifier_has_its_own_url(call: Call, moto: Moto) -> Reply:
    """moto keeps one for each function, lets a create replace it, and ignores some updates."""
    names = (call.params["FunctionName"], call.params.get("Qualifier"))
    arn = _function_arn(moto, ":".join(filter(None, names)))
    if call.operation == "ListFunctionUrlConfigs":
        own = [each for key, each in moto.memory.items() if f"{key}:".startswith(f"{arn}:")]
        return json_reply({"FunctionUrlConfigs": own}) if arn else _missing(call)
    if call.method == "POST" and arn in moto.memory:
        return error(call, "ResourceConflictException", "FunctionUrlConfig exists", 409)
    if call.method == "POST" and arn:
        url = f"https://{uuid.uuid4().hex}.lambda-url.{call.region}.on.aws/"
        times = dict.fromkeys(("CreationTime", "LastModifiedTime"), "2030-01-01T00:00:00Z")
        moto.memory[arn] = {
            "FunctionArn": arn,
            "FunctionUrl": url,
            "InvokeMode": "BUFFERED",
        } | times
    if arn not in moto.memory:
        return _missing(call)
    if call.method == "DELETE":
        del moto.memory[arn]
        return json_reply(None, 204)
    config = moto.memory[arn] | json.loads(call.body or "{}")
    for name in config.get("Cors", {}).keys() & {"AllowHeaders", "ExposeHeaders"}:
        config["Cors"][name] = [header.lower() for header in config["Cors"][name]]
    moto.memory[arn] = {name: value for name, value in config.items() if value}
    return json_reply(moto.memory[arn], 201 if call.method == "POST" else 200)


def _new_mapping(call: Call, given: Json) -> Json:
    name = str(uuid.uuid4())
    arn = f"arn:aws:lambda:{call.region}:{ACCOUNT}:event-source-mapping:{name}"
    defaults = {"BatchSize": 10} if ":sqs:" in given.get("EventSourceArn", "") else STREAM_DEFAULTS
    return defaults | {
        "UUID": name,
        "EventSourceMappingArn": arn,
        "State": "Enabled",
        "StateTransitionReason": "User action",
        "MaximumBatchingWindowInSeconds": 0,
        "LastModified": 1900000000,
        "Tags": {},
    }


def _shown(mapping: Json) -> Json:
    return {key: value for key, value in mapping.items() if key != "Tags" and value not in ({}, "")}


def _write_mapping(call: Call, moto: Moto, old: Json | None) -> Reply:
    given = json.loads(call.body)
    mapping = (old or _new_mapping(call, given)) | given
    if "FunctionName" in mapping:
        mapping["FunctionArn"] = _function_arn(moto, mapping.pop("FunctionName"))
    if not mapping["FunctionArn"]:
        return error(call, "InvalidParameterValueException", "Function does not exist")
    if ":sqs:" in mapping.get("EventSourceArn", "") and given.keys() & NOT_FOR_QUEUES:
        return error(call, "InvalidParameterValueException", "Unsupported parameter for a queue.")
    if "Enabled" in mapping:
        mapping["State"] = "Enabled" if mapping.pop("Enabled") else "Disabled"
    same = ("FunctionArn", "EventSourceArn", "Topics", "Queues")
    for other in moto.memory.values():
        if other is not old and all(other.get(name) == mapping.get(name) for name in same):
            return error(call, "ResourceConflictException", "The mapping already exists.", 409)
    moto.memory[mapping["UUID"]] = mapping
    return json_reply(_shown(mapping) | {"State": "Updating" if old else "Creating"}, 202)


def _tag_mapping(call: Call, mapping: Json) -> Reply:
    if call.operation == "ListTags":
        return json_reply({"Tags": mapping["Tags"]})
    mapping["Tags"] |= json.loads(call.body or "{}").get("Tags", {})
    for key in parse_qs(urlsplit(call.target).query).get("tagKeys", []):
        mapping["Tags"].pop(key, None)
    return json_reply(None, 204)


@corrects("*EventSourceMapping*", "ListTags", "TagResource", "UntagResource")
def a_mapping_may_have_any_source(call: Call, moto: Moto) -> Reply:
    """moto lacks Kafka, MQ and DocumentDB, fills in no defaults, and allows duplicates."""
    resource = call.params.get("Resource")
    if resource and ":event-source-mapping:" not in resource:
        return moto.send(call)
    if call.operation == "ListEventSourceMappings":
        source, function = call.params.get("EventSourceArn"), call.params.get("FunctionName")
        arn = function and _function_arn(moto, function)
        listed = [
            _shown(each)
            for each in moto.memory.values()
            if f":{call.region}:" in each["EventSourceMappingArn"]
            and source in (None, each.get("EventSourceArn"))
            and (not function or arn == each["FunctionArn"])
        ]
        return json_reply({"EventSourceMappings": listed})
    if call.operation == "CreateEventSourceMapping":
        return _write_mapping(call, moto, None)
    mapping = moto.memory.get(resource.rpartition(":")[2] if resource else call.params["UUID"])
    if not mapping:
        return _missing(call)
    if resource:
        return _tag_mapping(call, mapping)
    if call.method == "PUT":
        return _write_mapping(call, moto, mapping)
    if call.method == "DELETE":
        return json_reply(_shown(moto.memory.pop(mapping["UUID"])) | {"State": "Deleting"}, 202)
    return json_reply(_shown(mapping))
