"""Each kind's object is made and orphaned, and `discover` then gives a manifest that adopts it."""

import json
import re
from dataclasses import replace

import pytest
from botocore import xform_name

from harness.kind_cases import WRITELESS
from harness.life import Thing
from harness.manifests import submit
from harness.refold import external_name
from harness.sites import AwsSite, GcpSite
from harness.tasks import KIND_PATHS, PROJECT, REGION, Managed, kind_file

KINDS = sorted(KIND_PATHS.keys() - WRITELESS.keys())
LISTED = [kind for kind in KINDS if "unlisted" not in kind_file(kind)["discover"]]
# No read shows a field that their manifests need.
ONLY_OBSERVED = {"ecs.TaskDefinition", "lambda.LayerVersion", "secretsmanager.SecretVersion"}


@pytest.fixture
def site(request, kind, monkeypatch):
    get = request.getfixturevalue
    if ".gcp." in kind_file(kind)["group"]:
        get("refold").env["GOOGLE_CLOUD_PROJECT"] = PROJECT
        return GcpSite(get("gcp"))
    tagged = Managed.__init__

    def as_by_hand(self, *args, **more):
        tagged(self, *args, **more)
        self.owner_tags["log"] = ""

    monkeypatch.setattr(Managed, "__init__", as_by_hand)
    return AwsSite(get("tasks"), get("cloud"), get("proxy"))


def full_name(file):
    return f"{file['kind']}.{file['group']}"


def discover(refold, it):
    """The kind, and those that it refers to."""
    fields = [field or {} for field in it.file["fields"].values()]
    targets = {field["ref"]["to"] for field in fields if "ref" in field} & set(LISTED)
    kinds = [full_name(kind_file(kind)) for kind in {it.kind, *targets}]
    region = it.region or it.inputs.get("region") or it.inputs.get("location") or REGION
    region = it.inputs["keyRing"].split("/")[3] if "keyRing" in it.inputs else region
    done = refold.run("discover", *kinds, "--region", region.lower(), "-o", "json")
    found = json.loads(done.stdout)["items"]
    group = it.file["group"] + "/"
    own = [e for e in found if e["kind"] == it.file["kind"] and e["apiVersion"].startswith(group)]
    return found, own


def test_every_kind_says_how_it_is_discovered():
    assert [kind for kind in KIND_PATHS if "discover" not in kind_file(kind)] == []


def made(refold, site, kind, proxy):
    case, file = site.cases[kind], kind_file(kind)
    inputs = case.parents(site.builder) | case.inputs(0)
    if "queueUrl" in inputs:  # as moto lists it
        inputs["queueUrl"] = re.sub("https://[^/]*", proxy.url, inputs["queueUrl"])
    it = Thing(kind, file, inputs, None if file.get("global") else REGION)
    submit(refold, "apply", *it.manifests("thing", deletionPolicy="Orphan"))
    for edit, _ in case.edits[:1]:
        it = it.edited(edit)
        submit(refold, "apply", *it.manifests("thing", deletionPolicy="Orphan"))
    return replace(it, id=external_name(refold.get(full_name(file), "thing")))


def state_of(it):
    """As far as upstream's fields are the provider's arguments in camel case."""
    rules = it.file["discover"]
    names = {"_id": "id", "_name": "name"} | rules.get("attributes", {})
    inputs = {"id": it.id, "_id": it.id, "region": it.region} | it.inputs
    if it.file["naming"] == "user":
        inputs["_name"] = it.id
    fields = it.file["fields"].items()
    inputs = {k: "thing" for k, field in fields if (field or {}).get("default") == "$name"} | inputs
    attributes = {names.get(k) or xform_name(k): v for k, v in inputs.items()}
    type_ = rules["terraform"] if isinstance(rules["terraform"], str) else rules["terraform"][0]
    resource = {"type": type_, "name": "stated", "instances": [{"attributes": attributes}]}
    return json.dumps({"version": 4, "resources": [resource]})


def from_state(refold, it):
    args = "discover", full_name(it.file), "--from-state", "-", "-o", "json"
    return json.loads(refold.run(*args, stdin=state_of(it)).stdout)["items"]


def check_adoption(refold, kind, found, mine):
    assert ("managementPolicies" in mine["spec"]) == (kind in ONLY_OBSERVED)
    report = json.loads(submit(refold, "plan", *found, flags=("--adopt", "-o", "json")).stdout)
    assert report["problems"] == []
    steps = sorted((each["action"], str(each["fields"])) for each in report["changes"])
    expected = ["observe" if "managementPolicies" in each["spec"] else "adopt" for each in found]
    assert steps == [(action, "[]") for action in sorted(expected)]


@pytest.mark.sampled(1, rest_optimised=True)
@pytest.mark.parametrize("kind", KINDS)
def test_a_discovered_object_is_adopted_as_it_is(refold, site, kind, proxy):
    it = made(refold, site, kind, proxy)
    assert from_state(refold, it) == []
    _, others = discover(refold, it) if kind in LISTED else ([], [])
    refold.run("delete", full_name(it.file), "thing")
    (mine,) = from_state(refold, it)
    check_adoption(refold, kind, [mine], mine)
    if kind in LISTED:
        found, own = discover(refold, it)
        (mine,) = (each for each in own if each not in others)
        check_adoption(refold, kind, found, mine)


def the_only(refold, *args):
    (found,) = json.loads(refold.run("discover", *args, "-o", "json").stdout)["items"]
    return found


def test_a_zero_that_is_not_the_clouds_default_is_stated(refold, cloud):
    s3 = cloud.client("s3", REGION)
    s3.create_bucket(Bucket="cold", CreateBucketConfiguration={"LocationConstraint": REGION})
    move = {"Days": 0, "StorageClass": "GLACIER"}
    rule = {"ID": "now", "Status": "Enabled", "Filter": {"Prefix": "a/"}, "Transitions": [move]}
    s3.put_bucket_lifecycle_configuration(Bucket="cold", LifecycleConfiguration={"Rules": [rule]})
    found = the_only(refold, "bucketlifecycleconfiguration", "--region", REGION)
    (shown,) = found["spec"]["forProvider"]["rule"]
    assert shown["transition"] == [{"days": 0, "storageClass": "GLACIER"}]


def test_a_rule_for_old_versions_stays_so_when_its_list_is_edited(refold, gcp):
    """Without its condition of 0 days, the rule would delete the live objects too."""
    refold.env["GOOGLE_CLOUD_PROJECT"] = PROJECT
    url = "https://storage.googleapis.com/storage/v1/b"
    condition = {"daysSinceNoncurrentTime": 0, "matchesPrefix": ["logs/"]}
    rule = {"action": {"type": "Delete"}, "condition": condition}
    bucket = {"name": "kept", "location": "EU", "lifecycle": {"rule": [rule]}}
    gcp.request("POST", f"{url}?project={PROJECT}", bucket)
    found = the_only(refold, "bucket", "--cloud", "gcp", "--region", "europe")
    check_adoption(refold, "storage.Bucket", [found], found)
    submit(refold, "apply", found, flags=("--adopt",))
    colder = {"type": "SetStorageClass", "storageClass": "COLDLINE"}
    rules = found["spec"]["forProvider"]["lifecycleRule"]
    rules.append({"action": colder, "condition": {"age": 30}})
    submit(refold, "apply", found)
    first, _ = gcp.request("GET", f"{url}/kept")["lifecycle"]["rule"]
    assert first == rule
