"""Kinesis Data Streams as AWS runs it."""

import json

from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.replies import Reply, error


def stream_name(call: Call) -> str:
    return str(call.params.get("StreamName") or call.params["StreamARN"].partition("/")[2])


@corrects("CreateStream")
def a_new_stream_has_its_tags(call: Call, moto: Moto) -> Reply:
    on_demand = call.params.get("StreamModeDetails") == {"StreamMode": "ON_DEMAND"}
    if on_demand == ("ShardCount" in call.params):
        return error(
            call, "InvalidArgumentException", "Just a provisioned stream has a ShardCount."
        )
    reply = moto.send(call)
    if reply.ok and call.params.get("Tags"):
        moto.client.add_tags_to_stream(StreamName=stream_name(call), Tags=call.params["Tags"])
    return reply


@corrects("CreateStream", "UpdateMaxRecordSize", "UpdateStreamWarm*", "DescribeStreamSummary")
def record_size_and_warm_throughput_are_kept(call: Call, moto: Moto) -> Reply:
    key = call.region, stream_name(call)
    done = Reply(200, [("x-amzn-RequestId", "corrected")], b"{}")
    reply = done if call.operation.startswith("Update") else moto.send(call)
    if not reply.ok:
        return reply
    if call.operation == "CreateStream" or key not in moto.memory:
        moto.memory[key] = {"MaxRecordSizeInKiB": 1024}
    if size := call.params.get("MaxRecordSizeInKiB"):
        moto.memory[key]["MaxRecordSizeInKiB"] = size
    if (rate := call.params.get("WarmThroughputMiBps")) is not None:
        moto.memory[key]["WarmThroughput"] = {"TargetMiBps": rate, "CurrentMiBps": rate}
    if not call.mutating:
        shown = json.loads(reply.body)
        shown["StreamDescriptionSummary"] |= moto.memory[key]
        reply.body = json.dumps(shown).encode()
    return reply


@corrects("DeleteStream")
def consumers_keep_their_stream(call: Call, moto: Moto) -> Reply:
    name = stream_name(call)
    if name in moto.client.list_streams(Limit=10000)["StreamNames"]:
        summary = moto.client.describe_stream_summary(StreamName=name)["StreamDescriptionSummary"]
        consumers = moto.client.list_stream_consumers(StreamARN=summary["StreamARN"])["Consumers"]
        if consumers and not call.params.get("EnforceConsumerDeletion"):
            return error(call, "ResourceInUseException", f"Stream {name} has consumers.")
    return moto.send(call)
