"""RDS's parameter groups and option groups."""

from dataclasses import replace
from typing import Any

from harness.corrections.chain import Moto, corrects
from harness.corrections.rds_forms import answer, overlay, request_of
from harness.proxy.calls import Call
from harness.proxy.replies import Reply, error

# A few of the engines' defaults. Any other name passes for a dynamic parameter without one.
DEFAULTS = {
    "application_name": None,
    "innodb_file_per_table": "1",
    "log_checkpoints": "1",
    "rds.force_ssl": "1",
    "shared_preload_libraries": "pg_stat_statements",
}
STATIC = {"shared_preload_libraries"}
OPTION_DEFAULTS = {"MEMCACHED": {"CHUNK_SIZE": "48", "BINDING_PROTOCOL": "auto"}}


@corrects("DescribeDBParameterGroups")
def a_missing_parameter_group_is_an_error(call: Call, moto: Moto) -> Reply:
    reply = moto.send(call)
    if reply.ok and "DBParameterGroupName" in call.params and b"GroupArn>" not in reply.body:
        return error(call, "DBParameterGroupNotFound", "DBParameterGroup not found.", 404)
    return reply


@corrects("DeleteDB*ParameterGroup", "DeleteOptionGroup")
def databases_keep_their_groups(call: Call, moto: Moto) -> Reply:
    [name] = call.values(".*GroupName")
    if call.operation == "DeleteDBClusterParameterGroup":
        clusters = moto.client.describe_db_clusters()["DBClusters"]
        used = [each["DBClusterParameterGroup"] for each in clusters]
    else:
        member = call.operation.removeprefix("Delete")
        listed = "OptionGroupMemberships" if member == "OptionGroup" else "DBParameterGroups"
        instances = moto.client.describe_db_instances()["DBInstances"]
        used = [group.get(f"{member}Name") for each in instances for group in each[listed]]
    if name not in used:
        return moto.send(call)
    options = "Option" in call.operation
    code = "InvalidOptionGroupStateFault" if options else "InvalidDBParameterGroupState"
    return error(call, code, f"{name} is still in use.")


def listed_parameters(changed: dict[str, Any]) -> list[dict[str, Any]]:
    usual = {
        name: {"ParameterValue": value, "ApplyMethod": "pending-reboot", "Source": "system"}
        for name, value in DEFAULTS.items()
    }
    return [each | {"ParameterName": name} for name, each in (usual | changed).items()]


def change_parameters(call: Call, changed: dict[str, Any]) -> Reply:
    entries = request_of(call)["Parameters"]
    if len(entries) > 20:
        return error(call, "InvalidParameterValue", "At most 20 parameters can be modified.")
    for each in entries:
        methods = ["pending-reboot"] + ["immediate"] * (each["ParameterName"] not in STATIC)
        if each.get("ApplyMethod") not in methods:
            return error(call, "InvalidParameterCombination", "cannot use that apply method")
    for each in entries:
        name = each["ParameterName"].lower()
        changed.pop(name, None)
        if call.operation.startswith("Modify") and each.get("ParameterValue") != DEFAULTS.get(name):
            changed[name] = each | {"Source": "user"}
    return answer(call, **{name: text for name, text in call.params.items() if "GroupName" in name})


@corrects("DescribeDB*Parameters", "*DB*ParameterGroup")
def only_changed_parameters_are_the_users(call: Call, moto: Moto) -> Reply:
    """moto has no defaults, sources or resets."""
    key = call.region, "Cluster" in call.operation, *call.values(".*GroupName")
    if call.operation.startswith(("Create", "Delete")) or key not in moto.memory:
        reply = moto.send(call)
        if reply.ok and call.operation.startswith("Create"):
            moto.memory[key] = {}
        elif reply.ok:
            moto.memory.pop(key, None)
        return reply
    if call.mutating:
        return change_parameters(call, moto.memory[key])
    source = call.params.get("Source")
    listed = listed_parameters(moto.memory[key])
    return answer(call, Parameters=[each for each in listed if source in (None, each["Source"])])


def changed_option(old: dict[str, Any], sent: dict[str, Any]) -> dict[str, Any]:
    usual = OPTION_DEFAULTS.get(sent["OptionName"], {})
    given = old.get("OptionSettings", []) + (sent.get("OptionSettings") or [])
    settings = [
        {"Name": name, "Value": "****" if "PASSWORD" in name else value}
        | {"DefaultValue": usual.get(name)}
        for name, value in (usual | {each["Name"]: each["Value"] for each in given}).items()
    ]
    groups = {
        name: [{member: each} for each in sent[name] or []]
        for name, member in [
            ("VpcSecurityGroupMemberships", "VpcSecurityGroupId"),
            ("DBSecurityGroupMemberships", "DBSecurityGroupName"),
        ]
        if name in sent
    }
    return old | sent | groups | {"OptionSettings": settings}


@corrects("CreateOptionGroup", "ModifyOptionGroup", "DescribeOptionGroups")
def an_option_keeps_and_shows_all_its_settings(call: Call, moto: Moto) -> Reply:
    reply, sent = moto.send(call), request_of(call)
    key = call.region, sent.get("OptionGroupName")
    if reply.ok and call.mutating:
        before = moto.memory.get(key, {}) if call.operation == "ModifyOptionGroup" else {}
        options = {each["OptionName"]: each for each in before.get("Options", [])}
        for each in sent.get("OptionsToInclude", []):
            options[each["OptionName"]] = changed_option(options.get(each["OptionName"], {}), each)
        gone = sent.get("OptionsToRemove", [])
        moto.memory[key] = {"Options": [each for name, each in options.items() if name not in gone]}
    return overlay(reply, "OptionGroupName", moto.memory, call.region)


@corrects("DescribeOptionGroups")
def option_groups_can_be_listed(call: Call, moto: Moto) -> Reply:
    """moto needs a name, and lists them all for a blank one."""
    if "OptionGroupName" in call.params:
        return moto.send(call)
    reply = moto.send(replace(call, body=call.body + b"&OptionGroupName="))
    return reply if reply.ok else answer(call, OptionGroupsList=[])
