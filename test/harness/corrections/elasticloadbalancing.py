"""Elastic Load Balancing as AWS runs it."""

from typing import Any

from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.documents import output_of, picked, reply_with, request_of
from harness.proxy.replies import Reply, error

LOGS = {"s3.enabled": "false", "s3.bucket": "", "s3.prefix": ""}
COMMON = {"deletion_protection.enabled": "false", "load_balancing.cross_zone.enabled": "false"}
ATTRIBUTES = {
    "gateway": COMMON,
    "network": COMMON
    | {f"access_logs.{key}": value for key, value in LOGS.items()}
    | {
        "dns_record.client_routing_policy": "any_availability_zone",
        "secondary_ips.auto_assigned.per_subnet": "0",
        "zonal_shift.config.enabled": "false",
    },
    "application": COMMON
    | {
        f"{log}_logs.{key}": value
        for log in ("access", "connection", "health_check")
        for key, value in LOGS.items()
    }
    | {
        "client_keep_alive.seconds": "3600",
        "idle_timeout.timeout_seconds": "60",
        "load_balancing.cross_zone.enabled": "true",
        "routing.http.desync_mitigation_mode": "defensive",
        "routing.http.drop_invalid_header_fields.enabled": "false",
        "routing.http.preserve_host_header.enabled": "false",
        "routing.http.x_amzn_tls_version_and_cipher_suite.enabled": "false",
        "routing.http.xff_client_port.enabled": "false",
        "routing.http.xff_header_processing.mode": "append",
        "routing.http2.enabled": "true",
        "waf.fail_open.enabled": "false",
        "zonal_shift.config.enabled": "false",
    },
}
REDIRECT = {"Protocol": "#{protocol}", "Port": "#{port}", "Host": "#{host}"}
REDIRECT |= {"Path": "/#{path}", "Query": "#{query}"}
SESSION = {"Scope": "openid", "SessionCookieName": "AWSELBAuthSessionCookie"}
SESSION |= {"SessionTimeout": 604800, "OnUnauthenticatedRequest": "authenticate"}
ADDRESSES = ("AllocationId", "PrivateIPv4Address", "IPv6Address")


@corrects("*LoadBalancerAttributes", "DeleteLoadBalancer")
def each_type_has_its_own_attributes(call: Call, moto: Moto) -> Reply:
    arn = call.params["LoadBalancerArn"]
    listed = moto.client.describe_load_balancers()["LoadBalancers"]
    types = [each["Type"] for each in listed if each["LoadBalancerArn"] == arn]
    if not types:
        return moto.send(call)
    attributes = moto.memory.setdefault(arn, dict(ATTRIBUTES[types[0]]))
    if call.operation == "DeleteLoadBalancer":
        if attributes["deletion_protection.enabled"] == "true":
            return error(call, "OperationNotPermitted", "Deletion protection is enabled.")
        return moto.send(call)
    given = {each["Key"]: each["Value"] for each in request_of(call).get("Attributes", [])}
    if unknown := given.keys() - attributes.keys():
        return error(call, "ValidationError", f"The keys {sorted(unknown)} are not recognized.")
    attributes |= given
    return reply_with(call, {"Attributes": [{"Key": k, "Value": v} for k, v in attributes.items()]})


@corrects("*CapacityReservation")
def capacity_can_be_reserved(call: Call, moto: Moto) -> Reply:
    request, name = request_of(call), "MinimumLoadBalancerCapacity"
    if call.mutating:
        moto.memory[request["LoadBalancerArn"]] = picked(request, name)
    states = {"CapacityReservationState": [{"State": {"Code": "provisioned"}}]}
    return reply_with(call, states | moto.memory.get(request["LoadBalancerArn"], {}))


@corrects(
    "CreateLoadBalancer",
    "DescribeLoadBalancers",
    "SetSubnets",
    "SetSecurityGroups",
    "ModifyIpPools",
)
def a_load_balancer_keeps_its_settings(call: Call, moto: Moto) -> Reply:
    request = request_of(call)
    reply = reply_with(call, {}) if call.operation == "ModifyIpPools" else moto.send(call)
    if not reply.ok:
        return reply
    output = output_of(call, reply)
    if call.mutating:
        arn = request.get("LoadBalancerArn") or output["LoadBalancers"][0]["LoadBalancerArn"]
        kept = moto.memory.setdefault(arn, {})
        kept |= picked(request, "CustomerOwnedIpv4Pool", "EnablePrefixForIpv6SourceNat")
        kept |= picked(request, "EnforceSecurityGroupInboundRulesOnPrivateLinkTraffic")
        kept |= picked(request, "IpamPools", "SubnetMappings")
        kept |= {"IpamPools": None} if "RemoveIpamPools" in request else {}
        return reply
    for each in output["LoadBalancers"]:
        each |= {"Scheme": each.get("Scheme", "internet-facing")}
        each |= moto.memory.get(each["LoadBalancerArn"], {})
        mappings = {mapping["SubnetId"]: mapping for mapping in each.get("SubnetMappings", [])}
        for zone in each["AvailabilityZones"]:
            addresses = picked(mappings.get(zone["SubnetId"], {}), *ADDRESSES)
            zone["LoadBalancerAddresses"] = [addresses] if addresses else []
    return reply_with(call, output)


@corrects("CreateTargetGroup", "ModifyTargetGroup", "DescribeTargetGroups")
def a_target_group_keeps_its_settings(call: Call, moto: Moto) -> Reply:
    """A gRPC group takes only gRPC's codes."""
    request = request_of(call)
    kept = moto.memory.get(request.get("TargetGroupArn"), {})
    kept |= picked(request, "ProtocolVersion") if request.get("ProtocolVersion") else {}
    if "HttpCode" in request.get("Matcher", {}) and kept.get("ProtocolVersion") == "GRPC":
        return error(call, "ValidationError", "A gRPC group needs a GrpcCode.")
    if not (reply := moto.send(call)).ok:
        return reply
    output = output_of(call, reply)
    for each in output["TargetGroups"]:
        if call.mutating:
            kept |= picked(request, "Matcher", "TargetControlPort", "HealthCheckEnabled")
            moto.memory[each["TargetGroupArn"]] = kept
        each |= moto.memory.get(each["TargetGroupArn"], {})
    return reply_with(call, output)


def _as_shown(action: dict[str, Any]) -> dict[str, Any]:
    """A forward to one group is shown in both of its spellings, and a client's secret is not."""
    action = dict(action)
    if "TargetGroupArn" in action and "ForwardConfig" not in action:
        action["ForwardConfig"] = {"TargetGroups": [picked(action, "TargetGroupArn")]}
    if forward := action.get("ForwardConfig"):
        groups = [{"Weight": 1} | each for each in forward["TargetGroups"]]
        stickiness = {"TargetGroupStickinessConfig": {"Enabled": False}}
        action["ForwardConfig"] = stickiness | forward | {"TargetGroups": groups}
        action |= picked(groups[0], "TargetGroupArn") if len(groups) == 1 else {}
    if "RedirectConfig" in action:
        action["RedirectConfig"] = REDIRECT | action["RedirectConfig"]
    if "AuthenticateOidcConfig" in action:
        config = SESSION | action["AuthenticateOidcConfig"] | {"ClientSecret": None}
        action["AuthenticateOidcConfig"] = config
    return action


def _objection(request: dict[str, Any]) -> str | None:
    actions = request.get("Actions") or request.get("DefaultActions") or []
    if len(actions) > 1 and not all("Order" in each for each in actions):
        return "Each of several actions needs an order."
    if not all("Field" in each for each in request.get("Conditions", [])):
        return "A condition needs a field."
    if request.get("Protocol") not in (None, "TLS") and "AlpnPolicy" in request:
        return "Only a TLS listener has an ALPN policy."
    if request.get("Protocol") not in (None, "HTTPS") and "MutualAuthentication" in request:
        return "Only an HTTPS listener has mutual authentication."
    return None


@corrects(
    *(f"{verb}{noun}" for verb in ("Create", "Modify") for noun in ("Listener", "Rule")),
    "DescribeListeners",
    "DescribeRules",
)
def listeners_and_rules_keep_their_settings(call: Call, moto: Moto) -> Reply:
    request, noun = request_of(call), "Rule" if "Rule" in call.operation else "Listener"
    if objection := _objection(request):
        return error(call, "ValidationError", objection)
    # moto can't change a listener to TLS, or leave it so.
    is_tls = call.operation == "ModifyListener" and request.get("Protocol") == "TLS"
    sent = {k: v for k, v in call.params.items() if not (is_tls and k == "Protocol")}
    if not (reply := moto.send(call.with_form(sent))).ok:
        return reply
    output = output_of(call, reply)
    for each in output[f"{noun}s"]:
        kept = moto.memory.setdefault(each[f"{noun}Arn"], {})
        kept |= picked(request, "Actions", "DefaultActions", "Transforms", "Protocol")
        kept |= picked(request, "AlpnPolicy", "MutualAuthentication", "Certificates")
        kept |= {"Transforms": []} if request.get("ResetTransforms") else {}
        each |= kept
        for name in {"Actions", "DefaultActions"} & each.keys():
            each[name] = [_as_shown(action) for action in each[name]]
        if each.get("Protocol") not in ("HTTPS", "TLS"):
            each |= {"SslPolicy": None, "Certificates": None}
    return reply_with(call, output)


@corrects("DescribeListenerAttributes")
def a_listener_names_its_server_by_default(call: Call, moto: Moto) -> Reply:
    if not (reply := moto.send(call)).ok:
        return reply
    given = {each["Key"]: each.get("Value") for each in output_of(call, reply)["Attributes"]}
    attributes = {"routing.http.response.server.enabled": "true"} | given
    return reply_with(call, {"Attributes": [{"Key": k, "Value": v} for k, v in attributes.items()]})


@corrects("DescribeTargetHealth")
def a_target_is_registered_on_one_port(call: Call, moto: Moto) -> Reply:
    """moto answers with the target's registration on any port."""
    if not (reply := moto.send(call)).ok:
        return reply
    output = output_of(call, reply)
    asked = request_of(call).get("Targets", [])
    for target, each in zip(asked, output["TargetHealthDescriptions"], strict=False):
        if target.get("Port") not in (None, each["Target"].get("Port")):
            each["TargetHealth"] = {"State": "unused", "Reason": "Target.NotRegistered"}
        each["Target"] |= picked(target, "Port", "AvailabilityZone")
    return reply_with(call, output)


@corrects("RegisterTargets", "DescribeTargetHealth")
def a_target_keeps_its_quic_server_id(call: Call, moto: Moto) -> Reply:
    request, reply = request_of(call), moto.send(call)
    servers = moto.memory.setdefault(request["TargetGroupArn"], {})
    if call.mutating or not reply.ok:
        servers |= {
            each["Id"]: picked(each, "QuicServerId")
            for each in request.get("Targets", [])
            if reply.ok
        }
        return reply
    output = output_of(call, reply)
    for each in output["TargetHealthDescriptions"]:
        each["Target"] |= servers.get(each["Target"]["Id"], {})
    return reply_with(call, output)
