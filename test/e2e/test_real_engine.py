"""What holds for every kind: initProvider's merge, throttled creates, and the limits on tags."""

from harness.manifests import REGION, manifest, submit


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
