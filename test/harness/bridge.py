"""A bridge and a worker on a cluster, driven as a user of kubectl would drive them."""

import json
import threading

import pytest
import yaml

from harness.engines import KafkaEngine
from harness.waiting import wait_until

CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"


def documents(path):
    return [each for each in yaml.safe_load_all(path.read_text()) if each]


def conditions(found):
    """By type. `found` is a cluster's object, or None."""
    return {each["type"]: each for each in (found or {}).get("status", {}).get("conditions", [])}


def is_ready(found):
    """Ready and Synced, for the object's present spec."""
    states = conditions(found)
    return all(states.get(name, {}).get("status") == "True" for name in ("Ready", "Synced")) and (
        found["status"].get("observedGeneration") == found["metadata"]["generation"]
    )


class Bridged:
    """Objects are named by their manifests. Nothing runs until start()."""

    def __init__(self, cluster, refold):
        self.cluster, self.refold = cluster, refold
        self.kubeconfig = cluster.kubeconfig  # the bridge's
        self.process = self.worker = None
        self.kills = 0
        self._flags = ()
        self._collections = {}
        self._lock = threading.Lock()

    def install(self, *manifests):
        """Installs refold's CRDs for these manifests' kinds, unless the cluster has them."""
        lacking = {
            f"{each['kind'].lower()}.{each['apiVersion'].split('/')[0]}"
            for each in manifests
            if not self._collection(each)
        }
        if lacking:
            self.cluster.apply(self.refold.run("crds", *sorted(lacking)).stdout)
        for each in manifests:
            self.path(each)

    def start(self, *flags):
        """Starts a bridge, and a worker if there is none. Returns once the bridge has listed."""
        if not self.worker:
            on_kafka = self.refold.log.startswith("kafka:")
            self.worker = self.refold.start(
                "worker", "--poll", "1h", *(KafkaEngine.worker_flags if on_kafka else ())
            )
        self._flags = flags
        started = self.process = self.refold.start(
            "bridge", "--kubeconfig", self.kubeconfig, *flags
        )
        wait_until(lambda: " is watching " in started.stderr or started.status, "the bridge")
        assert started.killed or started.status is None, str(started)
        return started

    def stop(self):
        process, self.process = self.process, None
        process.stop()

    def kill(self):
        """kill -9 of the bridge, from any thread. wait() starts it again."""
        with self._lock:
            self.process.kill()
            self.kills += 1

    def wait(self, probe, what):
        def check():
            if self.process and self.process.killed:
                self.start(*self._flags)
            assert not self.process or self.process.killed or self.process.status is None, str(
                self.process
            )
            return probe()

        return wait_until(check, what)

    def path(self, manifest):
        found = wait_until(lambda: self._collection(manifest), f"the CRD of {manifest['kind']}")
        metadata = manifest["metadata"]
        scope = f"/namespaces/{metadata['namespace']}" if "namespace" in metadata else ""
        return f"{found[0]}{scope}/{found[1]}/{metadata['name']}"

    def get(self, manifest):
        return self.cluster.get(self.path(manifest))

    def put(self, *manifests):
        """A server-side apply, without kubectl's cost."""
        for each in manifests:
            path = f"{self.path(each)}?fieldManager=test&force=true"
            self.cluster.call("PATCH", path, each, "application/apply-patch+yaml")

    def remove(self, *manifests):
        """Asks for deletion, and doesn't wait."""
        for each in manifests:
            self.cluster.call("DELETE", self.path(each))

    def ready(self, *manifests):
        for each in manifests:
            self.wait(lambda each=each: is_ready(self.get(each)), f"{self.path(each)} to be Ready")

    def gone(self, *manifests):
        for each in manifests:
            self.wait(lambda each=each: not self.get(each), f"{self.path(each)} to go")

    def synced(self, manifest, reason):
        """Waits for a Synced condition with this reason, and returns it."""

        def probe():
            found = conditions(self.get(manifest)).get("Synced", {})
            return found if found.get("reason") == reason else None

        return self.wait(probe, f"{self.path(manifest)} to be {reason}")

    def events(self, manifest):
        uid = self.get(manifest)["metadata"]["uid"]
        return self.cluster.get(f"/api/v1/events?fieldSelector=involvedObject.uid={uid}")["items"]

    def kubectl(self, *words, manifests):
        text = "\n---\n".join(map(json.dumps, manifests))
        return self.cluster.kubectl(*words, "-f", "-", stdin=text)

    def close(self):
        """Stops refold, and empties the cluster of the kinds that were used."""
        for process in self.refold.processes:
            process.kill()
        for prefix, plural in set(self._collections.values()):
            for each in (self.cluster.get(f"{prefix}/{plural}") or {"items": []})["items"]:
                namespace = each["metadata"].get("namespace")
                scope = f"/namespaces/{namespace}" if namespace else ""
                path = f"{prefix}{scope}/{plural}/{each['metadata']['name']}"
                self.cluster.request("PATCH", path, {"metadata": {"finalizers": None}})
                self.cluster.request("DELETE", path)

    def _collection(self, manifest):
        version, kind = manifest["apiVersion"], manifest["kind"]
        if (version, kind) not in self._collections:
            prefix = f"/apis/{version}" if "/" in version else f"/api/{version}"
            for each in (self.cluster.get(prefix) or {"resources": []})["resources"]:
                if each["kind"] == kind and "/" not in each["name"]:
                    self._collections[version, kind] = prefix, each["name"]
        return self._collections.get((version, kind))


@pytest.fixture
def bridged(cluster, refold):
    made = Bridged(cluster, refold)
    yield made
    made.close()
