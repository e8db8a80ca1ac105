"""EventBridge as AWS runs it."""

import json

from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.replies import Reply, error, json_reply

SETTINGS = ("DeadLetterConfig", "Description", "KmsKeyIdentifier", "LogConfig")


@corrects("CreateEventBus", "UpdateEventBus", "DescribeEventBus")
def a_bus_can_be_updated(call: Call, moto: Moto) -> Reply:
    """An update clears what it isn't given, apart from the description."""
    key = call.region, call.params.get("Name")
    given = {name: call.params[name] for name in SETTINGS if name in call.params}
    if call.operation == "UpdateEventBus":
        try:
            bus = moto.client.describe_event_bus(Name=key[1])
        except moto.client.exceptions.ResourceNotFoundException:
            return error(call, "ResourceNotFoundException", f"Event bus {key[1]} does not exist.")
        moto.memory[key] = {"Description": moto.memory.get(key, {}).get("Description")} | given
        return json_reply({"Arn": bus["Arn"], "Name": bus["Name"]})
    reply = moto.send(call)
    if reply.ok and call.mutating:
        moto.memory[key] = given
    elif reply.ok and key in moto.memory:
        bus = json.loads(reply.body) | dict.fromkeys(SETTINGS) | moto.memory[key]
        return json_reply({name: value for name, value in bus.items() if value})
    return reply


@corrects("ListTargetsByRule")
def a_missing_rule_is_not_found(call: Call, moto: Moto) -> Reply:
    bus, rule = call.params.get("EventBusName", "default"), call.params["Rule"]
    try:
        moto.client.describe_rule(Name=rule, EventBusName=bus)
    except moto.client.exceptions.ResourceNotFoundException:
        return error(call, "ResourceNotFoundException", f"Rule {rule} does not exist.")
    return moto.send(call)


@corrects("PutTargets")
def a_target_has_one_input_and_no_blanks(call: Call, moto: Moto) -> Reply:
    for target in call.params["Targets"]:
        if len(target.keys() & {"Input", "InputPath", "InputTransformer"}) > 1:
            return error(
                call, "ValidationException", "Only one of Input, InputPath, or InputTransformer"
            )
        if not all(target.values()):
            return error(call, "ValidationException", "A parameter is empty.")
    return moto.send(call)
