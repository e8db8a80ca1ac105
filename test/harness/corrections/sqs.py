"""SQS as AWS runs it."""

import json
from dataclasses import replace

from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.replies import Reply, error


@corrects("SetQueueAttributes")
def a_policy_outlasts_other_changes(call: Call, moto: Moto) -> Reply:
    """moto drops it. It also blames the queue itself for a missing dead-letter queue."""
    try:
        old = moto.client.get_queue_attributes(
            QueueUrl=call.params["QueueUrl"], AttributeNames=["Policy"]
        )
    except moto.client.exceptions.ClientError:
        return moto.send(call)
    attributes = old.get("Attributes", {}) | call.params.get("Attributes", {})
    body = json.dumps(call.params | {"Attributes": attributes}).encode()
    reply = moto.send(replace(call, body=body))
    if b"Could not find DLQ" in reply.body:
        return error(call, "InvalidParameterValue", "Reason: Dead letter target does not exist.")
    return reply
