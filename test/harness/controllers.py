"""Stand-ins for the controllers that a cluster without a kubelet or a provider lacks."""

import threading

from harness.kubernetes import encode
from harness.manifests import EXTERNAL_NAME

FINALIZER = "finalizer.managedresource.crossplane.io"
PAUSED = "crossplane.io/paused"


def crd(group, kind, scope="Cluster", version="v1beta1"):
    """A CRD that takes any spec and status."""
    plural = f"{kind.lower()}s"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    served = {"name": version, "served": True, "storage": True, "schema": schema}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "scope": scope,
            "names": {"kind": kind, "plural": plural},
            "versions": [served | {"subresources": {"status": {}}}],
        },
    }


class Controller:
    """While in a `with`, calls `reconcile(cluster, path, object)` for each object, over and over.

    The collections are like /apis/apps/v1/deployments.
    """

    def __init__(self, cluster, reconcile, *collections):
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(cluster, reconcile, collections))

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stop.set()
        self._thread.join()

    def _run(self, cluster, reconcile, collections):
        while not self._stop.wait(0.15):
            for collection in collections:
                root, _, plural = collection.rpartition("/")
                for each in cluster.get(collection)["items"]:
                    namespace, name = each["metadata"].get("namespace"), each["metadata"]["name"]
                    place = f"{root}/namespaces/{namespace}" if namespace else root
                    reconcile(cluster, f"{place}/{plural}/{name}", each)


def set_status(cluster, path, live, status):
    """A 404 or a 409 is left to the next round."""
    if live.get("status") != status:
        cluster.request("PUT", f"{path}/status", live | {"status": status})


def run_pods(cluster, path, deployment):
    count = deployment["spec"]["replicas"]
    names = ("replicas", "updatedReplicas", "readyReplicas", "availableReplicas")
    status = dict.fromkeys(names, count) | {
        "observedGeneration": deployment["metadata"]["generation"]
    }
    if not status.items() <= deployment["status"].items():
        conditions = [{"type": "Available", "status": "True"}]
        set_status(cluster, path, deployment, status | {"conditions": conditions})


def provide(cluster, path, resource):
    """A provider. It refuses a resource whose forProvider has `refuse`, with that message."""
    metadata, spec = resource["metadata"], resource["spec"]
    name = f"id-{metadata['name']}"
    if metadata.get("annotations", {}).get(PAUSED) == "true":
        return
    if "deletionTimestamp" in metadata:
        cluster.request("PATCH", path, {"metadata": {"finalizers": None}})
    elif "finalizers" not in metadata:
        patch = {"finalizers": [FINALIZER], "annotations": {EXTERNAL_NAME: name}}
        cluster.request("PATCH", path, {"metadata": patch})
    elif message := spec["forProvider"].get("refuse"):
        failed = {"type": "Synced", "status": "False", "reason": "ReconcileError"}
        set_status(cluster, path, resource, {"conditions": [failed | {"message": message}]})
    else:
        conditions = [{"type": each, "status": "True"} for each in ("Ready", "Synced")]
        seen = {"id": name, "arn": f"arn:aws:test:::{name}", "endpoint": f"{name}.test"}
        if (ref := spec.get("writeConnectionSecretToRef")) and "status" not in resource:
            data = {"password": encode(f"word-of-{name}")}
            secret = {"metadata": {"name": ref["name"]}, "data": data}
            cluster.request("POST", f"/api/v1/namespaces/{ref['namespace']}/secrets", secret)
        set_status(cluster, path, resource, {"atProvider": seen, "conditions": conditions})
