"""The cases of Elastic Load Balancing's kinds."""

from harness.kind_cases.common import Case, corrected, in_vpc
from harness.tasks import REGION

HTTP = {"port": 80, "protocol": "HTTP"}


def in_zones(tasks):
    vpc = in_vpc(tasks)
    return {
        "subnets": [
            tasks.make(
                "ec2.Subnet", cidrBlock=f"10.0.{n}.0/24", availabilityZone=REGION + zone, **vpc
            ).id
            for n, zone in enumerate("ab")
        ]
    }


def on_balancer(tasks, **inputs):
    made = tasks.make("elbv2.LB", name=tasks.unused("parent"), **in_zones(tasks), **inputs)
    return {"loadBalancerArn": made.id}


def answer(code):
    response = {"contentType": "text/plain", "statusCode": code}
    return [{"type": "fixed-response", "fixedResponse": response}]


def on_listener(tasks):
    inputs = on_balancer(tasks) | HTTP | {"defaultAction": answer("404")}
    return {"listenerArn": tasks.make("elbv2.LBListener", **inputs).id}


def in_group(tasks):
    inputs = in_vpc(tasks) | HTTP | {"name": tasks.unused("parent"), "targetType": "ip"}
    return {"targetGroupArn": tasks.make("elbv2.LBTargetGroup", **inputs).id}


def look_at(noun):
    """The item, with its tags and with each of its attributes as a member."""
    member = noun.title().replace("_", "")

    def look(_, it):
        elb = corrected(it)
        items = getattr(elb, f"describe_{noun}s")(**{f"{member}Arns": [it.id]})[f"{member}s"]
        if not items:
            return []
        [item] = items
        if read := getattr(elb, f"describe_{noun}_attributes", None):
            pairs = read(**{f"{member}Arn": it.id})["Attributes"]
            item |= {each["Key"]: each.get("Value") for each in pairs}
        [tagged] = elb.describe_tags(ResourceArns=[it.id])["TagDescriptions"]
        return [item | {"Tags": tagged.get("Tags", [])}]

    return look


def listeners(elb, it):
    listing = elb.describe_listeners(LoadBalancerArn=it.inputs["loadBalancerArn"])
    return [each["ListenerArn"] for each in listing["Listeners"]]


def rules(elb, it):
    listing = elb.describe_rules(ListenerArn=it.inputs["listenerArn"])
    return [each["RuleArn"] for each in listing["Rules"] if not each["IsDefault"]]


def look_at_target(elb, it):
    listing = elb.describe_target_health(TargetGroupArn=it.inputs["targetGroupArn"])
    targets = [each["Target"] for each in listing["TargetHealthDescriptions"]]
    return [each for each in targets if each["Id"] == it.inputs["targetId"]]


CASES = {
    "elbv2.LB": Case(
        in_zones,
        lambda n: {"name": f"lb{n}", "internal": True, "idleTimeout": 90},
        look_at("load_balancer"),
        [
            ({}, {"Scheme": "internal", "idle_timeout.timeout_seconds": "90"}),
            ({"idleTimeout": 120}, {"idle_timeout.timeout_seconds": "120"}),
            ({"ipAddressType": "dualstack"}, {"IpAddressType": "dualstack"}),
        ],
    ),
    "elbv2.LBTargetGroup": Case(
        in_vpc,
        lambda n: HTTP | {"name": f"group{n}", "targetType": "ip", "healthCheck": {"path": "/up"}},
        look_at("target_group"),
        [
            (
                {"healthCheck": {"path": "/ready", "matcher": "200-299", "healthyThreshold": 4}},
                {"HealthCheckPath": "/ready", "Matcher": {"HttpCode": "200-299"}},
            ),
            ({"deregistrationDelay": "30"}, {"deregistration_delay.timeout_seconds": "30"}),
        ],
    ),
    "elbv2.LBListener": Case(
        on_balancer,
        lambda n: HTTP | {"port": 80 + n, "defaultAction": answer("404")},
        look_at("listener"),
        [
            ({"port": 8080, "defaultAction": answer("503")}, {"Port": 8080}),
            (
                {"routingHttpResponseXFrameOptionsHeaderValue": "DENY"},
                {"routing.http.response.x_frame_options.header_value": "DENY"},
            ),
        ],
        ids=listeners,
    ),
    "elbv2.LBListenerRule": Case(
        on_listener,
        lambda n: {
            "priority": 10 + n,
            "action": answer("200"),
            "condition": [{"pathPattern": {"values": ["/static/*"]}}],
        },
        look_at("rule"),
        [
            ({"priority": 50}, {"Priority": "50"}),
            ({"condition": [{"hostHeader": {"values": ["a.example"]}}]}, {}),
        ],
        ids=rules,
    ),
    "elbv2.LBTargetGroupAttachment": Case(
        in_group,
        lambda n: {"targetId": f"10.0.0.{10 + n}", "port": 8080},
        look_at_target,
        [({}, {"Port": 8080})],
    ),
}
