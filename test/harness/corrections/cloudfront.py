"""A stand-in for CloudFront, from its API reference. moto drops most of a configuration."""

import uuid
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from harness.cloud import ACCOUNT, tags_of
from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.documents import picked, reply_with, request_of
from harness.proxy.replies import Reply, error

Json = dict[str, Any]

LOGGING = {"Enabled": False, "IncludeCookies": False, "Bucket": "", "Prefix": ""}
DEFAULTS = {"Logging": LOGGING, "Staging": False, "ContinuousDeploymentPolicyId": ""}
DEFAULTS |= {"OriginGroups": {"Quantity": 0}}
# What a create may leave out, and an update may not.
IN_UPDATES = {"Aliases", "DefaultRootObject", "CacheBehaviors", "CustomErrorResponses", "Logging"}
IN_UPDATES |= {"PriceClass", "ViewerCertificate", "Restrictions", "WebACLId", "HttpVersion"}
IN_BEHAVIORS = {
    "SmoothStreaming",
    "Compress",
    "LambdaFunctionAssociations",
    "FieldLevelEncryptionId",
}


def _new_id() -> str:
    return f"E{uuid.uuid4().hex[:13].upper()}"


def _objects(value: Any) -> Iterator[Json]:
    if isinstance(value, dict):
        yield value
    for inner in (
        value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    ):
        yield from _objects(inner)


def _objection(config: Json, *, updates: bool) -> str | None:
    if any(len(each.get("Items", [])) != each.get("Quantity", 0) for each in _objects(config)):
        return "InconsistentQuantities"
    behaviors = [each for each in _objects(config) if "TargetOriginId" in each]
    origins = config["Origins"]["Items"]
    known = {each["Id"] for each in origins + config.get("OriginGroups", {}).get("Items", [])}
    if any(each["TargetOriginId"] not in known for each in behaviors):
        return "NoSuchOrigin"
    if any(bool(each.get("CachePolicyId")) == ("MinTTL" in each) for each in behaviors):
        return "InvalidArgument"
    if any(sum(name.endswith("OriginConfig") for name in each) != 1 for each in origins):
        return "InvalidOrigin"
    lacks = IN_UPDATES - config.keys() or any(IN_BEHAVIORS - each.keys() for each in behaviors)
    lacks = lacks or any({"OriginPath", "CustomHeaders"} - each.keys() for each in origins)
    return "IllegalUpdate" if updates and lacks else None


def _completed(config: Json) -> Json:
    for origin in config["Origins"]["Items"]:
        origin |= {"ConnectionAttempts": 3, "ConnectionTimeout": 10} | origin
    if config["ViewerCertificate"].get("CloudFrontDefaultCertificate"):
        config["ViewerCertificate"] |= {
            "MinimumProtocolVersion": "TLSv1",
            "SSLSupportMethod": "vip",
        }
    return DEFAULTS | config


def _is_stale(call: Call, kept: Json) -> bool:
    """Gives the object a new ETag if the write has the present one."""
    if call.mutating and call.headers.get("If-Match") != kept["ETag"]:
        return True
    kept["ETag"] = _new_id() if call.mutating else kept["ETag"]
    return False


def _listing(call: Call, name: str, items: list[Json]) -> Reply:
    page = {"Marker": "", "MaxItems": 100, "IsTruncated": False, "Quantity": len(items)}
    return reply_with(call, {name: page | {"Items": items or None}})


def _tagging(call: Call, request: Json, distributions: dict[str, Json]) -> Reply:
    if not (kept := distributions.get(request["Resource"].rpartition("/")[2])):
        return error(call, "NoSuchResource", "The resource does not exist.", 404)
    kept["Tags"] |= tags_of(request.get("Tags", {}).get("Items", []))
    for key in request.get("TagKeys", {}).get("Items", []):
        kept["Tags"].pop(key, None)
    pairs = [{"Key": key, "Value": value} for key, value in kept["Tags"].items()]
    return reply_with(call, {"Tags": {"Items": pairs}})


def _create(call: Call, request: Json, distributions: dict[str, Json]) -> Reply:
    given = request["DistributionConfigWithTags"]
    config, id_ = given["DistributionConfig"], _new_id()
    references = [each["DistributionConfig"]["CallerReference"] for each in distributions.values()]
    if config["CallerReference"] in references:
        return error(call, "DistributionAlreadyExists", "The caller reference is in use.", 409)
    if code := _objection(config, updates=False):
        return error(call, code, "The configuration is not valid.")
    distributions[id_] = kept = {
        "Id": id_,
        "ARN": f"arn:aws:cloudfront::{ACCOUNT}:distribution/{id_}",
        "DomainName": f"{id_.lower()}.cloudfront.net",
        "Status": "Deployed",
        "LastModifiedTime": datetime.now(UTC),
        "InProgressInvalidationBatches": 0,
        "ActiveTrustedSigners": {"Enabled": False, "Quantity": 0},
        "ActiveTrustedKeyGroups": {"Enabled": False, "Quantity": 0},
        "DistributionConfig": _completed(config),
        "ETag": _new_id(),
        "Tags": tags_of(given["Tags"].get("Items", [])),
    }
    return reply_with(call, {"Distribution": kept, "ETag": kept["ETag"]})


@corrects("CreateDistributionWithTags", "ListDistributions", "[GUD]*Distribution", "*Resource")
def distributions(call: Call, moto: Moto) -> Reply:
    request = request_of(call)
    if call.operation.endswith("Resource"):
        return _tagging(call, request, moto.memory)
    if call.operation == "ListDistributions":
        summaries = [each["DistributionConfig"] | each for each in moto.memory.values()]
        return _listing(call, "DistributionList", summaries)
    if call.operation.startswith("Create"):
        return _create(call, request, moto.memory)
    if not (kept := moto.memory.get(request["Id"])):
        return error(call, "NoSuchDistribution", "The distribution does not exist.", 404)
    config = request.get("DistributionConfig")
    if config and (code := _objection(config, updates=True)):
        return error(call, code, "The configuration is not valid.")
    if call.operation == "DeleteDistribution" and kept["DistributionConfig"]["Enabled"]:
        return error(call, "DistributionNotDisabled", "The distribution is enabled.", 409)
    if _is_stale(call, kept):
        return error(call, "PreconditionFailed", "The ETag is not the present one.", 412)
    if config:
        kept["DistributionConfig"] = _completed(config)
    if call.operation == "DeleteDistribution":
        del moto.memory[request["Id"]]
    return reply_with(call, {"Distribution": kept, "ETag": kept["ETag"]})


@corrects("*OriginAccessControl", "ListOriginAccessControls")
def origin_access_controls(call: Call, moto: Moto) -> Reply:
    request, member = request_of(call), "OriginAccessControlConfig"
    summaries = [{"Description": ""} | each[member] | each for each in moto.memory.values()]
    if call.operation.startswith("List"):
        return _listing(call, "OriginAccessControlList", summaries)
    if call.operation.startswith("Create"):
        if request[member]["Name"] in [each["Name"] for each in summaries]:
            return error(call, "OriginAccessControlAlreadyExists", "The name is in use.", 409)
        kept = {"Id": _new_id(), "ETag": _new_id()}
        moto.memory[kept["Id"]] = kept
    elif not (kept := moto.memory.get(request["Id"], {})):
        return error(call, "NoSuchOriginAccessControl", "It does not exist.", 404)
    elif _is_stale(call, kept):
        return error(call, "PreconditionFailed", "The ETag is not the present one.", 412)
    kept |= picked(request, member)
    if call.operation.startswith("Delete"):
        del moto.memory[kept["Id"]]
    return reply_with(call, {"OriginAccessControl": kept, "ETag": kept["ETag"]})
