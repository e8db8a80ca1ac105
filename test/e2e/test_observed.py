"""What patches and functions find in a composite and its resources, as they would in Crossplane."""

import json

import pytest
import yaml

from e2e.test_functions import events, observed, wanting
from harness.checks import only
from harness.compositions import composition, down, instance, pipeline, template, up, xrd
from harness.manifests import manifest, submit
from harness.refold import condition

NAME = "function-site"
SITE = (xrd("XSite"), pipeline("XSite", NAME, "function-auto-ready"), instance("XSite", "one"))
SIBLING = {"matchControllerRef": True}
NETWORK = {
    "vpc": manifest("ec2.VPC", "main", cidrBlock="10.0.0.0/16"),
    "subnet": manifest("ec2.Subnet", "a", cidrBlock="10.0.1.0/24", vpcIdSelector=SIBLING),
    "group": manifest("rds.SubnetGroup", "db", subnetIdSelector=SIBLING),
    "gateway": manifest("ec2.InternetGateway", "out", vpcIdRef={"name": "main"}),
}


@pytest.fixture
def serve(functions, refold):
    def start(answer):
        server = functions(NAME, answer)
        refold.env["REFOLD_FUNCTIONS"] = server.setting
        return server

    return start


def composite_of(request):
    return request["observed"]["composite"]["resource"]


def is_ready(request):
    return condition(composite_of(request), "Ready")["status"] == "True"


def assert_at_rest(refold):
    before = events(refold)
    refold.run("worker", "--once")
    assert events(refold) == before


def test_a_function_sees_its_composite_become_ready(refold, serve):
    user = {"user": manifest("iam.User", "ann")}
    function = serve(lambda request: wanting(request, user, status={"up": is_ready(request)}))
    submit(refold, "apply", *SITE)
    site, seen = refold.get("XSite", "one"), composite_of(function.calls[-1])
    assert not is_ready(function.calls[0])
    assert site["status"]["up"] is True
    assert condition(seen, "Synced")["status"] == "True"
    for field in ("generation", "creationTimestamp"):
        assert seen["metadata"][field] == site["metadata"][field]
    for field in ("compositionRef", "compositionRevisionRef", "resourceRefs"):
        assert seen["spec"][field] == site["status"][field]
    assert seen["spec"]["compositionUpdatePolicy"] == "Automatic"
    assert_at_rest(refold)


def test_a_function_that_contradicts_its_own_readiness_is_held(refold, serve):
    def contrary(request):
        response = wanting(request, {})
        ready = "READY_FALSE" if is_ready(request) else "READY_TRUE"
        response["desired"]["composite"] = {"ready": ready}
        return response

    function = serve(contrary)
    assert "never settle" in submit(refold, "apply", *SITE, status=1).stderr
    assert len(function.calls) < 20


@pytest.mark.parametrize("echoes", [False, True])
def test_a_function_sees_what_references_resolved_to(refold, serve, cloud, echoes):
    def network(request):
        seen = {name: each["resource"]["spec"] for name, each in observed(request).items()}
        specs = seen if echoes else {}
        return wanting(
            request, {n: each | {"spec": specs.get(n, each["spec"])} for n, each in NETWORK.items()}
        )

    function = serve(network)
    submit(refold, "apply", *SITE)
    seen = {n: each["resource"] for n, each in observed(function.calls[-1]).items()}
    ids = {name: each["status"]["atProvider"]["id"] for name, each in seen.items()}
    subnet, group, gateway = (seen[n]["spec"]["forProvider"] for n in list(NETWORK)[1:])
    assert (subnet["vpcId"], subnet["vpcIdRef"]) == (ids["vpc"], {"name": "main"})
    assert (group["subnetIds"], group["subnetIdRefs"]) == ([ids["subnet"]], [{"name": "a"}])
    assert gateway["vpcId"] == ids["vpc"]
    assert_at_rest(refold)


@pytest.mark.parametrize(("version", "listed"), [("v1beta1", True), ("v1beta2", False)])
def test_a_function_sees_blocks_in_the_form_of_their_version(refold, serve, cloud, version, listed):
    def block(**members):
        return [members] if listed else members

    scanning = block(scanOnPush=True)
    rule = {"applyServerSideEncryptionByDefault": block(sseAlgorithm="AES256")}
    encryption = "s3.BucketServerSideEncryptionConfiguration"
    wanted = {
        "images": manifest("ecr.Repository", "images", imageScanningConfiguration=scanning),
        "bucket": manifest("s3.Bucket", "files"),
        "encryption": manifest(encryption, "files", bucketSelector=SIBLING, rule=[rule]),
    }
    for each in wanted.values():
        each["apiVersion"] = each["apiVersion"].replace("v1beta1", version)
    function = serve(lambda request: wanting(request, wanted))
    submit(refold, "apply", *SITE)
    seen = {name: each["resource"] for name, each in observed(function.calls[-1]).items()}
    assert seen["images"]["spec"]["forProvider"]["imageScanningConfiguration"] == scanning
    assert seen["images"]["status"]["atProvider"]["imageScanningConfiguration"] == scanning
    assert seen["encryption"]["spec"]["forProvider"]["rule"] == [rule]
    assert_at_rest(refold)


def test_a_patch_reads_a_resolved_reference(refold):
    subnet = template("subnet", NETWORK["subnet"], up("spec.forProvider.vpcId", "status.vpc"))
    made = composition("XSite", template("vpc", NETWORK["vpc"]), subnet)
    submit(refold, "apply", SITE[0], made, SITE[2])
    vpc = only([each for each in refold.resources() if each["kind"] == "VPC"])
    assert refold.get("XSite", "one")["status"]["vpc"] == vpc["status"]["atProvider"]["id"]
    assert_at_rest(refold)


def test_a_patch_reads_the_label_of_a_composite_without_a_claim(refold):
    label = down("metadata.labels[crossplane.io/composite]", "spec.forProvider.tags.site")
    made = composition("XSite", template("vpc", NETWORK["vpc"], label))
    text = yaml.safe_dump_all([SITE[0], made, SITE[2]])
    vpc = yaml.safe_load(refold.run("render", "-f", "-", stdin=text).stdout)
    assert vpc["spec"]["forProvider"]["tags"] == {"site": "one"}


def test_a_pipeline_of_built_ins_may_only_fill_a_status(refold):
    made = pipeline("XSite", "environment-configs", "patch-and-transform", "auto-ready")
    combine = {
        "strategy": "string",
        "variables": [{"fromFieldPath": "zone"}],
        "string": {"type": "Format", "fmt": "in %s"},
    }
    patch = {"type": "CombineToComposite", "combine": combine, "toFieldPath": "status.place"}
    inputs = [
        {"spec": {"defaultData": {"zone": "north"}}},
        {"environment": {"patches": [patch]}},
        {"ttl": "5m"},
    ]
    for step, given in zip(made["spec"]["pipeline"], inputs, strict=True):
        step["input"] = given
    submit(refold, "apply", SITE[0], made, SITE[2])
    site = refold.get("XSite", "one")
    assert (site["status"]["place"], condition(site, "Ready")["status"]) == ("in north", "True")
    rendered = refold.run("render", "-f", "-", stdin=yaml.safe_dump_all([SITE[0], made, SITE[2]]))
    assert (rendered.stdout, "compose no resources" in rendered.stderr) == ("", True)


@pytest.mark.parametrize("function", ["auto-ready", "patch-and-transform"])
def test_a_pipeline_of_built_ins_that_does_nothing_is_refused(refold, function):
    made = pipeline("XSite", function)
    if function == "patch-and-transform":
        made["spec"]["pipeline"][0]["input"] = {"resources": []}
    refused = refold.run("validate", "-f", "-", stdin=json.dumps(made), status=2)
    assert "it has no resources" in refused.stderr


@pytest.mark.parametrize(
    ("given", "status", "words"),
    [
        ({"celHealthCheckCustomization": {"a": "true"}}, 0, "ignores CEL health"),
        ({"tll": "5m"}, 2, "tll: unknown field"),
    ],
)
def test_an_input_that_auto_ready_ignores_is_reported(refold, given, status, words):
    made = pipeline("XSite", "patch-and-transform", "auto-ready")
    patching, readiness = made["spec"]["pipeline"]
    patching["input"] = {"resources": [template("vpc", NETWORK["vpc"])]}
    readiness["input"] = given
    assert words in refold.run("validate", "-f", "-", stdin=json.dumps(made), status=status).stderr
