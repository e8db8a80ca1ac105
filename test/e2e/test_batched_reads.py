"""A sweep reads many objects in few calls, misses no change, and lists no more than it needs."""

import json

import pytest

from harness.cloud import tags_of
from harness.kind_cases import CASES
from harness.kind_cases.common import BOUNDARY, policy, trust
from harness.manifests import manifest, submit
from harness.tasks import REGION, Managed

FEW, MANY = 5, 20  # the least for which the tagging API is asked, and for which IAM is listed

# The kinds whose tags moto's tagging API shows, with the call that it saves.
LISTED = {
    "s3.Bucket": "GetBucketTagging",
    "cloudwatchlogs.Group": "ListTagsForResource",
    "dynamodb.Table": "ListTagsOfResource",
    "elbv2.LBTargetGroup": "DescribeTags",
    "kms.Key": "ListResourceTags",
    "sns.Topic": "ListTagsForResource",
    "sqs.Queue": "ListQueueTags",
}


def several(tasks, kind, count, **inputs):
    parents = CASES[kind].parents(tasks)
    return [tasks.make(kind, **parents | CASES[kind].inputs(n) | inputs) for n in range(count)]


def sweep(tasks, proxy, made):
    """For each object, "same", "changed" or "absent"."""
    proxy.calls.clear()
    results = tasks.run([it.task("read", background=True) for it in made])
    assert {each["outcome"] for each in results} == {"done"}, results
    return [
        "absent"
        if each["found"]["presence"] == "absent"
        else ("same" if each["found"]["fields"] == it.fields else "changed")
        for each, it in zip(results, made, strict=True)
    ]


def operations(proxy):
    return sorted(call.operation for call in proxy.calls)


def freeze_tagging_api(proxy):
    """It goes on giving its first answer, as AWS's may for a while."""
    replies = []

    def answer(_, act):
        replies.append(replies[0] if replies else act())
        return replies[0]

    proxy.when("GetResources", times=None).do(answer)


@pytest.mark.sampled(2)
@pytest.mark.parametrize("kind", LISTED)
def test_tags_come_from_the_tagging_api_and_a_change_from_the_service(tasks, proxy, kind):
    made = several(tasks, kind, FEW, tags={"a": "b"})
    made[0].do("update", call="tags", changes={"tags": {"to": {"a": "c"}}})
    assert sweep(tasks, proxy, made) == ["changed"] + ["same"] * (FEW - 1)
    assert len(proxy.calls_to(LISTED[kind])) == 1
    [listing] = proxy.calls_to("GetResources")
    assert listing.params["ResourceTypeFilters"] == [made[0].fields["arn"].split(":")[2]]
    assert set(listing.params["TagFilters"][0]["Values"]) == {it.owner_tags["uid"] for it in made}


@pytest.mark.parametrize("kind", ["s3.Bucket", "sqs.Queue"])
def test_the_tagging_api_never_shows_that_an_object_exists(tasks, proxy, kind):
    made = several(tasks, kind, FEW)
    freeze_tagging_api(proxy)
    assert sweep(tasks, proxy, made) == ["same"] * FEW
    made[0].do("delete")
    assert sweep(tasks, proxy, made) == ["absent"] + ["same"] * (FEW - 1)


@pytest.mark.parametrize("denied", ["GetResources", "ListBuckets"])
def test_a_sweep_does_without_a_listing_that_is_denied(tasks, proxy, denied):
    made = several(tasks, "s3.Bucket", FEW)
    proxy.when(denied, times=None).fail("AccessDenied", "not allowed", 403)
    assert sweep(tasks, proxy, made) == ["same"] * FEW
    assert len(proxy.calls_to("GetBucketTagging")) == FEW


def test_no_write_rests_on_a_listing_that_lags(refold, proxy, cloud):
    buckets = [manifest("s3.Bucket", f"bucket-{n}", tags={"a": "b"}) for n in range(FEW)]
    submit(refold, "apply", *buckets)
    buckets[0]["spec"]["forProvider"]["tags"] = {"a": "c"}
    denial = proxy.when("PutBucketTagging", times=None).fail("AccessDenied", "not allowed", 403)
    submit(refold, "apply", buckets[0], status=1)
    freeze_tagging_api(proxy)
    refold.run("worker", "--once", status=1)
    denial.cancel()

    theirs = [{"Key": "refold-log", "Value": "another"}, {"Key": "refold-uid", "Value": "0-1"}]
    cloud.client("s3").put_bucket_tagging(Bucket="bucket-0", Tagging={"TagSet": theirs})
    proxy.calls.clear()
    refold.run("worker", "--once", status=1)
    assert proxy.calls_to("GetResources")
    assert not proxy.writes
    held = cloud.client("s3").get_bucket_tagging(Bucket="bucket-0")["TagSet"]
    assert tags_of(held) == tags_of(theirs)


def holders(tasks, kind):
    """MANY objects of a kind that IAM's authorization details show."""
    tasks.make("iam.Policy", _name="boundary", policy=policy("s3:*"))
    inline = [{"name": "own", "policy": policy("s3:*")}]
    for name in (f"n{n}" for n in range(MANY)):
        if kind == "iam.Group":
            yield tasks.make(kind, _name=name)
        elif kind == "iam.UserPolicyAttachment":
            yield tasks.make(kind, user=tasks.make("iam.User", _name=name).id, policyArn=BOUNDARY)
        elif kind == "iam.Role":
            own = {"inlinePolicy": inline, "managedPolicyArns": [BOUNDARY]}
            yield tasks.make(kind, _name=name, assumeRolePolicy=trust("ec2"), **own)
        else:
            tasks.make("iam.Role", _name=name, assumeRolePolicy=trust("ec2"))
            yield tasks.make(kind, role=name, _name="own", policy=policy("s3:*"))


def widen(iam):
    iam.put_role_policy(RoleName="n0", PolicyName="own", PolicyDocument=policy("*"))


BY_HAND = {
    "iam.Group": lambda iam: iam.delete_group(GroupName="n0"),
    "iam.Role": widen,
    "iam.RolePolicy": widen,
    "iam.UserPolicyAttachment": lambda iam: iam.detach_user_policy(
        UserName="n0", PolicyArn=BOUNDARY
    ),
}


@pytest.mark.sampled(1)
@pytest.mark.parametrize("kind", BY_HAND)
def test_iam_is_read_from_its_authorization_details(tasks, proxy, cloud, kind):
    made = list(holders(tasks, kind))
    assert sweep(tasks, proxy, made) == ["same"] * MANY
    listings = {"GetAccountAuthorizationDetails", "GetAccountSummary", "ListRoles"}
    assert set(operations(proxy)) <= listings
    BY_HAND[kind](cloud.client("iam"))
    assert [each == "same" for each in sweep(tasks, proxy, made)] == [False] + [True] * (MANY - 1)


@pytest.mark.parametrize(("count", "others"), [(3, 0), (MANY, 10 * MANY)])
def test_iam_is_not_listed_for_a_small_part_of_it(tasks, proxy, cloud, count, others):
    made = several(tasks, "iam.User", count)
    for n in range(others):
        cloud.client("iam").create_user(UserName=f"other-{n}")
    assert sweep(tasks, proxy, made) == ["same"] * count
    assert [each for each in operations(proxy) if each != "GetAccountSummary"] == [
        "GetUser"
    ] * count


def test_buckets_are_listed_only_in_proportion(tasks, proxy):
    made = several(tasks, "s3.Bucket", FEW)
    assert sweep(tasks, proxy, made[:3]) == ["same"] * 3
    assert operations(proxy) == ["GetBucketTagging"] * 3
    sweep(tasks, proxy, made)
    assert operations(proxy) == ["GetResources", "ListBuckets"]
    [listing] = proxy.calls_to("ListBuckets")
    assert listing.params == {"bucket-region": REGION, "max-buckets": str(10 * FEW)}


def test_a_zone_is_listed_once_unless_it_is_huge(tasks, proxy, cloud):
    case = CASES["route53.Record"]
    zone = case.parents(tasks)
    made = [
        tasks.make("route53.Record", **zone | case.inputs(n) | {"setIdentifier": f"set-{n}"})
        for n in range(3)
    ]
    assert sweep(tasks, proxy, made) == ["same"] * 3
    assert operations(proxy) == ["GetHostedZone", "ListResourceRecordSets"]

    made[0].do("delete")
    made[1].do("update", call="set", inputs=made[1].inputs | {"ttl": 5})
    assert sweep(tasks, proxy, made) == ["absent", "changed", "same"]

    other = {"Type": "A", "TTL": 1, "ResourceRecords": [{"Value": "10.0.0.1"}]}
    sets = [other | {"Name": f"other-{n}.example.org."} for n in range(400)]
    cloud.client("route53").change_resource_record_sets(
        HostedZoneId=made[0].inputs["zoneId"],
        ChangeBatch={"Changes": [{"Action": "CREATE", "ResourceRecordSet": each} for each in sets]},
    )
    assert sweep(tasks, proxy, made) == ["absent", "changed", "same"]
    assert all("name" in call.params for call in proxy.calls_to("ListResourceRecordSets"))


def test_instances_share_a_read_of_their_volumes(tasks, proxy):
    made = several(tasks, "ec2.Instance", 2)
    for n, it in enumerate(made):
        it.converge(volumeTags={"disk": str(n)})
    assert sweep(tasks, proxy, made) == ["same"] * 2
    assert len(proxy.calls_to("DescribeVolumes")) == 1


def test_parameters_share_a_read_of_their_settings(tasks, proxy):
    made = several(tasks, "ssm.Parameter", 3)
    for n, it in enumerate(made):
        it.converge(description=json.dumps(n))
    assert sweep(tasks, proxy, made) == ["same"] * 3
    assert len(proxy.calls_to("DescribeParameters")) == 1


def test_services_share_a_read_but_never_with_a_namesake_in_another_cluster(tasks, proxy):
    made = several(tasks, "ecs.Service", 3)
    assert sweep(tasks, proxy, made) == ["same"] * 3
    assert operations(proxy) == ["DescribeServices"]
    elsewhere = {"cluster": tasks.make("ecs.Cluster", _name="elsewhere").id}
    made.append(tasks.make("ecs.Service", **made[0].inputs | elsewhere))
    assert sweep(tasks, proxy, made) == ["same"] * 4


@pytest.mark.parametrize(
    ("kind", "service", "path", "found"),
    [
        ("efs.FileSystem", "elasticfilesystem", "file-system/fs-0a1", "fs-0a1"),
        ("lambda.EventSourceMapping", "lambda", "event-source-mapping:0a-1b", "0a-1b"),
        ("kafka.Cluster", "kafka", "cluster/events/0a-1b", None),
    ],
)
def test_a_search_by_tag_gives_the_id_that_a_read_takes(tasks, proxy, kind, service, path, found):
    arn = f"arn:aws:{service}:{REGION}:123456789012:{path}"

    def answer(_, act):
        reply = act()
        mapping = {"ResourceARN": arn, "Tags": [{"Key": "refold-place", "Value": "here"}]}
        reply.body = json.dumps({"ResourceTagMappingList": [mapping]}).encode()
        return reply

    proxy.when("GetResources").do(answer)
    listed = Managed(tasks, kind, {}).do("list", tags={"refold-place": "here"})["listed"]
    assert [each.get("id") for each in listed] == [found or arn]
    assert proxy.calls_to("GetResources")[0].params["ResourceTypeFilters"] == [service]
