"""A cluster's add-ons, access entries and pod identities, which moto lacks."""

import json
import time
import uuid
from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qs, urlsplit

from botocore import xform_name

from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.documents import picked
from harness.proxy.replies import Reply, error, json_reply
from harness.stand_in import Json, RefusedError

INVALID = "InvalidParameterException"
POLICY_PREFIX = "arn:aws:eks::aws:cluster-access-policy/"


def _need(condition: Any, message: str) -> None:
    if not condition:
        raise RefusedError(INVALID, message, 400)


def _found(objects: dict[Any, Json], key: Any) -> Json:
    if key not in objects:
        raise RefusedError("ResourceNotFoundException", f"{key} could not be found.", 404)
    return objects[key]


def _vacant(is_taken: bool) -> None:
    if is_taken:
        raise RefusedError("ResourceInUseException", "It already exists.", 409)


def _edit(item: Json, changes: Json) -> None:
    """An empty string takes a member away."""
    item.update(changes, modifiedAt=time.time())
    for name in [name for name in changes if changes[name] == ""]:
        del item[name]


class Parts:
    """Those of one cluster. Each method that has an operation's name serves that operation."""

    def __init__(self, cluster: Json) -> None:
        self.cluster = cluster
        self.addons: dict[str, Json] = {}
        self.entries: dict[str, Json] = {}
        self.policies: dict[str, dict[str, Json]] = {}  # by principal, and then by policy
        self.identities: dict[str, Json] = {}

    def _arn(self, sort: str, *path: str) -> str:
        return "/".join([self.cluster["arn"].replace(":cluster/", f":{sort}/"), *path])

    def _new(self, request: Json, **members: Any) -> Json:
        times = dict.fromkeys(("createdAt", "modifiedAt"), time.time())
        return (
            {"clusterName": self.cluster["name"], "tags": request.get("tags", {})} | times | members
        )

    def tags_of(self, arn: str) -> Json | None:
        items = [*self.addons.values(), *self.entries.values(), *self.identities.values()]
        names = ("addonArn", "accessEntryArn", "associationArn")
        return next((item["tags"] for item in items if arn in map(item.get, names)), None)

    def _give_identities(self, addon: Json, wanted: list[Json]) -> None:
        for arn in addon.pop("podIdentityAssociations", []):
            del self.identities[arn.rpartition("/")[2]]
        for each in wanted:
            made = self.create_pod_identity_association(each | addon["namespaceConfig"])
            made["association"]["ownerArn"] = addon["addonArn"]
            arns = addon.setdefault("podIdentityAssociations", [])
            arns.append(made["association"]["associationArn"])

    def _set_addon(self, addon: Json, request: Json) -> None:
        role = {"serviceAccountRoleArn": request.get("serviceAccountRoleArn", "")}
        _edit(addon, picked(request, "addonVersion", "configurationValues") | role)
        if "podIdentityAssociations" in request:
            self._give_identities(addon, request["podIdentityAssociations"])

    def create_addon(self, request: Json) -> Json:
        name = request["addonName"]
        _vacant(name in self.addons)
        addon = self._new(
            request,
            addonName=name,
            addonArn=self._arn("addon", name, str(uuid.uuid4())),
            addonVersion="v1.0.0-eksbuild.1",
            status="ACTIVE",
            health={"issues": []},
            namespaceConfig=request.get("namespaceConfig", {"namespace": "kube-system"}),
        )
        self._set_addon(addon, request)
        self.addons[name] = addon
        return {"addon": addon | {"status": "CREATING"}}

    def describe_addon(self, request: Json) -> Json:
        return {"addon": _found(self.addons, request["addonName"])}

    def update_addon(self, request: Json) -> Json:
        self._set_addon(_found(self.addons, request["addonName"]), request)
        return {}

    def delete_addon(self, request: Json) -> Json:
        self._give_identities(_found(self.addons, request["addonName"]), [])
        return {"addon": self.addons.pop(request["addonName"]) | {"status": "DELETING"}}

    def list_addons(self, _: Json) -> Json:
        return {"addons": sorted(self.addons)}

    def create_access_entry(self, request: Json) -> Json:
        principal, sort = request["principalArn"], request.get("type", "STANDARD")
        given = picked(request, "kubernetesGroups", "username")
        _vacant(principal in self.entries)
        _need(sort == "STANDARD" or not any(given.values()), "Only a STANDARD entry takes these.")
        session = principal.replace(":iam:", ":sts:").replace(":role/", ":assumed-role/")
        entry = self._new(
            request,
            principalArn=principal,
            accessEntryArn=self._arn("access-entry", str(uuid.uuid4())),
            type=sort,
            kubernetesGroups=[] if sort == "STANDARD" else ["system:nodes"],
            username=session + "/{{SessionName}}",
        )
        self.entries[principal], self.policies[principal] = entry | given, {}
        return self.describe_access_entry(request)

    def list_access_entries(self, _: Json) -> Json:
        return {"accessEntries": sorted(self.entries)}

    def describe_access_entry(self, request: Json) -> Json:
        return {"accessEntry": _found(self.entries, request["principalArn"])}

    def update_access_entry(self, request: Json) -> Json:
        entry = _found(self.entries, request["principalArn"])
        _edit(entry, picked(request, "kubernetesGroups", "username"))
        return {"accessEntry": entry}

    def delete_access_entry(self, request: Json) -> Json:
        _found(self.entries, request["principalArn"])
        del self.entries[request["principalArn"]], self.policies[request["principalArn"]]
        return {}

    def associate_access_policy(self, request: Json) -> Json:
        policies, scope = _found(self.policies, request["principalArn"]), request["accessScope"]
        _need(request["policyArn"].startswith(POLICY_PREFIX), "The policyArn is not valid.")
        _need((scope["type"] == "namespace") == bool(scope.get("namespaces")), "Bad namespaces.")
        new = {"policyArn": request["policyArn"], "associatedAt": time.time()}
        policy = policies.setdefault(request["policyArn"], new)
        _edit(policy, {"accessScope": {"namespaces": []} | scope})
        return self._about_principal(request, associatedAccessPolicy=policy)

    def list_associated_access_policies(self, request: Json) -> Json:
        policies = _found(self.policies, request["principalArn"])
        return self._about_principal(request, associatedAccessPolicies=list(policies.values()))

    def _about_principal(self, request: Json, **members: Any) -> Json:
        return {"clusterName": self.cluster["name"]} | picked(request, "principalArn") | members

    def disassociate_access_policy(self, request: Json) -> Json:
        _found(self.policies, request["principalArn"]).pop(request["policyArn"], None)
        return {}

    def _set_identity(self, identity: Json, request: Json) -> Json:
        _edit(identity, picked(request, "roleArn", "targetRoleArn", "disableSessionTags"))
        return {"association": identity}

    def create_pod_identity_association(self, request: Json) -> Json:
        _vacant(bool(self.list_pod_identity_associations(request)["associations"]))
        name = f"a-{uuid.uuid4().hex[:17]}"
        self.identities[name] = self._new(
            request,
            associationId=name,
            associationArn=self._arn("podidentityassociation", name),
            disableSessionTags=False,
            **picked(request, "namespace", "serviceAccount"),
        )
        return self._set_identity(self.identities[name], request)

    def list_pod_identity_associations(self, request: Json) -> Json:
        wanted = picked(request, "namespace", "serviceAccount")
        shown = ("clusterName", "namespace", "serviceAccount", "associationArn", "associationId")
        matches = [each for each in self.identities.values() if wanted.items() <= each.items()]
        return {"associations": [picked(each, *shown, "ownerArn") for each in matches]}

    def describe_pod_identity_association(self, request: Json) -> Json:
        return {"association": _found(self.identities, request["associationId"])}

    def update_pod_identity_association(self, request: Json) -> Json:
        return self._set_identity(_found(self.identities, request["associationId"]), request)

    def delete_pod_identity_association(self, request: Json) -> Json:
        _found(self.identities, request["associationId"])
        return {"association": self.identities.pop(request["associationId"])}


def _retag(call: Call, moto: Moto) -> Reply:
    arn = call.params["resourceArn"]
    found = [tags for parts in moto.memory.values() if (tags := parts.tags_of(arn)) is not None]
    if not found:
        return moto.send(call)
    found[0].update(json.loads(call.body or "{}").get("tags", {}))
    for key in parse_qs(urlsplit(call.target).query).get("tagKeys", []):
        found[0].pop(key, None)
    return Reply(200, [], b"{}")


@corrects("*Addon", "ListAddons", "*AccessEntr*", "*AccessPolic*", "*PodIdentity*", "*agResource")
def a_cluster_has_parts(call: Call, moto: Moto) -> Reply:
    if call.operation.endswith("agResource"):
        return _retag(call, moto)
    try:
        cluster = moto.client.describe_cluster(name=call.params["name"])["cluster"]
    except moto.client.exceptions.ResourceNotFoundException:
        return error(call, "ResourceNotFoundException", "No cluster found for name.", 404)
    # A cluster that is made again starts without parts.
    parts = moto.memory.setdefault((cluster["arn"], cluster["createdAt"]), Parts(cluster))
    serve: Callable[[Json], Json] = getattr(parts, xform_name(call.operation))
    try:
        output = serve(call.params | json.loads(call.body or "{}"))
    except RefusedError as refusal:
        return error(call, *refusal.details)
    return json_reply(output)
