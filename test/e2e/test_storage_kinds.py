"""What the generic tests can't see of the settings of buckets, queues, topics and functions."""

import json

import pytest

from harness.cloud import ACCOUNT, Cloud
from harness.kind_cases import CASES
from harness.kind_cases.common import in_bucket, policy
from harness.kind_cases.lambda_ import in_function
from harness.kind_cases.s3_settings import COPY, CREATED, MOVED, TOPIC
from harness.manifests import submit
from harness.proxy.replies import Reply
from harness.tasks import REGION, Managed

FIRST = policy("sqs:SendMessage", Principal="*", Resource="*")
SECOND = policy("sqs:ReceiveMessage", Principal="*", Resource="*")


def resource(kind, name, **fields):
    service, _, kind = kind.partition(".")
    return {
        "apiVersion": f"{service}.aws.upbound.io/v1beta1",
        "kind": kind,
        "metadata": {"name": name},
        "spec": {"forProvider": {"region": REGION} | fields},
    }


def planned(tasks, kind, **inputs):
    return Managed(tasks, kind, CASES[kind].parents(tasks) | CASES[kind].inputs(0) | inputs)


def made(tasks, kind, **inputs):
    return tasks.make(kind, **planned(tasks, kind, **inputs).inputs)


def shown(cloud, it):
    return CASES[it.kind].shown(cloud, it)


@pytest.mark.parametrize(("kind", "link"), [("sqs.Queue", "queueUrlRef"), ("sns.Topic", "arnRef")])
def test_a_policy_has_one_owner(refold, proxy, kind, link):
    own = resource(f"{kind}Policy", "own", policy=SECOND, **{link: {"name": "jobs"}})
    submit(refold, "apply", resource(kind, "jobs", policy=SECOND))
    assert "exists already" in submit(refold, "apply", own, status=1).stderr
    refold.run("apply", "--adopt", "-f", "-", stdin=json.dumps(own))

    proxy.calls.clear()
    held = submit(refold, "apply", resource(kind, "jobs", policy=FIRST), status=1)
    assert "policy is set by" in held.stderr
    submit(refold, "apply", resource(kind, "jobs"))  # which would otherwise reset the policy
    refold.run("worker", "--once")
    assert proxy.writes == []


def test_a_topics_own_policy_is_not_taken_for_the_default_by_its_id(tasks, cloud):
    it = planned(tasks, "sns.TopicPolicy")
    theirs = json.loads(FIRST) | {"Id": "__default_policy_ID"}
    cloud.client("sns", REGION).set_topic_attributes(
        TopicArn=it.inputs["arn"], AttributeName="Policy", AttributeValue=json.dumps(theirs)
    )
    assert it.attempt("create")["fault"] == "conflict"


def test_a_private_acl_needs_no_call_on_a_bucket_without_acls(tasks, proxy, cloud):
    bucket = in_bucket(tasks)
    cloud.client("s3", REGION).put_bucket_ownership_controls(
        Bucket=bucket["bucket"],
        OwnershipControls={"Rules": [{"ObjectOwnership": "BucketOwnerEnforced"}]},
    )
    proxy.calls.clear()
    tasks.make("s3.BucketACL", acl="private", **bucket).do("delete")
    assert proxy.writes == []
    public = Managed(tasks, "s3.BucketACL", bucket | {"acl": "public-read"}).attempt("create")
    assert public["fault"] == "not_yet"
    assert "BucketOwnershipControls" in public["message"]


@pytest.mark.parametrize(
    ("group", "permissions", "name"),
    [
        ("global/AllUsers", ["WRITE", "READ"], "public-read-write"),
        ("s3/LogDelivery", ["WRITE", "READ_ACP"], "log-delivery-write"),
        ("global/AllUsers", ["WRITE"], None),
    ],
)
def test_grants_show_as_the_canned_acl_that_makes_them(tasks, group, permissions, name):
    it = made(tasks, "s3.BucketACL")
    owner = it.fields["accessControlPolicy"]["owner"]
    grantee = {"type": "Group", "uri": f"http://acs.amazonaws.com/groups/{group}"}
    grants = [{"grantee": grantee, "permission": each} for each in permissions]
    grants.append({"grantee": owner | {"type": "CanonicalUser"}, "permission": "FULL_CONTROL"})
    it.converge(acl=None, accessControlPolicy={"owner": owner, "grant": grants})
    assert it.fields.get("acl") == name


def test_acls_are_turned_off_once_the_public_acl_has_gone(tasks):
    bucket = in_bucket(tasks)
    owner = {"objectOwnership": "BucketOwnerPreferred"}
    controls = tasks.make("s3.BucketOwnershipControls", rule=owner, **bucket)
    acl = tasks.make("s3.BucketACL", acl="public-read", **bucket)
    assert controls.attempt("delete")["fault"] == "not_yet"
    controls.inputs["rule"] = {"objectOwnership": "BucketOwnerEnforced"}
    assert controls.attempt("update", call="rule")["fault"] == "not_yet"
    acl.do("delete")
    controls.do("delete")


def test_versioning_is_suspended_once_the_replication_has_gone(tasks):
    replication = made(tasks, "s3.BucketReplicationConfiguration")
    versioning = Managed(tasks, "s3.BucketVersioning", {"bucket": replication.id})
    versioning.identity["id"] = replication.id
    assert versioning.attempt("delete")["fault"] == "not_yet"
    replication.do("delete")
    versioning.do("delete")


def test_a_version_does_not_undo_a_rotation(tasks, proxy):
    version = made(tasks, "secretsmanager.SecretVersion", versionStages=["AWSCURRENT"])
    client, secret = Cloud(proxy.url).client("secretsmanager", REGION), version.fields["arn"]
    client.rotate_secret(SecretId=secret, RotationRules={"AutomaticallyAfterDays": 1})
    client.put_secret_value(SecretId=secret, SecretString="rotated")
    assert "the secret is rotated" in version.attempt("update", call="stages")["message"]
    assert client.get_secret_value(SecretId=secret)["SecretString"] == "rotated"
    client.cancel_rotate_secret(SecretId=secret)
    assert version.converge() == ["stages"]


def test_a_version_that_aws_has_dropped_is_not_written_again(tasks, proxy):
    version = made(tasks, "secretsmanager.SecretVersion")
    later = {"ARN": version.fields["arn"], "Versions": [{"VersionId": "later"}]}
    proxy.when("ListSecretVersionIds", times=None).do(
        lambda *_: Reply(200, [], json.dumps(later).encode())
    )
    assert version.attempt("read")["found"]["presence"] == "absent"  # it had a label
    version.fields["versionStages"] = []
    assert version.read()["found"]["presence"] == version.read()["found"]["presence"] == "ready"
    version.inputs["versionStages"] = ["blue"]
    assert "has dropped" in version.attempt("update", call="stages")["message"]
    later["ARN"] += "2"  # a new secret of the same name
    assert version.read()["found"]["presence"] == "absent"


def test_a_file_systems_key_may_be_named_by_an_alias(tasks):
    key = f"arn:aws:kms:{REGION}:{ACCOUNT}:key/mrk-{'1' * 32}"
    it = made(tasks, "efs.FileSystem", encrypted=True, kmsKeyId=key)
    assert it.converge(kmsKeyId="alias/files") == []
    it.inputs["kmsKeyId"] = key[:-1] + "2"
    assert [name for name, _ in it.read()["differs"]] == ["kmsKeyId"]


def test_a_put_keeps_the_notifications_that_the_manifest_omits(tasks, cloud):
    topics = [{"topicArn": TOPIC, "events": CREATED, "filterSuffix": ".png"}]
    it = made(tasks, "s3.BucketNotification", topic=topics, eventbridge=True)
    [before] = shown(cloud, it)
    assert it.converge(topic=None, eventbridge=None, queue=[]) == ["notifications"]
    del before["QueueConfigurations"]
    assert shown(cloud, it) == [before]


def test_a_filter_leaves_the_second_of_two_notifications_to_one_topic(refold, tasks, cloud):
    it = Managed(tasks, "s3.BucketNotification", in_bucket(tasks))
    it.identity["id"] = it.inputs["bucket"]
    first, second = ({"topicArn": TOPIC, "events": CREATED, "filterPrefix": each} for each in "ab")
    for topics in ([first, second | {"filterSuffix": ".png"}], [first, second]):
        submit(refold, "apply", resource(it.kind, "events", topic=topics, **it.inputs))
        assert (".png" in str(shown(cloud, it))) == ("filterSuffix" in topics[1])


def test_a_website_can_turn_into_a_redirect(tasks, cloud):
    it = made(tasks, "s3.BucketWebsiteConfiguration", routingRule=[MOVED])
    assert it.fields["websiteEndpoint"] == f"{it.id}.s3-website.eu-north-1.amazonaws.com"
    it.converge(indexDocument=None, routingRule=None, redirectAllRequestsTo={"hostName": "a.org"})
    assert shown(cloud, it) == [{"RedirectAllRequestsTo": {"HostName": "a.org"}}]


@pytest.mark.parametrize("empty", [{"routingRule": []}, {"routingRules": "[ ]"}])
def test_either_field_clears_a_websites_rules(tasks, cloud, empty):
    it = made(tasks, "s3.BucketWebsiteConfiguration", routingRule=[MOVED])
    it.converge(**{"routingRule": None} | empty)
    assert "RoutingRules" not in shown(cloud, it)[0]
    assert it.converge() == []


def test_a_website_in_an_old_region_has_a_hyphen(tasks):
    it = made(tasks, "s3.BucketWebsiteConfiguration")
    fields = it.do("read", identity=it.identity | {"region": "eu-west-1"})["found"]["fields"]
    assert fields["websiteEndpoint"] == f"{it.id}.s3-website-eu-west-1.amazonaws.com"


def test_a_url_is_public_only_while_it_has_no_authentication(refold, tasks, proxy):
    function, client = in_function(tasks), Cloud(proxy.url).client("lambda", REGION)

    def after(command, authorization):
        url = resource("lambda.FunctionURL", "url", authorizationType=authorization, **function)
        submit(refold, command, url)
        try:
            text = client.get_policy(FunctionName=function["functionName"])["Policy"]
        except client.exceptions.ResourceNotFoundException:
            return []
        return [(each["Action"], each["Condition"]) for each in json.loads(text)["Statement"]]

    public = [
        ("lambda:InvokeFunctionUrl", {"StringEquals": {"lambda:FunctionUrlAuthType": "NONE"}}),
        ("lambda:InvokeFunction", {"Bool": {"lambda:InvokedViaFunctionUrl": "true"}}),
    ]
    assert after("apply", "NONE") == public
    assert after("apply", "AWS_IAM") == []
    assert after("apply", "NONE") == public
    assert after("delete", "NONE") == []


def test_skip_destroy_keeps_each_layer_version(refold, tasks, cloud):
    it = planned(tasks, "lambda.LayerVersion", skipDestroy=True)
    for command, digest in [("apply", "one"), ("apply", "two"), ("delete", "two")]:
        submit(refold, command, resource(it.kind, "lib", sourceCodeHash=digest, **it.inputs))
    assert refold.resources() == []
    assert len(CASES[it.kind].ids(cloud.client("lambda", REGION), it)) == 2


def test_a_mapping_makes_room_for_its_replacement_once_approved(refold, tasks):
    it = planned(tasks, "lambda.EventSourceMapping")
    submit(refold, "apply", resource(it.kind, "feed", **it.inputs))
    edited = resource(it.kind, "feed", **it.inputs | {"startingPosition": "TRIM_HORIZON"})
    assert "its position in the stream" in submit(refold, "apply", edited, status=1).stderr
    refold.run("approve", "eventsourcemapping", "feed")
    [mapping] = (
        Cloud(tasks.endpoint)
        .client("lambda", REGION)
        .list_event_source_mappings()["EventSourceMappings"]
    )
    assert mapping["StartingPosition"] == "TRIM_HORIZON"


def test_a_mapping_that_someone_else_made_is_not_found_as_ours(tasks):
    theirs = made(tasks, "lambda.EventSourceMapping")
    ours = Managed(tasks, theirs.kind, theirs.inputs)
    assert ours.do("find")["found"]["presence"] == "absent"
    assert "adopt it by its UUID" in ours.attempt("create")["message"]


@pytest.mark.parametrize(
    ("code", "fault"), [("ConcurrentModificationException", "not_yet"), ("Refused", "invalid")]
)
def test_a_failed_entry_fails_a_targets_write(tasks, proxy, code, fault):
    it = made(tasks, "cloudwatchevents.Target")
    body = {"FailedEntryCount": 1, "FailedEntries": [{"ErrorCode": code, "ErrorMessage": "No."}]}
    proxy.at_write(times=None).do(lambda *_: Reply(200, [], json.dumps(body).encode()))
    for result in (it.attempt("update", call="target"), it.attempt("delete")):
        assert (result["outcome"], result["fault"]) == ("refused", fault)
        assert code in result["message"]


def test_a_rule_is_replaced_together_with_its_target(refold, cloud):
    def stack(bus):
        on_bus = {"eventBusNameRef": {"name": bus}}
        queue = f"arn:aws:sqs:{REGION}:{ACCOUNT}:jobs"
        return [
            *(resource("cloudwatchevents.Bus", name) for name in ("old", "new")),
            resource("cloudwatchevents.Rule", "sales", eventPattern='{"source": ["a"]}', **on_bus),
            resource(
                "cloudwatchevents.Target", "jobs", arn=queue, ruleRef={"name": "sales"}, **on_bus
            ),
        ]

    events = cloud.client("events", REGION)
    submit(refold, "apply", *stack("old"))
    submit(refold, "apply", *stack("new"))
    assert events.list_rules(EventBusName="old")["Rules"] == []
    assert len(events.list_targets_by_rule(Rule="sales", EventBusName="new")["Targets"]) == 1
    submit(refold, "delete", *stack("new"))
    assert [bus["Name"] for bus in events.list_event_buses()["EventBuses"]] == ["default"]


def replicating(**members):
    kind = "s3.BucketReplicationConfiguration"
    return resource(kind, "a", bucket="b", role="r", rule=[COPY | members])


@pytest.mark.parametrize(
    ("manifest", "said"),
    [
        (replicating(filter={"prefix": "a", "tag": {"key": "k", "value": "v"}}), "filter.and"),
        (replicating(filter={}, prefix="a"), "both prefix and filter"),
        (replicating(priority=1), "needs a filter"),
        (resource("s3.BucketWebsiteConfiguration", "a", bucket="b", routingRules="{}"), "list"),
        (resource("cloudwatchevents.Rule", "a", isEnabled=False, state="ENABLED"), "isEnabled"),
    ],
)
def test_settings_that_contradict_each_other_are_refused(refold, manifest, said):
    assert said in refold.run("validate", "-f", "-", stdin=json.dumps(manifest), status=2).stderr
