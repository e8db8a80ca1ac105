"""A bucket's ACL, CORS rules, logging, notifications, replication and website, as AWS runs them."""

import re
from xml.etree import ElementTree

from botocore.exceptions import ClientError

from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.replies import Reply, error

MALFORMED = "The XML you provided was not well-formed"
REQUEST_ID = [("x-amz-request-id", "corrected")]


def _exists(moto: Moto, bucket: str) -> bool:
    try:
        moto.client.head_bucket(Bucket=bucket)
    except ClientError:
        return False
    return True


@corrects("PutBucketAcl")
def a_bucket_without_acls_refuses_any(call: Call, moto: Moto) -> Reply:
    try:
        controls = moto.client.get_bucket_ownership_controls(Bucket=call.params["Bucket"])
    except ClientError:
        return moto.send(call)
    if controls["OwnershipControls"]["Rules"][0]["ObjectOwnership"] == "BucketOwnerEnforced":
        return error(call, "AccessControlListNotSupported", "The bucket does not allow ACLs")
    return moto.send(call)


@corrects("PutBucketOwnershipControls")
def acls_stay_on_while_one_gives_access(call: Call, moto: Moto) -> Reply:
    bucket = call.params["Bucket"]
    enforces = b"BucketOwnerEnforced" in call.body and _exists(moto, bucket)
    if enforces and len(moto.client.get_bucket_acl(Bucket=bucket)["Grants"]) > 1:
        return error(call, "InvalidBucketAclWithObjectOwnership", "Bucket cannot have ACLs set")
    return moto.send(call)


@corrects("PutBucketVersioning")
def versioning_stays_on_for_replication(call: Call, moto: Moto) -> Reply:
    if b"Suspended" not in call.body:
        return moto.send(call)
    try:
        moto.client.get_bucket_replication(Bucket=call.params["Bucket"])
    except ClientError:
        return moto.send(call)
    return error(call, "InvalidBucketState", "A replication configuration is present", 409)


@corrects("PutBucketReplication")
def replication_needs_versions_and_whole_rules(call: Call, moto: Moto) -> Reply:
    bucket = call.params["Bucket"]
    if not _exists(moto, bucket):
        return moto.send(call)
    if moto.client.get_bucket_versioning(Bucket=bucket).get("Status") != "Enabled":
        return error(call, "InvalidRequest", "Versioning must be 'Enabled' on the bucket")
    for rule in ElementTree.fromstring(call.body).findall("{*}Rule"):
        has = {member.tag.rpartition("}")[2]: member for member in rule}
        if ("Filter" in has) == ("Prefix" in has) or len(has.get("Filter", ())) > 1:
            return error(call, "MalformedXML", MALFORMED)
        if ("Filter" in has) != ("Priority" in has):
            return error(call, "InvalidRequest", "Priority goes with Filter")
        if "Filter" in has and "DeleteMarkerReplication" not in has:
            return error(call, "InvalidRequest", "DeleteMarkerReplication must be specified")
    return moto.send(call)


@corrects("PutBucketWebsite")
def a_website_serves_or_redirects(call: Call, moto: Moto) -> Reply:
    has = {member.tag.rpartition("}")[2]: member for member in ElementTree.fromstring(call.body)}
    if not all(map(len, has.values())):
        return error(call, "MalformedXML", MALFORMED)
    if "IndexDocument" not in has if "RedirectAllRequestsTo" not in has else len(has) > 1:
        return error(call, "InvalidArgument", "Give IndexDocument, or only RedirectAllRequestsTo")
    return moto.send(call)


@corrects("*BucketLogging")
def logging_needs_no_grant_and_comes_back_whole(call: Call, moto: Moto) -> Reply:
    """moto wants a grant on the target, which S3 needs only to deliver, and loses the key format."""
    bucket = call.params["Bucket"]
    if not _exists(moto, bucket):
        moto.memory.pop(bucket, None)
        return moto.send(call)
    if not call.mutating:
        return Reply(200, REQUEST_ID, moto.memory.get(bucket, b"<BucketLoggingStatus/>"))
    for enabled in ElementTree.fromstring(call.body):
        if enabled.find("{*}TargetPrefix") is None:
            return error(call, "MalformedXML", MALFORMED)
        if not _exists(moto, enabled.findtext("{*}TargetBucket", "")):
            return error(call, "InvalidTargetBucketForLogging", "The target bucket does not exist")
    moto.memory[bucket] = call.body
    return Reply(200, REQUEST_ID, b"")


@corrects("*BucketCors", "*BucketNotificationConfiguration", "*BucketReplication")
def a_configuration_comes_back_whole(call: Call, moto: Moto) -> Reply:
    """moto loses members of each. S3 capitalises the names of a notification's filter rules."""
    reply = moto.send(call)
    key = call.params["Bucket"], call.operation.partition("Bucket")[2]
    if reply.ok and call.mutating:
        moto.memory[key] = re.sub(
            rb"<Name>[ps]", lambda m: m[0][:-1] + m[0][-1:].upper(), call.body
        )
    elif reply.ok and moto.memory.get(key):
        return Reply(200, REQUEST_ID, moto.memory[key])
    elif reply.ok and not reply.body:
        return Reply(200, REQUEST_ID, b"<NotificationConfiguration/>")
    return reply
