"""Values for the fields of Elastic Load Balancing's kinds."""

from harness.field_cases.common import Variant, arn
from harness.kind_cases.common import in_vpc
from harness.kind_cases.elbv2 import answer, in_group, on_balancer
from harness.tasks import kind_file

LOGS = {"enabled": True, "bucket": "logs", "prefix": "edge"}
OIDC = {
    "issuer": "https://id.example",
    "authorizationEndpoint": "https://id.example/auth",
    "tokenEndpoint": "https://id.example/token",
    "userInfoEndpoint": "https://id.example/me",
    "clientId": "shop",
}
HEADERS = [name for name in kind_file("elbv2.LBListener")["fields"] if "Header" in name]


def application(tasks, _):
    group = tasks.make("ec2.SecurityGroup", name=tasks.unused("edge"), **in_vpc(tasks))
    return {
        "securityGroups": [group.id],
        "accessLogs": LOGS,
        "connectionLogs": LOGS,
        "healthCheckLogs": LOGS,
        "clientKeepAlive": 600,
        "customerOwnedIpv4Pool": "ipv4pool-coip-0a1",
        "desyncMitigationMode": "strictest",
        "dropInvalidHeaderFields": True,
        "enableHttp2": False,
        "enableTlsVersionAndCipherSuiteHeaders": True,
        "enableWafFailOpen": True,
        "enableXffClientPort": True,
        "enableZonalShift": True,
        "ipamPools": {"ipv4IpamPoolId": "ipam-pool-0a1"},
        "minimumLoadBalancerCapacity": {"capacityUnits": 100},
        "preserveHostHeader": True,
        "xffHeaderProcessingMode": "preserve",
    }


def network(tasks, parents):
    group = tasks.make("ec2.SecurityGroup", name=tasks.unused("edge"), **in_vpc(tasks))
    first, second = parents["subnets"]
    return {
        "loadBalancerType": "network",
        "idleTimeout": None,
        "subnets": None,
        "subnetMapping": [
            {"subnetId": first, "privateIpv4Address": "10.0.0.9"},
            {"subnetId": second},
        ],
        "securityGroups": [group.id],
        "dnsRecordClientRoutingPolicy": "availability_zone_affinity",
        "enableCrossZoneLoadBalancing": True,
        "enableDeletionProtection": True,
        "enablePrefixForIpv6SourceNat": "on",
        "enforceSecurityGroupInboundRulesOnPrivateLinkTraffic": "off",
        "secondaryIpsAutoAssignedPerSubnet": 2,
    }


def certificate(tasks):
    return tasks.make("acm.Certificate", domainName="example.com", validationMethod="DNS").id


def https(tasks, _):
    groups = [{"arn": in_group(tasks)["targetGroupArn"], "weight": n} for n in (10, 90)]
    forward = {"targetGroup": groups, "stickiness": {"enabled": True, "duration": 60}}
    return dict.fromkeys(HEADERS, "X-Value") | {
        "protocol": "HTTPS",
        "certificateArn": certificate(tasks),
        "sslPolicy": "ELBSecurityPolicy-TLS13-1-2-2021-06",
        "mutualAuthentication": {
            "mode": "verify",
            "trustStoreArn": arn("elasticloadbalancing", "truststore/a/1"),
        },
        "routingHttpResponseServerEnabled": False,
        "defaultAction": [{"type": "forward", "forward": forward}],
    }


def tls(tasks, _):
    return on_balancer(tasks, loadBalancerType="network") | {
        "protocol": "TLS",
        "certificateArn": certificate(tasks),
        "alpnPolicy": "HTTP2Preferred",
        "defaultAction": [{"type": "forward"} | in_group(tasks)],
    }


def tcp(tasks, _):
    return on_balancer(tasks, loadBalancerType="network") | {
        "protocol": "TCP",
        "tcpIdleTimeoutSeconds": 600,
        "defaultAction": [{"type": "forward"} | in_group(tasks)],
    }


VARIANTS = {
    "elbv2.LB": [Variant(application), Variant(network)],
    "elbv2.LBTargetGroup": [
        Variant(
            {
                "protocolVersion": "GRPC",
                "ipAddressType": "ipv6",
                "targetControlPort": 3000,
                "healthCheck": {"matcher": "0-9", "interval": 20, "timeout": 4, "port": "81"},
                "loadBalancingAlgorithmType": "weighted_random",
                "loadBalancingAnomalyMitigation": "on",
                "loadBalancingCrossZoneEnabled": "false",
                "slowStart": 60,
                "stickiness": {
                    "enabled": True,
                    "type": "app_cookie",
                    "cookieName": "id",
                    "cookieDuration": 99,
                },
                "targetGroupHealth": {
                    "dnsFailover": {"minimumHealthyTargetsCount": "2"},
                    "unhealthyStateRouting": {"minimumHealthyTargetsCount": 2},
                },
            },
            shows={"Matcher": {"GrpcCode": "0-9"}, "stickiness.app_cookie.duration_seconds": "99"},
        ),
        Variant(
            {
                "protocol": "TCP",
                "healthCheck": None,
                "connectionTermination": True,
                "preserveClientIp": "true",
                "proxyProtocolV2": True,
                "targetHealthState": {
                    "enableUnhealthyConnectionTermination": False,
                    "unhealthyDrainingInterval": 30,
                },
            }
        ),
        Variant(
            {
                "protocol": "GENEVE",
                "port": 6081,
                "healthCheck": None,
                "targetFailover": {"onDeregistration": "rebalance", "onUnhealthy": "rebalance"},
            }
        ),
        Variant(
            dict.fromkeys(["port", "protocol", "vpcId", "healthCheck"])
            | {"targetType": "lambda", "lambdaMultiValueHeadersEnabled": True}
        ),
    ],
    "elbv2.LBListener": [Variant(https), Variant(tls), Variant(tcp)],
    "elbv2.LBListenerRule": [
        Variant(
            {
                "priority": None,
                "action": [
                    {"type": "authenticate-oidc", "order": 1, "authenticateOidc": OIDC},
                    answer("200")[0] | {"order": 2},
                ],
                "condition": [
                    {"queryString": [{"key": "v", "value": "2"}]},
                    {"httpRequestMethod": {"values": ["GET", "HEAD"]}},
                ],
                "transform": [
                    {
                        "type": "url-rewrite",
                        "urlRewriteConfig": {"rewrite": {"regex": "^/a", "replace": "/b"}},
                    }
                ],
            }
        )
    ],
    "elbv2.LBTargetGroupAttachment": [
        Variant({"port": None, "availabilityZone": "all", "quicServerId": "0x1a2b3c4d5e6f7a8b"})
    ],
}
