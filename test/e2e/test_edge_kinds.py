"""Load balancing, certificates, CloudFront and scaling: what the tests of every kind can't see."""

import pytest

from harness.cloud import Cloud
from harness.field_cases.acm import self_signed
from harness.field_cases.elbv2 import OIDC
from harness.kind_cases import CASES
from harness.kind_cases.elbv2 import HTTP, answer, in_zones, on_balancer, on_listener
from harness.manifests import submit
from harness.refold import condition
from harness.secrets import secret
from harness.tasks import REGION, Managed, kind_file


def manifest(kind, **fields):
    file = kind_file(kind)
    return {
        "apiVersion": f"{file['group']}/{file['versions'][-1]}",
        "kind": file["kind"],
        "metadata": {"name": "it"},
        "spec": {"forProvider": fields | {"region": REGION}},
    }


def made(tasks, kind, **inputs):
    return tasks.make(kind, **CASES[kind].parents(tasks) | CASES[kind].inputs(0) | inputs)


def rewrite(proxy, call, old, new):
    def action(_, act):
        reply = act()
        reply.body = reply.body.replace(old, new)
        return reply

    proxy.when(call).do(action)


def test_a_balancer_ignores_the_settings_of_other_types(refold, tasks, proxy):
    settings = {"idleTimeout": 90, "enableHttp2": True, "enableCrossZoneLoadBalancing": True}
    submit(
        refold,
        "apply",
        manifest("elbv2.LB", loadBalancerType="network", **settings, **in_zones(tasks)),
    )
    [call] = proxy.calls_to("ModifyLoadBalancerAttributes")
    assert call.values(r".*\.Key") == ["load_balancing.cross_zone.enabled"]
    shown = refold.get("lb", "it")["status"]["atProvider"]
    assert shown["arn"].endswith(f":loadbalancer/{shown['arnSuffix']}")


def test_a_balancer_may_name_its_subnets_twice_as_an_export_does(refold, tasks, proxy):
    subnets = in_zones(tasks)["subnets"]
    mapping = [{"subnetId": each} for each in reversed(subnets)]
    for wrong in ({}, {"subnets": subnets[:1], "subnetMapping": mapping}):
        refused = submit(refold, "apply", manifest("elbv2.LB", **wrong), status=2)
        assert "subnetMapping" in refused.stderr
    proxy.calls.clear()
    submit(refold, "apply", manifest("elbv2.LB", subnets=subnets, subnetMapping=mapping))
    refold.run("worker", "--once")
    [call] = proxy.writes
    assert sorted(call.values(r"Subnet.*")) == sorted(subnets)


def test_a_listener_never_takes_over_the_one_on_its_port(tasks, proxy):
    inputs = on_balancer(tasks) | HTTP | {"defaultAction": answer("404")}
    theirs, ours = (
        tasks.make("elbv2.LBListener", **inputs),
        Managed(tasks, "elbv2.LBListener", inputs),
    )
    assert ours.do("find")["found"]["presence"] == "absent"
    assert theirs.id in ours.attempt("create")["message"]
    assert len(proxy.calls_to("CreateListener")) == 1


def test_a_rule_without_a_priority_goes_last(tasks):
    inputs = on_listener(tasks) | CASES["elbv2.LBListenerRule"].inputs(0)
    tasks.make("elbv2.LBListenerRule", **inputs)
    del inputs["priority"]
    assert tasks.make("elbv2.LBListenerRule", **inputs).fields["priority"] == 11


def test_a_new_client_secret_reaches_the_rule(refold, tasks, proxy):
    oidc = OIDC | {"clientSecretSecretRef": {"name": "oidc", "namespace": "default", "key": "key"}}
    actions = [{"type": "authenticate-oidc", "authenticateOidc": oidc}, *answer("200")]
    inputs = on_listener(tasks) | CASES["elbv2.LBListenerRule"].inputs(0) | {"action": actions}
    proxy.calls.clear()
    for value in ("first-secret", "first-secret", "second-secret"):
        submit(
            refold, "apply", secret("oidc", key=value), manifest("elbv2.LBListenerRule", **inputs)
        )
    assert [call.values(".*ClientSecret") for call in proxy.writes] == [
        ["first-secret"],
        ["second-secret"],
    ]
    assert "-secret" not in str(refold.history("lblistenerrule", "it"))


def test_a_certificate_is_ready_once_it_shows_its_records(tasks, proxy):
    it = made(tasks, "acm.Certificate")
    [record] = it.fields["domainValidationOptions"]
    assert (record["domainName"], record["resourceRecordType"]) == ("www0.example.com", "CNAME")
    rewrite(proxy, "DescribeCertificate", b'"ResourceRecord"', b'"Later"')
    assert [it.read()["found"]["presence"] for _ in range(2)] == ["pending", "ready"]


def test_a_certificate_is_imported_again_under_its_arn(tasks):
    first, second = (
        dict(zip(("certificateBody", "privateKeySecretRef"), self_signed(name), strict=True))
        for name in ("a.example", "b.example")
    )
    it = tasks.make("acm.Certificate", **first)
    assert it.converge(**second) == ["import"]
    assert it.fields["domainName"] == "b.example"


def test_a_validation_waits_for_its_certificate_and_writes_nothing(refold, tasks, proxy):
    certificate = made(tasks, "acm.Certificate")
    record = certificate.fields["domainValidationOptions"][0]["resourceRecordName"]
    inputs = {"certificateArn": certificate.id, "validationRecordFqdns": ["other.example.com"]}
    it = Managed(tasks, "acm.CertificateValidation", inputs)
    assert record.rstrip(".") in it.attempt("create")["message"]

    proxy.calls.clear()
    inputs["validationRecordFqdns"] = [record]
    it.create()
    assert it.read()["found"]["presence"] == "pending"

    def issued(_, act):
        reply = act()
        reply.body = reply.body.replace(b"PENDING_VALIDATION", b"ISSUED")
        return reply

    proxy.when("DescribeCertificate", times=None).do(issued)
    submit(refold, "apply", manifest(it.kind, **inputs))
    assert condition(refold.get("certificatevalidation", "it"), "Ready")["status"] == "True"
    submit(refold, "delete", manifest(it.kind, **inputs))
    assert (refold.resources(), proxy.writes) == ([], [])


def test_a_distribution_is_deleted_once_its_disabling_is_deployed(tasks, proxy):
    it = made(tasks, "cloudfront.Distribution")
    proxy.calls.clear()
    assert it.attempt("delete")["outcome"] == "partly"
    rewrite(proxy, "GetDistribution", b"Deployed", b"InProgress")
    assert it.attempt("delete")["fault"] == "not_yet"
    it.do("delete")
    assert [call.operation for call in proxy.writes] == ["UpdateDistribution", "DeleteDistribution"]


@pytest.mark.parametrize(
    ("inputs", "presence"), [({}, "pending"), ({"waitForDeployment": False}, "ready")]
)
def test_a_distribution_waits_for_its_deployment(tasks, proxy, inputs, presence):
    it = made(tasks, "cloudfront.Distribution", **inputs)
    rewrite(proxy, "GetDistribution", b"Deployed", b"InProgress")
    assert it.read()["found"]["presence"] == presence


def test_an_update_keeps_what_a_distributions_manifest_omits(tasks):
    it = made(tasks, "cloudfront.Distribution", webAclId="theirs")
    it.converge(webAclId=None, comment="new")
    assert (it.fields["webAclId"], it.fields["comment"]) == ("theirs", "new")


def test_a_group_is_emptied_before_it_is_deleted(tasks, proxy):
    it = made(tasks, "autoscaling.AutoscalingGroup", minSize=1)
    scaling = Cloud(tasks.endpoint).client("autoscaling", REGION)
    assert scaling.describe_auto_scaling_instances()["AutoScalingInstances"]
    proxy.calls.clear()
    it.do("delete")
    assert [call.operation for call in proxy.writes] == [
        "UpdateAutoScalingGroup",
        "DeleteAutoScalingGroup",
    ]


def test_a_bound_in_another_spelling_holds_still(refold, tasks, proxy):
    step = {
        "metricIntervalLowerBound": "10.0",
        "metricIntervalUpperBound": "",
        "scalingAdjustment": 1,
    }
    steps = {"adjustmentType": "ChangeInCapacity", "stepAdjustment": [step]}
    target = CASES["appautoscaling.Policy"].parents(tasks)
    submit(
        refold,
        "apply",
        manifest("appautoscaling.Policy", stepScalingPolicyConfiguration=steps, **target),
    )
    refold.run("worker", "--once")
    assert len(proxy.calls_to("PutScalingPolicy")) == 1
