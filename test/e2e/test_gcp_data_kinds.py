"""What the generic tests can't see of GCP's keys, secrets, DNS, datasets, repositories and objects."""

import base64
import json

import pytest

from harness.checks import assert_all_ready, clear_line, only
from harness.compositions import composition, instance, template, xrd
from harness.gcp import PROJECT, ReplyError
from harness.gcp_manifests import ANN, VIEWER, account, email, resource
from harness.kind_cases.gcp import on_bucket, on_topic
from harness.kind_cases.gcp_data import in_ring, versions
from harness.kind_cases.gcp_data import secret as parent_secret
from harness.kind_cases.gcp_project import in_zone
from harness.manifests import submit
from harness.refold import external_name
from harness.secrets import MARKER, assert_nowhere, revealed, secret
from harness.tasks import Managed

IN_PROJECT = f"projects/{PROJECT}"
VALUE = {"name": "db", "namespace": "default", "key": "word"}
CONNECTED = {"writeConnectionSecretToRef": {"name": "out", "namespace": "default"}}


@pytest.fixture
def endpoint():
    """These tests need no AWS, so they start no moto."""
    return "http://127.0.0.1:1"


@pytest.fixture(autouse=True)
def project(refold, gcp):
    refold.env["GOOGLE_CLOUD_PROJECT"] = PROJECT


def make(kind, called="thing", spec=None, **fields):
    service, short = kind.split(".")
    made = resource(short, called) | {"apiVersion": f"{service}.gcp.upbound.io/v1beta1"}
    return made | {"spec": {"forProvider": fields} | (spec or {})}


def settle(refold, gcp, *manifests):
    """Applies them, and sees that a sweep then writes nothing."""
    submit(refold, "apply", *manifests)
    before = len(gcp.writes)
    refold.run("worker", "--once")
    assert gcp.writes[before:] == []


def held(gcp, api):
    return gcp.services[api].objects


def users(tasks, kind):
    found = Managed(tasks, kind, {"project": PROJECT, "_name": "thing"}).do("users")
    return [each["what"] for each in found["result"]]


def test_a_full_name_gives_its_project(refold, gcp):
    refold.env["GOOGLE_CLOUD_PROJECT"] = "another-project"
    topic = on_topic(gcp)["topic"]
    settle(refold, gcp, make("pubsub.TopicIAMMember", topic=topic, role=VIEWER, member=ANN))
    assert gcp.grants(topic) == [(VIEWER, ANN, "")]
    assert external_name(only(refold.resources())) == f"{topic}/{VIEWER}/{ANN}"


def test_a_name_from_another_collection_is_refused(refold, gcp):
    on_topic(gcp)
    wrong = f"{IN_PROJECT}/subscriptions/parent"
    member = make("pubsub.TopicIAMMember", topic=wrong, role=VIEWER, member=ANN)
    clear_line(submit(refold, "apply", member, status=1), "is not a name of the form")
    assert gcp.writes == []


def test_a_service_is_disabled_only_on_request(refold, gcp):
    gke = make("cloudplatform.ProjectService", "gke", service="container.googleapis.com")
    fields = {"service": "compute.googleapis.com", "disableOnDestroy": True}
    compute = make("cloudplatform.ProjectService", **fields)
    submit(refold, "apply", gke, compute)
    submit(refold, "delete", gke)
    clear_line(submit(refold, "delete", compute, status=1), "set disableDependentServices")
    assert len(held(gcp, "serviceusage")) == 2
    compute = make("cloudplatform.ProjectService", **fields, disableDependentServices=True)
    submit(refold, "apply", compute)
    submit(refold, "delete", compute)
    assert held(gcp, "serviceusage") == {}


def test_a_deleted_role_comes_back_with_the_new_permissions(refold, gcp):
    role = make("cloudplatform.ProjectIAMCustomRole", permissions=["iam.roles.delete"])
    submit(refold, "apply", role)
    submit(refold, "delete", role)
    settle(refold, gcp, make("cloudplatform.ProjectIAMCustomRole", permissions=["iam.roles.get"]))
    shown = only(list(held(gcp, "iam").values()))
    assert (shown.get("deleted"), shown["includedPermissions"]) == (None, ["iam.roles.get"])


def test_a_private_key_reaches_only_its_secret(refold, gcp):
    key = make("cloudplatform.ServiceAccountKey", spec=CONNECTED, serviceAccountId=email("runner"))
    submit(refold, "apply", account())
    settle(refold, gcp, key)
    assert_nowhere(refold, "PRIVATE-0000")
    shown = revealed(refold, "out")
    assert json.loads(shown["private_key"])["private_key"].startswith("PRIVATE-0000")
    assert base64.b64decode(shown["attribute.private_key"]) == shown["private_key"]


def test_a_deleted_key_stops_rotating_and_loses_every_version(refold, gcp):
    ring = in_ring(gcp)["keyRing"]
    key = make("kms.CryptoKey", keyRing=f"{PROJECT}/global/ring", rotationPeriod="90000s")
    settle(refold, gcp, key)
    objects, name = held(gcp, "cloudkms"), f"{ring}/cryptoKeys/thing"
    second = f"{name}/cryptoKeyVersions/2"
    objects[second] = {"name": second, "state": "DISABLED"}
    submit(refold, "delete", key)
    assert not objects[name].keys() & {"rotationPeriod", "nextRotationTime"}
    assert [each["state"] for each in objects.values() if "state" in each] == 2 * [
        "DESTROY_SCHEDULED"
    ]
    again = submit(refold, "apply", key, flags=("--adopt",), status=1)
    assert "its primary version is about to be destroyed" in again.stderr


def test_a_keys_protection_level_cannot_change(refold, gcp):
    template = {"algorithm": "GOOGLE_SYMMETRIC_ENCRYPTION", "protectionLevel": "HSM"}
    ring = in_ring(gcp)
    submit(refold, "apply", make("kms.CryptoKey", **ring))
    edited = make("kms.CryptoKey", **ring, versionTemplate=template)
    clear_line(submit(refold, "apply", edited, status=1), "can't change from SOFTWARE")
    assert len(gcp.writes) == 1


def version_of(gcp, **fields):
    name = parent_secret(gcp)
    return make("secretmanager.SecretVersion", secret=name, secretDataSecretRef=VALUE, **fields)


def test_anothers_version_is_not_taken_after_a_lost_create(refold, gcp):
    def another_writes_instead(call):
        if call.verb == "addVersion":
            gcp.before = lambda _: None
            gcp.request("POST", f"/v1/{call.path}:addVersion", {"payload": {"data": "b3RoZXI="}})
            raise ReplyError(503, {"error": {"code": 503, "status": "UNAVAILABLE"}})

    gcp.before = another_writes_instead
    refold.env["REFOLD_CALL_TIMEOUT"] = "1s"
    submit(refold, "apply", secret(word=MARKER), version_of(gcp))
    assert list(gcp.services["secretmanager"].payloads.values()) == [b"other", MARKER.encode()]
    assert external_name(
        refold.get("SecretVersion.secretmanager.gcp.upbound.io", "thing")
    ).endswith("/versions/2")
    assert_nowhere(refold, MARKER)


@pytest.mark.parametrize(("policy", "state"), [("DISABLE", "DISABLED"), ("ABANDON", "ENABLED")])
def test_a_version_can_outlive_its_resource(refold, gcp, policy, state):
    version = version_of(gcp, deletionPolicy=policy)
    submit(refold, "apply", secret(word="a"), version)
    submit(refold, "delete", version)
    assert only(list(versions(gcp).values()))["state"] == state


def test_protection_counts_in_init_provider(refold, gcp):
    manifest = make("secretmanager.Secret", replication=[{"auto": [{}]}])
    manifest["spec"]["initProvider"] = {"deletionProtection": True}
    submit(refold, "apply", manifest)
    clear_line(submit(refold, "delete", manifest, status=1), "deletionProtection")


def test_a_protected_secret_stays(refold, gcp):
    fields = {"replication": [{"auto": [{}]}], "expireTime": "2032-01-01T02:00:00.000+02:00"}
    manifest = make("secretmanager.Secret", **fields, deletionProtection=True)
    settle(refold, gcp, manifest)
    clear_line(submit(refold, "delete", manifest, status=1), "deletionProtection")
    assert only(list(held(gcp, "secretmanager").values()))["expireTime"] == "2032-01-01T00:00:00Z"


def test_a_sweep_lists_secrets_whose_names_have_the_projects_number(refold, gcp):
    secrets = [make("secretmanager.Secret", f"s{n}", replication={"auto": {}}) for n in range(4)]
    submit(refold, "apply", *secrets)
    gcp.calls.clear()
    refold.run("worker", "--once")
    assert [call.verb for call in gcp.calls] == ["list"]


def test_records_settle_in_any_spelling(refold, gcp):
    zone = in_zone(gcp)
    data = {
        "TXT": ["v=spf1 -all", '"Two Words" "b"'],
        "AAAA": ["2001:DB8:0:0:0:0:0:1"],
        "MX": ["10 Mail.example.com.", "20 b.example.com."],
    }

    def sets():
        return [
            make(
                "dns.RecordSet",
                key.lower(),
                **zone,
                name="WWW.example.com.",
                type=key,
                rrdatas=each,
            )
            for key, each in data.items()
        ]

    settle(refold, gcp, *sets())
    data["TXT"][1] = '"two words" "b"'
    settle(refold, gcp, *sets())
    [change] = [call for call in gcp.writes if "additions" in call.body]
    assert change.body["additions"][0]["rrdatas"] == ['"v=spf1" "-all"', '"two words" "b"']


def test_a_record_set_changes_between_data_and_a_policy(refold, gcp):
    place = in_zone(gcp) | {"name": "a.example.com.", "type": "A"}
    policy = {"enableGeoFencing": False, "wrr": [{"weight": 1, "rrdatas": ["10.0.0.2"]}]}
    for fields in {"rrdatas": ["10.0.0.1"]}, {"routingPolicy": policy}, {"rrdatas": ["10.0.0.3"]}:
        settle(refold, gcp, make("dns.RecordSet", **place, **fields))
        shown = held(gcp, "dns")[f"{IN_PROJECT}/managedZones/parent/rrsets/a.example.com./A"]
        assert {name for name in ("rrdatas", "routingPolicy") if shown.get(name)} == fields.keys()


def test_a_zones_own_name_servers_are_left(refold, gcp):
    apex = make("dns.RecordSet", **in_zone(gcp), name="example.com.", type="NS", ttl=60)
    submit(refold, "apply", apex, flags=("--adopt",))
    submit(refold, "delete", apex)
    assert held(gcp, "dns")[f"{IN_PROJECT}/managedZones/parent/rrsets/example.com./NS"]["ttl"] == 60


def test_a_zone_is_kept_by_records(refold, gcp, gcp_tasks):
    network = {"networks": [{"networkUrl": f"{IN_PROJECT}/global/networks/a"}]}
    fields = {"dnsName": "a.com.", "visibility": "private", "privateVisibilityConfig": [network]}
    zone = make("dns.ManagedZone", **fields)
    settle(refold, gcp, zone)
    records = {"name": "sub.a.com.", "type": "NS", "rrdatas": ["ns.b.com."]}
    gcp.request("POST", f"/dns/v1/{IN_PROJECT}/managedZones/thing/rrsets", records)
    assert users(gcp_tasks, "dns.ManagedZone") == ["the NS record sub.a.com."]
    clear_line(submit(refold, "delete", zone, status=1), "set forceDestroy")
    zone = make("dns.ManagedZone", **fields, forceDestroy=True)
    submit(refold, "apply", zone)
    submit(refold, "delete", zone)
    assert held(gcp, "dns") == {}


def test_a_dataset_takes_roles_by_either_name_and_is_kept_by_tables(refold, gcp, gcp_tasks):
    access = [{"role": "roles/bigquery.dataOwner", "userByEmail": "Ann@example.com"}]
    access += [{"role": "READER", "iamMember": who} for who in ("group:a@b.com", "allUsers")]
    dataset = make("bigquery.Dataset", access=access, defaultTableExpirationMs=0)
    settle(refold, gcp, dataset)
    table = {"tableReference": {"tableId": "orders"}}
    gcp.request("POST", f"/bigquery/v2/{IN_PROJECT}/datasets/thing/tables", table)
    assert users(gcp_tasks, "bigquery.Dataset") == ["the table orders"]
    clear_line(submit(refold, "delete", dataset, status=1), "set deleteContentsOnDestroy")
    assert len(held(gcp, "bigquery")) == 2


def test_a_plan_names_the_harm_of_a_policy_that_deletes_images(refold, gcp):
    def repository(*policies):
        return make(
            "artifact.RegistryRepository",
            location="us",
            format="docker",
            cleanupPolicies=list(policies),
        )

    keep = {"id": "new", "action": "KEEP", "condition": [{"newerThan": "2d"}]}
    submit(refold, "apply", repository())
    settle(refold, gcp, repository(keep))
    drop = {"id": "old", "action": "DELETE", "condition": {"olderThan": "30d"}}
    assert "loses the versions" in submit(refold, "plan", repository(keep, drop)).stdout
    assert "loses" not in submit(refold, "plan", repository()).stdout
    assert only(list(held(gcp, "artifactregistry").values()))["cleanupPolicies"] == {
        "new": keep | {"condition": {"newerThan": "172800s"}}
    }


def test_a_claims_repository_is_found_after_the_log_is_lost(refold, gcp):
    repository = make("artifact.RegistryRepository", location="us", format="DOCKER")
    claimed = (
        xrd("XImages", "Images"),
        composition("XImages", template("images", repository)),
        instance("Images", "shop"),
    )
    submit(refold, "apply", *claimed)
    refold.env["REFOLD_LOG"] += "-next"
    submit(refold, "apply", *claimed, status=1)
    submit(refold, "apply", *claimed, flags=("--adopt",))
    only(list(held(gcp, "artifactregistry")))


def test_an_objects_content_is_put_back_with_what_others_set(refold, gcp):
    submit(
        refold, "apply", make("storage.BucketObject", **on_bucket(gcp), name="a", content="ours")
    )
    stored = gcp.services["storage"].contents["parent"]
    ours = stored[0]["md5Hash"]
    stored[0] |= {"md5Hash": "b3RoZXI=", "cacheControl": "no-store"}
    refold.run("worker", "--once")
    assert (only(stored)["md5Hash"], stored[0]["cacheControl"]) == (ours, "no-store")
    assert_all_ready(refold, 1)


def test_a_content_type_cannot_add_a_header(refold, gcp):
    fields = on_bucket(gcp) | {"name": "a", "content": "b", "contentType": "a/b\r\nX-Y: z"}
    clear_line(
        submit(refold, "apply", make("storage.BucketObject", **fields), status=1), "line break"
    )
    assert gcp.writes == []
