"""`refold permissions`, and what refold does with less than it prints.

That the policy is enough for each kind is checked in test_whole_life.py.
"""

import json
import re

import pytest
import yaml

from harness.checks import assert_all_ready, clear_line, only
from harness.cloud import tags_of
from harness.compositions import composition, down, instance, template, xrd
from harness.gcp import PROJECT, refusal
from harness.manifests import REGION, manifest, submit
from harness.permissions import Role, allowed_by, carries_tags, policies_in
from harness.refold import external_name
from harness.tasks import KIND_PATHS, kind_file

USER = manifest("iam.User", "ann")
QUEUE = manifest("sqs.Queue", "jobs")
VPC = manifest("ec2.VPC", "net", cidrBlock="10.0.0.0/16")
TEAM = xrd("XTeam", "Team")


def permissions(refold, *manifests, flags=(), status=0):
    text = yaml.safe_dump_all(manifests)
    return refold.run("permissions", "-f", "-", *flags, stdin=text, status=status)


def actions(refold, *manifests, flags=()):
    return allowed_by(permissions(refold, *manifests, flags=flags).stdout)


def on_gcp(service, kind, **fields):
    made = manifest(f"{service}.{kind}", "thing") | {"spec": {"forProvider": fields}}
    return made | {"apiVersion": f"{service}.gcp.upbound.io/v1beta1"}


def test_a_policy_has_what_the_kind_calls_and_no_more(refold, proxy):
    policy = json.loads(permissions(refold, QUEUE).stdout)
    reads = ["sqs:GetQueueAttributes", "sqs:GetQueueUrl", "sqs:ListQueueTags"]
    reads += ["sts:GetCallerIdentity", "tag:GetResources"]
    writes = ["CreateQueue", "DeleteQueue", "SetQueueAttributes", "TagQueue", "UntagQueue"]
    everything = sorted(reads + [f"sqs:{name}" for name in writes])
    statement = {"Effect": "Allow", "Action": everything, "Resource": "*"}
    assert policy == {"Version": "2012-10-17", "Statement": [statement]}
    assert actions(refold, QUEUE, flags=["--read-only"]) == set(reads)
    watched = manifest("sqs.Queue", "jobs", spec={"managementPolicies": ["Observe"]})
    assert actions(refold, watched) == set(reads)
    assert not proxy.calls


@pytest.mark.parametrize(
    ("kind", "more", "action"),
    [
        ("s3.Bucket", {"forceDestroy": True}, "s3:DeleteObjectVersion"),
        ("s3.Bucket", {"objectLockEnabled": True}, "s3:PutBucketObjectLockConfiguration"),
        ("ec2.FlowLog", {"logDestinationType": "s3"}, "logs:CreateLogDelivery"),
        ("iam.User", {"forceDestroy": True}, "iam:DeleteLoginProfile"),
        ("iam.InstanceProfile", {"roleRef": {"name": "app"}}, "iam:PassRole"),
        ("iam.InstanceProfile", {"roleSelector": {}}, "iam:PassRole"),
        ("iam.InstanceProfile", {"spec": {"initProvider": {"role": "app"}}}, "iam:PassRole"),
        ("dynamodb.Table", {"serverSideEncryption": {"kmsKeyArn": "arn:k"}}, "kms:CreateGrant"),
    ],
)
def test_some_actions_come_only_with_a_field(refold, kind, more, action):
    def composed(**fields):  # a Composition's base may lack required fields
        return TEAM, composition("XTeam", template("it", manifest(kind, "", **fields)))

    assert action not in actions(refold, *composed())
    assert action in actions(refold, *composed(**more))


def test_a_scalable_target_needs_the_actions_of_the_service_that_it_scales(refold):
    ecs, table = "ecs:UpdateService", "dynamodb:UpdateTable"
    fields = {"resourceId": "service/shop/web", "scalableDimension": "ecs:service:DesiredCount"}
    fields |= {"serviceNamespace": "ecs", "minCapacity": 1, "maxCapacity": 2}
    target = manifest("appautoscaling.Target", "web", **fields)
    needed = actions(refold, target)
    assert {ecs, "cloudwatch:PutMetricAlarm"} <= needed
    assert table not in needed
    patch = down("spec.service", "spec.forProvider.serviceNamespace")
    assert {ecs, table} <= actions(
        refold, TEAM, composition("XTeam", template("it", target, patch))
    )


def test_a_field_may_come_from_another_resource(refold):
    source = {"apiVersion": USER["apiVersion"], "kind": "Role", "name": "app"}
    flow = {"toField": "role", "from": source, "fieldPath": "status.atProvider.id"}
    profile = manifest("iam.InstanceProfile", "app", spec={"fieldsFrom": [flow]})
    assert "iam:PassRole" in actions(refold, profile)


def test_a_role_may_be_passed_only_to_the_services_in_use(refold):
    profile = manifest("iam.InstanceProfile", "app", role="app")
    topic = manifest("sns.Topic", "news", sqsFailureFeedbackRoleArn="arn:aws:iam::1:role/r")
    statements = json.loads(permissions(refold, profile, topic).stdout)["Statement"]
    passing = only([each for each in statements if "iam:PassRole" in each["Action"]])
    services = ["ec2.amazonaws.com*", "sns.amazonaws.com"]
    assert passing["Condition"] == {"StringLike": {"iam:PassedToService": services}}


@pytest.mark.parametrize("path", ["serverSideEncryption[0].kmsKeyArn", "serverSideEncryption"])
def test_a_field_that_a_patch_can_set_counts(refold, path):
    patch = down("spec.key", f"spec.forProvider.{path}")
    table = composition("XTeam", template("it", manifest("dynamodb.Table", ""), patch))
    assert "kms:CreateGrant" in actions(refold, TEAM, table)


def test_a_claim_needs_what_its_compositions_make(refold):
    inner = composition("XInner", template("user", USER))
    outer = composition("XTeam", template("inner", instance("XInner", "")))
    definitions, claim = [TEAM, xrd("XInner"), outer, inner], instance("Team", "one")
    for_a_user = actions(refold, USER)
    assert actions(refold, *definitions, claim) == for_a_user
    failed = permissions(refold, *definitions[:-1], claim, status=2)
    clear_line(failed, "xinner.* has no Composition here or in the log")
    unrelated = [xrd("XOther"), composition("XOther", template("queue", QUEUE))]
    submit(refold, "apply", *definitions, *unrelated)
    assert actions(refold, claim) == for_a_user


def test_without_files_it_is_for_the_log(refold):
    clear_line(refold.run("permissions", status=2), "no log in .*; give manifests with -f")
    submit(refold, "apply", USER, QUEUE)
    assert allowed_by(refold.run("permissions").stdout) == actions(refold, USER, QUEUE)
    submit(refold, "delete", QUEUE)
    assert allowed_by(refold.run("permissions").stdout) == actions(refold, USER)


def test_a_claim_in_the_log_without_a_composition_is_named(refold):
    submit(refold, "apply", USER, TEAM, instance("Team", "one"), flags=("--no-wait",))
    clear_line(refold.run("permissions"), "warning: xteam.* has no Composition in the log")


def test_every_kind_at_once_is_split_to_fit_iam(refold):
    kinds = [kind for kind in KIND_PATHS if ".aws." in kind_file(kind)["group"]]
    templates = [template(f"t{i}", manifest(kind, "")) for i, kind in enumerate(kinds)]
    printed = permissions(refold, TEAM, composition("XTeam", *templates))
    sizes = [len(re.sub(r"\s", "", json.dumps(each))) for each in policies_in(printed.stdout)]
    assert len(sizes) > 1
    assert 6000 < max(sizes) <= 6144
    clear_line(printed, f"these are {len(sizes)}; attach them all")
    halves = [composition("XTeam", *templates[start::2]) for start in (0, 1)]
    assert allowed_by(printed.stdout) == set().union(*(actions(refold, TEAM, h) for h in halves))


def test_gcp_has_a_list(refold):
    member = on_gcp(
        "cloudplatform", "ProjectIAMMember", project="p", role="roles/viewer", member="user:a@b.c"
    )
    both = [USER, member, on_gcp("pubsub", "Topic")]
    listed = permissions(refold, *both, flags=["--cloud", "gcp"]).stdout.split()
    topics = [f"pubsub.topics.{verb}" for verb in ("create", "delete", "get", "list", "update")]
    assert listed == topics + [f"resourcemanager.projects.{x}etIamPolicy" for x in "gs"]
    reads = permissions(refold, member, flags=["--cloud", "gcp", "--read-only"]).stdout
    assert reads == "resourcemanager.projects.getIamPolicy\n"
    clear_line(permissions(refold, *both), "add --cloud gcp")
    assert not permissions(refold, member, status=1).stdout
    clear_line(permissions(refold, USER, flags=["--cloud", "gpc"], status=2), "takes aws, gcp")


def test_a_terse_denial_of_googles_names_the_permission(refold, gcp):
    def deny(call):
        if call.writes:
            raise refusal(403, "The caller does not have permission")

    gcp.before = deny
    bucket = on_gcp("storage", "Bucket", location="EU", project=PROJECT)
    failed = submit(refold, "apply", bucket, status=1)
    clear_line(failed, r"credentials have storage.buckets.create \(`refold permissions`")


def test_plan_needs_only_the_read_only_policy(refold, proxy):
    role = Role(refold, proxy)
    role.allowed = actions(refold, VPC, QUEUE)
    submit(refold, "apply", VPC, QUEUE)
    role.allow_printed("--read-only")
    moved = manifest("ec2.VPC", "net", cidrBlock="10.1.0.0/16")
    assert "replace" in submit(refold, "plan", moved, QUEUE).stdout
    refold.run("worker", "--once", "--observe-only")
    assert not role.missing


def test_creates_carry_the_tags_that_a_policy_may_require(refold, proxy):
    def lacks_the_name(call):
        return call.operation.startswith("Create") and b"crossplane-name" not in call.body

    proxy.when(lacks_the_name, times=None).fail("AccessDenied", "Access Denied", 403)
    kinds = ["s3.Bucket", "sns.Topic", "ecr.Repository", "kms.Key", "cloudwatchlogs.Group"]
    submit(refold, "apply", USER, QUEUE, VPC, *(manifest(kind, "thing") for kind in kinds))
    assert all(call.status == 200 for call in proxy.writes)


def deny_own_tags(proxy):
    """As a policy does that lists the allowed tag keys."""
    rule = proxy.when(lambda call: call.mutating and b"refold-log" in call.body, times=None)
    return rule.fail("AccessDenied", "Access Denied", 403)


def tags_of_ann(cloud):
    return tags_of(cloud.client("iam").list_user_tags(UserName="ann")["Tags"])


def test_a_rule_does_without_the_right_to_tag_rules(refold, proxy, cloud):
    def tags_a_rule(call):
        if call.operation == "CreateTags":
            return call.params["ResourceId.1"].startswith("sgr-")
        return call.operation.startswith("Authorize") and carries_tags(call)

    def ingress():
        group_id = external_name(refold.get("securitygroup", "web"))
        found = cloud.client("ec2", REGION).describe_security_groups(GroupIds=[group_id])
        return only(found["SecurityGroups"])["IpPermissions"]

    proxy.when(tags_a_rule, times=None).fail("UnauthorizedOperation", "Not authorized.", 403)
    group = manifest("ec2.SecurityGroup", "web")
    traffic = {"type": "ingress", "protocol": "tcp", "fromPort": 443, "toPort": 443}
    traffic |= {"securityGroupIdRef": {"name": "web"}, "cidrBlocks": ["10.0.0.0/8"]}
    rule = manifest("ec2.SecurityGroupRule", "https", **traffic)
    submit(refold, "apply", group, rule)
    assert_all_ready(refold, 2)
    assert len(ingress()) == 1
    shown = refold.get("securitygrouprule", "https")["status"]["atProvider"]
    assert "ec2:CreateTags" in shown["ownerTagsDenied"]
    proxy.calls.clear()
    refold.run("worker", "--once")
    assert not proxy.writes
    submit(refold, "delete", rule)
    assert ingress() == []


def test_the_manifests_tags_are_kept_and_refolds_return_when_allowed(refold, proxy, cloud):
    denial = deny_own_tags(proxy)
    for team in "ab":
        submit(refold, "apply", manifest("iam.User", "ann", tags={"team": team}))
        assert tags_of_ann(cloud) == {"team": team}
    denial.cancel()
    submit(refold, "apply", manifest("iam.User", "ann", tags={"team": "c"}))
    assert {"team", "refold-log", "crossplane-name"} <= set(tags_of_ann(cloud))
    assert "ownerTagsDenied" not in refold.get("user", "ann")["status"]["atProvider"]


def test_the_manifests_own_tags_are_never_dropped(refold, proxy, cloud):
    proxy.when(carries_tags, times=None).fail("AccessDenied", "Access Denied", 403)
    failed = submit(refold, "apply", manifest("iam.User", "ann", tags={"team": "a"}), status=1)
    clear_line(failed, "iam:TagUser")
    assert not cloud.client("iam").list_users()["Users"]


@pytest.mark.parametrize("it", [VPC, QUEUE], ids=["found by its tag", "holds data"])
def test_some_kinds_cannot_do_without_the_tags(refold, proxy, it):
    deny_own_tags(proxy)
    clear_line(submit(refold, "apply", it, status=1), "AccessDenied.*refold permissions")
    assert {call.status for call in proxy.writes} == {403}


@pytest.mark.parametrize(("had", "status"), [({}, 0), ({"refold-log": "other"}, 1)])
def test_an_adoption_does_without_tags_unless_another_log_has_its_own(
    refold, proxy, cloud, had, status
):
    tags = [{"Key": key, "Value": value} for key, value in had.items()]
    cloud.client("iam").create_user(UserName="ann", Tags=tags)
    deny_own_tags(proxy)
    submit(refold, "apply", USER, flags=("--adopt",), status=status)
    assert tags_of_ann(cloud) == had


def test_an_untagged_create_whose_reply_is_lost_is_held_and_not_repeated(refold, proxy, cloud):
    deny_own_tags(proxy)
    proxy.when("CreateUser").drop_reply()
    clear_line(submit(refold, "apply", USER, status=1), "refold approve")
    assert [call.status for call in proxy.calls_to("CreateUser")] == [403, None]
    refold.run("approve", "user", "ann")
    submit(refold, "delete", USER)
    assert not cloud.client("iam").list_users()["Users"]
