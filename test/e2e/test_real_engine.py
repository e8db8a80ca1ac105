"""What holds for every kind: initProvider's merge, throttled creates, and the limits on tags."""

import pytest
import yaml

from harness import crossplane
from harness.checks import clear_line
from harness.cloud import tags_of
from harness.manifests import EXTERNAL_NAME, REGION, manifest, submit


def searches(billing):
    """A table whose second index has its capacity in initProvider. The names are not in order."""
    own = {"readCapacity": 2, "writeCapacity": 2}
    indexes = [{}, {"readCapacity": 7, "writeCapacity": 7}, {"name": "surplus"}]
    initial = {"readCapacity": 5, "writeCapacity": 5, "globalSecondaryIndex": indexes}
    return manifest(
        "dynamodb.Table",
        "searches",
        spec={"initProvider": initial},
        billingMode=billing,
        hashKey="id",
        attribute=[{"name": "id", "type": "S"}, {"name": "term", "type": "S"}],
        globalSecondaryIndex=[
            {"name": "second", "hashKey": "term", "projectionType": "ALL"} | own,
            {"name": "first", "hashKey": "term", "projectionType": "ALL", "writeCapacity": 3},
        ],
    )


def test_init_provider_is_merged_into_list_items(refold, cloud, proxy):
    applied = submit(refold, "apply", searches("PROVISIONED"))
    assert "no longer managed" not in applied.stdout + applied.stderr
    assert [call.operation for call in proxy.writes] == ["CreateTable"]
    dynamodb = cloud.client("dynamodb", REGION)
    indexes = dynamodb.describe_table(TableName="searches")["Table"]["GlobalSecondaryIndexes"]
    units = {index["IndexName"]: index["ProvisionedThroughput"] for index in indexes}
    assert {
        name: (each["ReadCapacityUnits"], each["WriteCapacityUnits"])
        for name, each in units.items()
    } == {"second": (2, 2), "first": (7, 3)}

    raised = {"ReadCapacityUnits": 70, "WriteCapacityUnits": 3}
    dynamodb.update_table(
        TableName="searches",
        GlobalSecondaryIndexUpdates=[
            {"Update": {"IndexName": "first", "ProvisionedThroughput": raised}}
        ],
    )
    proxy.calls.clear()
    refold.run("worker", "--once")
    assert proxy.writes == []


def test_init_provider_gives_an_on_demand_table_no_capacity(refold, proxy):
    submit(refold, "apply", searches("PAY_PER_REQUEST"))
    assert [b"CapacityUnits" in call.body for call in proxy.writes] == [False]


def test_a_throttled_create_does_not_wait_out_the_visibility_window(refold, proxy):
    refold.env["REFOLD_VISIBILITY_WINDOW"] = "1h"
    proxy.when("CreateVpc").throttle()
    submit(refold, "apply", manifest("ec2.VPC", "v", cidrBlock="10.0.0.0/16"))
    assert [call.status for call in proxy.calls_to("CreateVpc")] == [503, 200]


def some_tags(count):
    return {f"k{n}": "v" for n in range(count)}


def labelled_topic(labels):
    topic = manifest("pubsub.Topic", "t") | {"apiVersion": "pubsub.gcp.upbound.io/v1beta1"}
    return topic | {"spec": {"forProvider": {"labels": labels}}}


@pytest.mark.parametrize(
    ("tagged", "most"),
    [
        (lambda tags: manifest("iam.User", "u", tags=tags), 47),
        (lambda tags: manifest("iam.User", "u", spec={"initProvider": {"tags": tags}}), 47),
        (lambda tags: manifest("ec2.Instance", "i", ami="a", instanceType="t", tags=tags), 46),
        (lambda tags: manifest("s3.Object", "o", bucket="files", key="a", tags=tags), 7),
        (labelled_topic, 61),
    ],
)
def test_validate_leaves_room_for_the_owner_tags(refold, tagged, most):
    def validate(tags, status):
        return refold.run("validate", "-f", "-", stdin=yaml.safe_dump(tagged(tags)), status=status)

    validate(some_tags(most) | crossplane.tags("iam.User", "u"), 0)
    clear_line(validate(some_tags(most + 1), 2), f"give at most {most}, not {most + 1}")


@pytest.mark.parametrize("exists", [True, False])
def test_the_tags_of_crossplane_give_way_on_a_full_object(refold, cloud, proxy, exists):
    def apply(own, content):
        tags = some_tags(own) | theirs
        fields = {"bucket": "files", "key": "a", "content": content, "tags": tags}
        named = {EXTERNAL_NAME: "a"} if exists else {}
        submit(refold, "apply", manifest("s3.Object", "a", named, **fields))
        proxy.calls.clear()
        refold.run("worker", "--once")
        assert proxy.writes == []
        shown = tags_of(s3.get_object_tagging(Bucket="files", Key="a")["TagSet"])
        assert set(some_tags(own)) | {"refold-log", "refold-uid", "refold-token"} <= set(shown)
        assert len(shown) <= 10
        return set(shown) & set(theirs)

    theirs = crossplane.tags("s3.Object", "a")
    s3 = cloud.client("s3")
    s3.create_bucket(Bucket="files")
    if exists:
        query = "&".join(f"{key}={value}" for key, value in (some_tags(5) | theirs).items())
        s3.put_object(Bucket="files", Key="a", Body=b"one", Tagging=query)
    assert apply(5, "one") == {"crossplane-kind", "crossplane-name"}
    assert apply(5, "two") == {"crossplane-kind", "crossplane-name"}
    assert apply(7, "two") == set()
    assert apply(4, "two") == set(theirs)
