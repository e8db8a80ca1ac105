"""GKE's clusters and node pools."""

import base64
import copy
import re
from typing import ClassVar

from harness.gcp import discovery
from harness.gcp.api import Api, Collection, at, labelled, patched, put
from harness.gcp.protocol import require

LABEL = r"[a-z]([-a-z0-9]{0,38}[a-z0-9])?"
IP = "controlPlaneEndpointsConfig.ipEndpointsConfig"
# These are optional in the protocol buffers, so a false is shown.
SHOWN_IF_FALSE = (f"{IP}.enabled", f"{IP}.enablePublicEndpoint", "config.kubeletConfig.cpuCfsQuota")
NODES = {"machineType": "e2-medium", "diskSizeGb": 100, "imageType": "COS_CONTAINERD"}
NODES |= {"serviceAccount": "default", "metadata": {"disable-legacy-endpoints": "true"}}
NODES |= {"resourceLabels": {"goog-gke-node-pool-provisioning-model": "on-demand"}}
GPU_TAINT = {"key": "nvidia.com/gpu", "value": "present", "effect": "NO_SCHEDULE"}
METRICS = "https://www.googleapis.com/auth/monitoring.write"
DEFAULTS = "nodePoolDefaults.nodeConfigDefaults"
# Where a member of ClusterUpdate goes, if not to its own name in the cluster or its networkConfig.
PLACES = {
    "additionalIpRangesConfig": "ipAllocationPolicy.additionalIpRangesConfigs",
    "autoIpamConfig": "ipAllocationPolicy.autoIpamConfig",
    "autopilotClusterPolicyConfig": "autopilot.clusterPolicyConfig",
    "autopilotWorkloadPolicyConfig": "autopilot.workloadPolicyConfig",
    "clusterAutoscaling": "autoscaling",
    "containerdConfig": f"{DEFAULTS}.containerdConfig",
    "gcfsConfig": f"{DEFAULTS}.gcfsConfig",
    "intraNodeVisibilityConfig": "networkConfig.enableIntraNodeVisibility",
    "k8sBetaApis": "enableK8sBetaApis",
    "l4ilbSubsettingConfig": "networkConfig.enableL4ilbSubsetting",
    "masterVersion": "currentMasterVersion",
    "networkTierConfig": "ipAllocationPolicy.networkTierConfig",
    "nodeKubeletConfig": f"{DEFAULTS}.nodeKubeletConfig",
    "nodePoolAutoConfigKubeletConfig": "nodePoolAutoConfig.nodeKubeletConfig",
    "nodePoolAutoConfigLinuxNodeConfig": "nodePoolAutoConfig.linuxNodeConfig",
    "nodePoolAutoConfigNetworkTags": "nodePoolAutoConfig.networkTags",
    "nodePoolAutoConfigResourceManagerTags": "nodePoolAutoConfig.resourceManagerTags",
    "nodePoolLoggingConfig": f"{DEFAULTS}.loggingConfig",
    "privilegedAdmissionConfig": "autopilot.privilegedAdmissionConfig",
    "stackType": "ipAllocationPolicy.stackType",
}
UNWRAPPED = {"additionalIpRangesConfig", "intraNodeVisibilityConfig", "l4ilbSubsettingConfig"}
UNWRAPPED |= {"labels", "resourceLabels", "tags", "taints"}


def in_full(version):
    parts = re.fullmatch(r"(1\.\d+)(\.\d+)?(-gke\.\d+)?|latest|-", version or "1.33")
    require(parts, f"Version {version} is unsupported")
    return f"{parts[1] or '1.34'}{parts[2] or '.5'}{parts[3] or '-gke.100'}"


def unwrapped(name, value):
    return next(iter(value.values()), None) if name in UNWRAPPED else value


class Container(Api):
    NAME = "container"
    COLLECTIONS: ClassVar = {
        "projects.locations.clusters": Collection(
            id="body.cluster.name",
            pattern=LABEL,
            wrapper="cluster",
            defaults={
                "status": "RUNNING",
                "endpoint": "203.0.113.7",
                "loggingService": "logging.googleapis.com/kubernetes",
                "monitoringService": "monitoring.googleapis.com/kubernetes",
                "databaseEncryption": {"state": "DECRYPTED"},
                "addonsConfig": {"networkPolicyConfig": {"disabled": True}},
                "shieldedNodes": {"enabled": True},
                "masterAuth": {"clusterCaCertificate": base64.b64encode(b"authority").decode()},
                "controlPlaneEndpointsConfig": {
                    "ipEndpointsConfig": {"enabled": True, "enablePublicEndpoint": True}
                },
            },
        ),
        "projects.locations.clusters.nodePools": Collection(
            id="body.nodePool.name",
            pattern=LABEL,
            wrapper="nodePool",
            in_parent=True,
            goes_with_parent=True,
        ),
        "projects.locations.operations": Collection(),
    }

    def serve(self, call):
        cluster = "/".join(call.path.split("/")[:6])
        running = (
            self.operations.running(cluster) if call.writes and call.path.count("/") > 4 else []
        )
        for operation in running:  # time passes
            operation.polls_left -= 1
        message = "Cluster is running incompatible operation operation-1."
        require(not running, message, 400, "FAILED_PRECONDITION")
        return super().serve(call)

    def _birthmarks(self, call, path):
        return super()._birthmarks(call, path) | {"name": path.rpartition("/")[2]}

    def _keep(self, path, new, schema):
        schemas = self.document["schemas"]
        kept = discovery.without_defaults(new, schemas[schema], schemas)
        for name in SHOWN_IF_FALSE:
            if at(new, name) is False:
                put(kept, name, False)
        self.objects[path] = kept
        return kept

    def store(self, call, path, new):
        defaults = self.COLLECTIONS[self._key(call)].defaults
        new = patched(copy.deepcopy(defaults), copy.deepcopy(new))
        keep = self._keep_pool if "/nodePools/" in path else self._keep_new_cluster
        return keep(path, new)

    def _keep_new_cluster(self, path, new):
        _, project, _, location, *_ = path.split("/")
        autopilot, count = at(new, "autopilot.enabled"), new.get("initialNodeCount")
        require(autopilot or count, "Cluster.initial_node_count must be greater than zero")
        for name in ("network", "subnetwork"):
            if name in new:
                self.gcp.services["compute"].resolve(new[name])
                put(new, f"networkConfig.{name}", new[name])
                new[name] = new[name].rpartition("/")[2]
        new.setdefault("networkConfig", {}).setdefault(
            "network", f"projects/{project}/global/networks/default"
        )
        for name in ("clusterIpv4CidrBlock", "servicesIpv4CidrBlock"):
            if new["ipAllocationPolicy"].get(name, "").startswith("/"):
                new["ipAllocationPolicy"][name] = "10.64.0.0" + new["ipAllocationPolicy"][name]
        if at(new, "masterAuth.clientCertificateConfig.issueClientCertificate"):
            new["masterAuth"] |= {"clientCertificate": "Y2VydA==", "clientKey": "cHJpdmF0ZS1rZXk="}
        is_zone = location.count("-") == 2
        new.setdefault("locations", [location] if is_zone else [f"{location}-{z}" for z in "ab"])
        new["currentMasterVersion"] = new.get("initialClusterVersion")
        if at(new, "networkPolicy.enabled"):
            put(new, "addonsConfig.networkPolicyConfig", {})
        nodes = new.pop("nodeConfig", {})
        cluster = self._keep_cluster(path, new | {"location": location})
        if not autopilot:
            pool = {"name": "default-pool", "config": nodes, "initialNodeCount": count}
            self._keep_pool(f"{path}/nodePools/default-pool", pool)
        return cluster

    def _keep_cluster(self, path, new):
        labelled(new, "resourceLabels")
        location, networks = new["location"], at(new, f"{IP}.authorizedNetworksConfig") or {}
        is_there = location.count("-") == 1 or location in new["locations"]
        require(is_there, "The locations must include the cluster's own zone")
        require(networks.get("enabled") or not networks.get("cidrBlocks"), "Networks are disabled")
        has_addon = at(new, "addonsConfig.networkPolicyConfig") in ({}, {"disabled": False})
        require(has_addon or not at(new, "networkPolicy.enabled"), "The addon is off")
        window = at(new, "maintenancePolicy.window") or {}
        require(len(window.keys() - {"maintenanceExclusions"}) <= 1, "Give one window")
        self._overrule(new)
        new["currentMasterVersion"] = in_full(new["currentMasterVersion"])
        new["labelFingerprint"] = f"{hash(str(new.get('resourceLabels'))) % 2**32:08x}"
        put(new, "maintenancePolicy.resourceVersion", f"{next(self.serials):08x}")
        return self._keep(path, new, "Cluster")

    def _overrule(self, new):
        if at(new, f"{IP}.enabled") is False:
            put(new, f"{IP}.enablePublicEndpoint", False)
        if at(new, "databaseEncryption.state") == "DECRYPTED":
            new["databaseEncryption"].pop("keyName", None)
        defaults = at(new, "autoscaling.autoprovisioningNodePoolDefaults") or {}
        if defaults.get("minCpuPlatform") == "automatic":
            del defaults["minCpuPlatform"]
        if METRICS not in defaults.get("oauthScopes", [METRICS]):
            defaults["oauthScopes"].append(METRICS)

    def _keep_pool(self, path, new, size=None):
        cluster = self.objects[path.partition("/nodePools/")[0]]
        new["config"] = config = patched(copy.deepcopy(NODES), new.get("config", {}))
        config["imageType"] = config["imageType"].upper()
        if config.get("accelerators") and GPU_TAINT not in config.setdefault("taints", []):
            config["taints"].append(GPU_TAINT)
        new.get("networkConfig", {}).pop("createPodRange", None)
        new.setdefault("management", {"autoRepair": True, "autoUpgrade": True})
        new.setdefault("locations", cluster["locations"])
        new["version"] = in_full(new.get("version", cluster["currentMasterVersion"]))
        compute, project = self.gcp.services["compute"], path.split("/")[1]
        name = f"gke-{cluster['name']}-{new['name']}-grp"
        groups = [
            f"projects/{project}/zones/{z}/instanceGroupManagers/{name}" for z in new["locations"]
        ]
        if size is None:
            sizes = [compute.objects[each]["targetSize"] for each in self._groups(path)]
            size = sizes[0] if sizes else new.get("initialNodeCount", 0)
        self._drop_groups(path)
        compute.objects.update({each: {"name": name, "targetSize": size} for each in groups})
        new |= {"status": "RUNNING", "instanceGroupUrls": [compute.link(each) for each in groups]}
        return self._keep(path, new, "NodePool")

    def _groups(self, path):
        urls = self.objects.get(path, {}).get("instanceGroupUrls", [])
        return [url[url.index("projects/") :] for url in urls]

    def _drop_groups(self, path):
        for each in self._groups(path):
            del self.gcp.services["compute"].objects[each]

    nodePools_deleted = _drop_groups

    def clusters_deleted(self, path):
        for pool in self.children(path):
            self._drop_groups(pool)

    def _request(self, call):
        schemas = self.document["schemas"]
        return discovery.accepted(call.body, call.method["request"], schemas)

    def clusters_get(self, call):
        return self._with_pools(call.path)

    def _with_pools(self, path):
        cluster, pools = self.find(path), [self.objects[each] for each in self.children(path)]
        return cluster | ({"nodePools": pools, "nodeConfig": pools[0]["config"]} if pools else {})

    def clusters_list(self, call):
        place = re.escape(call.path).replace(r"/\-/", "/[^/]+/")  # "-" is every location
        paths = [each for each in self.objects if re.fullmatch(f"{place}/[^/]+", each)]
        return {"clusters": [self._with_pools(each) for each in paths]} if paths else {}

    def _change(self, call, changes):
        new = copy.deepcopy(self.find(call.path))
        for path, value in changes.items():
            put(new, path, value)
        keep = self._keep_pool if "/nodePools/" in call.path else self._keep_cluster
        return keep(call.path, patched({}, new))

    def clusters_update(self, call):
        update, cluster, changes = self._request(call)["update"], self.find(call.path), {}
        paired = {"desiredMonitoringService", "removedAdditionalPodRangesConfig"}
        require(len(update.keys() - paired) == 1, "Exactly one field can be updated in a request")
        added = at(update.pop("additionalPodRangesConfig", None), "podRangeNames")
        if added is not None:
            place = "ipAllocationPolicy.additionalPodRangesConfig.podRangeNames"
            gone = at(update.pop("removedAdditionalPodRangesConfig", None), "podRangeNames") or []
            changes[place] = [each for each in at(cluster, place) or [] if each not in gone] + added
        in_network = self.document["schemas"]["NetworkConfig"]["properties"]
        for member, value in update.items():
            name = re.sub(r"^desired(.)", lambda match: match[1].lower(), member)
            place = PLACES.get(name, f"networkConfig.{name}" if name in in_network else name)
            changes[place] = unwrapped(name, value)
        if "addonsConfig" in changes:
            changes["addonsConfig"] = cluster.get("addonsConfig", {}) | changes["addonsConfig"]
        return self._change(call, changes)

    def clusters_setNetworkPolicy(self, call):
        return self._change(call, self._request(call))

    nodePools_setAutoscaling = nodePools_setManagement = clusters_setNetworkPolicy

    def clusters_setLegacyAbac(self, call):
        return self._change(call, {"legacyAbac": self._request(call)})

    def _guard(self, call, given, path):
        is_current = given == at(self.find(call.path), path)
        require(is_current, "The fingerprint is stale", 400, "FAILED_PRECONDITION")

    def clusters_setMaintenancePolicy(self, call):
        path = "maintenancePolicy.resourceVersion"
        self._guard(call, at(call.body, path), path)
        return self._change(call, self._request(call))

    def clusters_setResourceLabels(self, call):
        self._guard(call, call.body.get("labelFingerprint"), "labelFingerprint")
        return self._change(call, {"resourceLabels": call.body.get("resourceLabels")})

    def nodePools_setSize(self, call):
        return self._keep_pool(
            call.path, copy.deepcopy(self.find(call.path)), call.body["nodeCount"]
        )

    def nodePools_update(self, call):
        request, pool, changes = self._request(call), self.find(call.path), {}
        machine = {"machineType", "diskSizeGb", "diskType", "bootDisk", "storagePools"}
        groups = {"machine" if name in machine else name[:5] for name in request}
        require(len(groups) == 1, "Exactly one setting can be updated in a request")
        for name, value in request.items():
            if name == "nodeNetworkConfig":
                changes["networkConfig"] = pool.get("networkConfig", {}) | value
            elif name in ("locations", "upgradeSettings", "nodeDrainConfig", "nodeVersion"):
                changes["version" if name == "nodeVersion" else name] = value
            elif name in ("image", "imageProject"):
                changes[f"config.nodeImageConfig.{name}"] = value
            else:
                changes[f"config.{name}"] = (
                    int(value) if name == "diskSizeGb" else unwrapped(name, value)
                )
        return self._change(call, changes)
