"""Holds refold's calls to the IAM policy that `refold permissions` printed.

What a call needs is worked out here from the request itself, as AWS does it, and not from refold's
files. The names are those of AWS's Service Authorization Reference.
"""

import json
import re

from harness.cloud import SECRET_KEY
from harness.life import Life

ROLE_KEY = "AKIALEASTPRIVILEGED0"
READS = re.compile(":(Describe|Get|List|Decrypt)")
PREFIXES = {"monitoring": "cloudwatch", "tagging": "tag"}
S3_RENAMED = {
    r"(Get|Put)BucketEncryption": r"\1EncryptionConfiguration",
    r"(Get|Put)BucketLifecycleConfiguration": r"\1LifecycleConfiguration",
    r"(Get|Put)(ObjectLockConfiguration|PublicAccessBlock)": r"\1Bucket\2",
    r"Delete(BucketTagging|BucketOwnershipControls)": r"Put\1",
    "DeleteBucketEncryption": "PutEncryptionConfiguration",
    "DeleteBucketLifecycle": "PutLifecycleConfiguration",
    r"(Get|Put)BucketCors": r"\1BucketCORS",
    "DeleteBucketCors": "PutBucketCORS",
    r"(Get|Put)BucketNotificationConfiguration": r"\1BucketNotification",
    r"(Get|Put)BucketReplication": r"\1ReplicationConfiguration",
    "DeleteBucketReplication": "PutReplicationConfiguration",
    "DeletePublicAccessBlock": "PutBucketPublicAccessBlock",
    "DeleteObjects": "DeleteObject",
    "HeadBucket|ListObjects(V2)?": "ListBucket",
    "HeadObject": "GetObject",
    "ListBuckets": "ListAllMyBuckets",
    "ListObjectVersions": "ListBucketVersions",
}
S3_HEADERS = {
    "x-amz-acl": ["PutObjectAcl"],
    "x-amz-tagging": ["PutObjectTagging"],
    "x-amz-object-lock-legal-hold": ["PutObjectLegalHold"],
    "x-amz-object-lock-mode": ["PutObjectRetention"],
    "x-amz-bypass-governance-retention": ["BypassGovernanceRetention"],
    "x-amz-bucket-object-lock-enabled": ["PutBucketObjectLockConfiguration", "PutBucketVersioning"],
}
# The action that a create needs if it carries tags. IAM has one for each type of object.
TAGGING = {"ec2": "CreateTags", "rds": "AddTagsToResource", "ssm": "AddTagsToResource"}
TAGGING |= {"sqs": "TagQueue"}
TAGGING |= {"elasticache": "AddTagsToResource", "kinesis": "AddTagsToStream"}
TAGGING |= {"autoscaling": "CreateOrUpdateTags", "elasticloadbalancing": "AddTags"}
# A parameter with a value, in a write of these services, hands a role over.
PASSES_A_ROLE = {
    "ec2": r"IamInstanceProfile\.(Name|Arn)=[^&]",
    "ecs": r'"(role|\w*[rR]oleArn)":\s*"[^"]',
    "eks": r'"(\w*[rR]oleArn|nodeRole)":\s*"[^"]',
    "events": r'"RoleArn":\s*"[^"]',
    "iam": "Action=AddRoleToInstanceProfile",
    "lambda": r'"Role":\s*"[^"]',
    "logs": r'"roleArn":\s*"[^"]',
    "rds": "RoleArn=[^&]",
    "s3": "<Role>[^<]",
    "sns": r"RoleArn&(Attributes\.entry\.\d+\.value|AttributeValue)=[^&]",
}


def carries_tags(call):
    """Whether the call makes an object, and tags it."""
    makes = call.operation.startswith(
        ("Create", "Run", "Allocate", "RegisterTask", "Authorize", "PutParameter", "PutRule")
    )
    return makes and bool(re.search(rb'<Tags>|"[Tt]ags":|[&.]Tags?\.', call.body))


def _s3_actions(call):
    name = call.operation
    for pattern, action in S3_RENAMED.items():
        if found := re.fullmatch(pattern, call.operation):
            name = found.expand(action)
    if "versionId" in call.params or b"<VersionId>" in call.body:
        name = re.sub(r"Object(Tagging|Acl|)$", r"ObjectVersion\1", name)
    names = [name, *(["ListBucket"] if call.operation == "HeadObject" else [])]
    for header, actions in S3_HEADERS.items() if name != "PutBucketAcl" else []:
        names += actions if call.headers.get(header, "false") != "false" else []
    return names


def actions_of(call):
    names = _s3_actions(call) if call.service == "s3" else [call.operation]
    if call.operation == "CreateDistributionWithTags":
        names = ["CreateDistribution"]
    if carries_tags(call) and call.service == "iam":
        names.append(call.operation.replace("Create", "Tag"))
    elif carries_tags(call):
        names.append(TAGGING.get(call.service, "TagResource"))
    actions = {f"{PREFIXES.get(call.service, call.service)}:{name}" for name in names}
    passes = PASSES_A_ROLE.get(call.service)
    if passes and re.search(passes.encode(), call.body):
        actions.add("iam:PassRole")
    return actions


def policies_in(text):
    """The documents that `refold permissions` printed."""
    return [json.loads(each) for each in re.findall(r"(?ms)^\{.*?^\}", text)]


def allowed_by(text):
    statements = [each for policy in policies_in(text) for each in policy["Statement"]]
    return {action for statement in statements for action in statement["Action"]}


class Role:
    """Gives refold credentials of its own, which may make only the calls that `allowed` covers.

    A denial doesn't name the action. Make the role before other rules of the proxy, since the
    oldest rule that takes a call gets it.
    """

    def __init__(self, refold, proxy):
        self.allowed = set()
        self.missing = set()  # the actions for which a call was denied
        self._refold = refold
        refold.env["AWS_ACCESS_KEY_ID"] = ROLE_KEY
        proxy.secrets[ROLE_KEY] = SECRET_KEY
        proxy.when(self._lacks, times=None).fail("AccessDenied", "Access Denied", 403)

    def _lacks(self, call):
        lacking = actions_of(call) - self.allowed if call.access_key == ROLE_KEY else set()
        self.missing |= lacking
        return bool(lacking)

    def allow_printed(self, *args):
        self.allowed = allowed_by(self._refold.run("permissions", *args).stdout)


class LeastPrivilegedLife(Life):
    """A life in which each command is allowed only what `refold permissions` prints for it."""

    def __init__(self, refold, site, kind, proxy):
        self.role = Role(refold, proxy)
        super().__init__(refold, site, kind)

    def run(self, *args, status=0):
        if "-f" in args:
            self.role.allow_printed("-f", args[args.index("-f") + 1])
        try:
            return super().run(*args, status=status)
        finally:
            assert not self.role.missing, "refold permissions lacks these"

    def hold_still(self):
        self.role.allow_printed("--read-only")
        assert all(READS.search(action) for action in self.role.allowed)
        super().hold_still()
        self.role.allow_printed()
