"""The subscription filters of CloudWatch Logs, as AWS runs them."""

import json

from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.replies import Reply

LOST = ("distribution", "applyOnTransformedLogs", "emitSystemFields")


@corrects("PutSubscriptionFilter")
def a_filter_can_change_in_a_full_group(call: Call, moto: Moto) -> Reply:
    """moto counts the filter itself against the limit of two."""
    reply = moto.send(call)
    if b"LimitExceeded" in reply.body:
        names = {name: call.params[name] for name in ("logGroupName", "filterName")}
        listing = moto.client.describe_subscription_filters(logGroupName=names["logGroupName"])
        if names["filterName"] in [each["filterName"] for each in listing["subscriptionFilters"]]:
            moto.client.delete_subscription_filter(**names)
            return moto.send(call)
    return reply


@corrects("PutSubscriptionFilter", "DescribeSubscriptionFilters")
def a_filter_keeps_its_settings(call: Call, moto: Moto) -> Reply:
    reply, group = moto.send(call), (call.region, call.params["logGroupName"])
    if reply.ok and call.mutating:
        kept = {name: call.params[name] for name in LOST if name in call.params}
        moto.memory[group, call.params["filterName"]] = kept
    elif reply.ok:
        listing = json.loads(reply.body)
        for each in listing["subscriptionFilters"]:
            each.update(moto.memory.get((group, each["filterName"]), {}))
        reply.body = json.dumps(listing).encode()
    return reply
