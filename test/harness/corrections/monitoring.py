"""CloudWatch as AWS runs it."""

import json

from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.replies import Reply, error

LOST = ("Metrics", "EvaluationCriteria", "EvaluationInterval")


@corrects("PutMetricAlarm")
def an_alarm_watches_one_thing(call: Call, moto: Moto) -> Reply:
    given = call.params.keys()
    if call.protocol != "json":
        return moto.send(call)
    if len(given & {"MetricName", "Metrics", "EvaluationCriteria"}) != 1:
        return error(call, "ValidationError", "Give MetricName, Metrics or EvaluationCriteria.")
    if len(given & {"Threshold", "ThresholdMetricId", "EvaluationCriteria"}) != 1:
        return error(call, "ValidationError", "Give one threshold.")
    queries = call.params.get("Metrics", [{}])
    if sum(query.get("ReturnData", True) for query in queries) != 1 + (
        "ThresholdMetricId" in given
    ):
        return error(
            call, "ValidationError", "Exactly one element of the metrics should return data."
        )
    return moto.send(call)


@corrects("PutMetricAlarm", "DescribeAlarms")
def an_alarm_keeps_its_queries(call: Call, moto: Moto) -> Reply:
    reply = moto.send(call)
    if not reply.ok or call.protocol != "json":
        return reply
    if call.mutating:
        kept = {name: call.params[name] for name in LOST if name in call.params}
        moto.memory[call.region, call.params["AlarmName"]] = kept
        return reply
    listing = json.loads(reply.body)
    for alarm in listing.get("MetricAlarms", []):
        alarm.update(moto.memory.get((call.region, alarm["AlarmName"]), {}))
    reply.body = json.dumps(listing).encode()
    return reply


@corrects("DeleteAlarms")
def tags_go_with_their_alarm(call: Call, moto: Moto) -> Reply:
    names = call.params.get("AlarmNames")
    for alarm in moto.client.describe_alarms(AlarmNames=names)["MetricAlarms"] if names else []:
        if tags := moto.client.list_tags_for_resource(ResourceARN=alarm["AlarmArn"])["Tags"]:
            keys = [tag["Key"] for tag in tags]
            moto.client.untag_resource(ResourceARN=alarm["AlarmArn"], TagKeys=keys)
    return moto.send(call)
