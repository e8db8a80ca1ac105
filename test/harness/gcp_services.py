"""Pub/Sub and Cloud Storage for the fake in gcp/. A method is named RESOURCE_VERB."""

import base64
import hashlib
import itertools
import re
from dataclasses import replace

from harness.gcp.api import labelled, page, patched
from harness.gcp.protocol import insist, require

DURATIONS = ("messageRetentionDuration", "ttl", "minimumBackoff", "maximumBackoff", "maxDuration")
FIXED = {"name", "topic", "filter", "enableMessageOrdering", "tags"}
SUBSCRIPTION = {
    "ackDeadlineSeconds": 10,
    "messageRetentionDuration": "604800s",
    "expirationPolicy": {"ttl": "2678400s"},
    "pushConfig": {},
    "state": "ACTIVE",
}
BLOCK_DEFAULTS = {
    "retryPolicy": {"minimumBackoff": "10s", "maximumBackoff": "600s"},
    "deadLetterPolicy": {"maxDeliveryAttempts": 5},
    "bigqueryConfig": {"state": "ACTIVE"},
    "cloudStorageConfig": {"state": "ACTIVE", "maxDuration": "300s"},
}
BUCKET = {
    "location": "US",
    "storageClass": "STANDARD",
    "iamConfiguration": {
        "uniformBucketLevelAccess": {"enabled": False},
        "publicAccessPrevention": "inherited",
    },
    "softDeletePolicy": {"retentionDurationSeconds": "604800"},
}


def as_proto(value, name=""):
    """Without default values, and with durations respelled."""
    if isinstance(value, list):
        return [as_proto(item) for item in value]
    if name in DURATIONS:
        return re.sub(r"(\.000)?000000$|000$", "", f"{float(value[:-1]):.9f}") + "s"
    if isinstance(value, dict) and name != "labels":
        given = {key: each for key, each in value.items() if each or each == {}}
        return {
            key: as_proto(each, key)
            for key, each in given.items()
            if not (isinstance(each, str) and each.endswith("_UNSPECIFIED"))
        }
    return value


def filled_in(subscription):
    """As Google's reads show it."""
    shown = SUBSCRIPTION | subscription
    for name in BLOCK_DEFAULTS.keys() & shown.keys():
        shown[name] = BLOCK_DEFAULTS[name] | shown[name]
    attributes = shown["pushConfig"].get("attributes", {})
    if attributes.pop("x-goog-version", None) and not attributes:
        del shown["pushConfig"]["attributes"]
    return shown


class PubSub:
    def __init__(self, gcp):
        self.gcp = gcp
        self.objects = {}  # topics and subscriptions, by full name

    def inventory(self):
        return list(self.objects)

    def _find(self, name):
        short = name.rpartition("/")[2]
        require(name in self.objects, f"Resource not found (resource={short}).", 404)
        return self.objects[name]

    def _store(self, name, resource):
        resource = as_proto(resource) | {"name": name}
        resource.pop("tags", None)  # input only
        if "/subscriptions/" in name:
            resource = filled_in(resource)
            ways = ("pushConfig", "bigqueryConfig", "cloudStorageConfig")
            require(sum(bool(resource.get(way)) for way in ways) < 2, "Only one delivery type")
        self.objects[name] = labelled(resource)
        return resource

    def topics_get(self, call):
        return self._find(call.target)

    def topics_create(self, call):
        _, project, _, name = call.target.split("/")
        self.gcp.known_project(project)
        require(re.fullmatch(r"(?!goog)[A-Za-z][-\w.~+%]{2,254}", name), "Invalid resource name")
        require(call.target not in self.objects, "Resource already exists in the project", 409)
        return self._store(call.target, call.body)

    def subscriptions_create(self, call):
        self._find(call.body["topic"])
        return self.topics_create(call)

    def topics_patch(self, call):
        mask = call.body["updateMask"].split(",")
        require(all(mask) and not FIXED & set(mask), "Invalid update_mask")
        given = call.body["topic" if "/topics/" in call.target else "subscription"]
        return self._store(call.target, self._find(call.target) | {n: given.get(n) for n in mask})

    def topics_delete(self, call):
        del self.objects[self._find(call.target)["name"]]
        self.gcp.policies.pop(call.target, None)
        for each in self.objects.values():
            if each.get("topic") == call.target:
                each["topic"] = "_deleted-topic_"
        return {}

    def _list(self, call, kind):
        found = [v for k, v in self.objects.items() if k.startswith(f"{call.target}/{kind}/")]
        return page(call, kind, found, "pageSize")

    def topics_list(self, call):
        return self._list(call, "topics")

    def subscriptions_list(self, call):
        return self._list(call, "subscriptions")

    def topics_get_policy(self, call):
        return self.gcp.get_policy_of(self._find(call.target)["name"], call)

    def topics_set_policy(self, call):
        return self.gcp.set_policy_of(self._find(call.target)["name"], call)

    subscriptions_get_policy = topics_get_policy
    subscriptions_set_policy = topics_set_policy
    subscriptions_get = topics_get
    subscriptions_patch = topics_patch
    subscriptions_delete = topics_delete


def as_stored(bucket):
    """With what Google adds to a bucket, and without what it drops."""
    if "-" in bucket["location"]:
        bucket["locationType"] = "region"
        bucket.pop("rpo", None)
    else:
        bucket = {"locationType": "multi-region", "rpo": "DEFAULT"} | bucket
    if bucket.get("autoclass", {}).get("enabled"):
        bucket["autoclass"] = {"terminalStorageClass": "NEARLINE"} | bucket["autoclass"]
    if not bucket.get("lifecycle", {}).get("rule"):
        bucket.pop("lifecycle", None)
    access = bucket["iamConfiguration"]
    bucket["iamConfiguration"] = access | {"bucketPolicyOnly": access["uniformBucketLevelAccess"]}
    return labelled(bucket)


class Storage:
    def __init__(self, gcp):
        self.gcp = gcp
        self.objects = {}  # buckets, by name
        self.contents = {}  # a bucket's list of objects, with their old versions
        self._projects = {}
        self._serials = itertools.count(1)

    def inventory(self):
        return list(self.objects)

    def buckets_get(self, call):
        insist(call.target in self.objects, 404, "notFound", "The specified bucket does not exist.")
        return self.objects[call.target]

    def buckets_list(self, call):
        names = [name for name in self.objects if self._projects[name] == call.query["project"]]
        return page(call, "items", [self.objects[name] for name in names], "maxResults")

    def buckets_insert(self, call):
        name, project = call.body["name"], self.gcp.known_project(call.query["project"])
        insist(re.fullmatch(r"[a-z0-9][-a-z0-9_.]{1,61}[a-z0-9]", name), 400, "invalid", "Bad name")
        insist(name not in self.objects, 409, "conflict", "You already own this bucket.")
        bucket = as_stored(patched(BUCKET, call.body))
        bucket["location"] = bucket["location"].upper()
        bucket["timeCreated"] = f"2030-01-01T00:00:00.{next(self._serials):03}Z"
        if call.query.get("enableObjectRetention") == "true":
            bucket["objectRetention"] = {"mode": "Enabled"}
        self.objects[name], self.contents[name], self._projects[name] = bucket, [], project
        owners = {"role": "roles/storage.legacyBucketOwner", "members": [f"projectOwner:{project}"]}
        self.gcp.put_policy(f"b/{name}", [owners])
        return bucket

    def buckets_patch(self, call):
        fixed = {"location", "customPlacementConfig", "hierarchicalNamespace"}
        insist(not fixed & set(call.body), 400, "invalid", "This field can't be changed.")
        self.objects[call.target] = as_stored(patched(self.buckets_get(call), call.body))
        return self.objects[call.target]

    def buckets_delete(self, call):
        name = self.buckets_get(call)["name"]
        insist(not self.contents[name], 409, "conflict", "The bucket is not empty.")
        del self.objects[name], self.gcp.policies[f"b/{name}"]

    def buckets_get_policy(self, call):
        version = int(call.query.get("optionsRequestedPolicyVersion", 1))
        return self.gcp._show(f"b/{self.buckets_get(call)['name']}", version)

    def buckets_set_policy(self, call):
        holder = f"b/{self.buckets_get(call)['name']}"
        current = call.body["etag"] == self.gcp.policies[holder]["etag"]
        insist(current, 412, "conditionNotMet", "A pre-condition did not hold.")
        return self.gcp._set_policy(replace(call, target=holder, body={"policy": call.body}))

    def objects_list(self, call):
        require(call.query.get("versions") == "true", "This fake lists only with versions")
        return page(call, "items", self.contents[self.buckets_get(call)["name"]], "maxResults")

    def _live(self, call, name):
        versions = self.contents[self.buckets_get(call)["name"]]
        return next((each for each in reversed(versions) if each["name"] == name), None)

    def _remove(self, call, version):
        held = version.get("temporaryHold") or version.get("eventBasedHold")
        insist(not held, 403, "forbidden", "The object is under an active hold.")
        self.contents[call.target].remove(version)

    def objects_get(self, call):
        insist(found := self._live(call, call.item), 404, "notFound", "No such object.")
        return found

    def objects_insert(self, call):
        old = self._live(call, call.body["name"])
        current = call.query["ifGenerationMatch"] == (old["generation"] if old else "0")
        insist(current, 412, "conditionNotMet", "A pre-condition did not hold.")
        digest = base64.b64encode(hashlib.md5(call.media).digest()).decode()
        insist(call.body.get("md5Hash", digest) == digest, 400, "invalid", "The hash differs.")
        if old:
            self._remove(call, old)
        made = {"storageClass": "STANDARD"} | call.body | {"bucket": call.target}
        made |= {"generation": str(next(self._serials)), "size": str(len(call.media))}
        if "kmsKeyName" in made:
            made["kmsKeyName"] += "/cryptoKeyVersions/1"
        self.contents[call.target].append(made | {"md5Hash": digest})
        return made

    def objects_patch(self, call):
        old, versions = self.objects_get(call), self.contents[call.target]
        insist(not {"storageClass", "kmsKeyName"} & call.body.keys(), 400, "invalid", "Rewrite it.")
        may = "retention" not in call.body or call.query.get("overrideUnlockedRetention") == "true"
        insist(may, 403, "forbidden", "overrideUnlockedRetention is required.")
        versions[versions.index(old)] = patched(old, call.body)
        return self.objects_get(call)

    def objects_delete(self, call):
        wanted = call.query.get("generation") or self.objects_get(call)["generation"]
        versions = self.contents[call.target]
        found = [v for v in versions if (v["name"], v["generation"]) == (call.item, wanted)]
        insist(found, 404, "notFound", "No such object.")
        self._remove(call, found[0])
