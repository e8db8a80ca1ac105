"""RDS Proxy."""

from typing import Any

from harness.corrections.chain import Moto, corrects
from harness.corrections.rds_forms import answer, overlay, request_of
from harness.proxy.calls import Call
from harness.proxy.replies import Reply, error

NEW_PROXY = {
    "DebugLogging": "false",
    "DefaultAuthScheme": "NONE",
    "EndpointNetworkType": "IPV4",
    "IdleClientTimeout": "1800",
    "RequireTLS": "false",
    "RoleArn": None,
    "TargetConnectionNetworkType": "IPV4",
}
NEW_POOL = {
    "ConnectionBorrowTimeout": "120",
    "MaxConnectionsPercent": "100",
    "MaxIdleConnectionsPercent": "50",
    "SessionPinningFilters": [],
}
NEW_AUTH = {
    "AuthScheme": "SECRETS",
    "ClientPasswordAuthType": "POSTGRES_SCRAM_SHA_256",
    "IAMAuth": "DISABLED",
}


@corrects("DeleteDBProxy", "ModifyDBProxy*", "*DBProxyTargets", "DescribeDBProxyTargetGroups")
def a_missing_proxy_is_an_error(call: Call, moto: Moto) -> Reply:
    names = [each["DBProxyName"] for each in moto.client.describe_db_proxies()["DBProxies"]]
    if call.params["DBProxyName"] not in names:
        return error(call, "DBProxyNotFoundFault", "The proxy doesn't exist.", 404)
    if call.params.get("TargetGroupName", "default") != "default":
        return error(call, "DBProxyTargetGroupNotFoundFault", "The group doesn't exist.", 404)
    return moto.send(call)


def proxy_settings(sent: dict[str, Any]) -> dict[str, Any]:
    kept = {name: sent[name] for name in NEW_PROXY if name in sent}
    if "Auth" in sent:
        kept["Auth"] = [NEW_AUTH | each for each in sent["Auth"]]
    if "SecurityGroups" in sent:
        kept["VpcSecurityGroupIds"] = sent["SecurityGroups"]
    return kept


@corrects("CreateDBProxy", "ModifyDBProxy", "DescribeDBProxies")
def a_proxy_can_be_changed(call: Call, moto: Moto) -> Reply:
    sent = request_of(call)
    key = call.region, sent.get("DBProxyName")
    if call.operation == "ModifyDBProxy":
        moto.memory[key] |= proxy_settings(sent)
        return answer(call, DBProxy={"DBProxyName": key[1]} | moto.memory[key])
    if call.mutating and "Auth" not in sent:  # moto needs one even with IAM_AUTH
        call = call.with_form(call.params | {"Auth.member.1.AuthScheme": "SECRETS"})
    reply = moto.send(call)
    if reply.ok and call.mutating:
        moto.memory[key] = NEW_PROXY | {"Auth": []} | proxy_settings(sent)
    return overlay(reply, "DBProxyName", moto.memory, call.region)


@corrects("DeleteDBProxy", "ModifyDBProxyTargetGroup", "DescribeDBProxyTargetGroups")
def a_pool_keeps_its_settings(call: Call, moto: Moto) -> Reply:
    key = call.region, call.params["DBProxyName"]
    if call.operation == "DeleteDBProxy":
        moto.memory.pop(key, None)
    elif call.mutating:
        sent = request_of(call).get("ConnectionPoolConfig", {})
        if "MaxIdleConnectionsPercent" in sent and "MaxConnectionsPercent" not in sent:
            return error(call, "InvalidParameterValue", "MaxConnectionsPercent is needed too.")
        old = moto.memory.get(key, {}).get("ConnectionPoolConfig", NEW_POOL)
        moto.memory[key] = {"ConnectionPoolConfig": old | sent}
    return overlay(moto.send(call), "DBProxyName", moto.memory, call.region)


@corrects("*egisterDBProxyTargets")
def a_proxy_has_one_database(call: Call, moto: Moto) -> Reply:
    targets = moto.client.describe_db_proxy_targets(DBProxyName=call.params["DBProxyName"])
    present = [each["RdsResourceId"] for each in targets["Targets"]]
    [name] = call.values(r"DB\w+Identifiers\..*")
    if call.operation.startswith("Deregister") and name not in present:
        return error(call, "DBProxyTargetNotFoundFault", f"{name} isn't registered.", 404)
    if call.operation.startswith("Register") and present:
        return error(call, "DBProxyTargetAlreadyRegisteredFault", "The proxy has a database.")
    return moto.send(call)
