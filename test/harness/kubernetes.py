"""A real kube-apiserver on its own etcd, with RBAC on. No kubelet runs, so no Pod does."""

import base64
import json
import os
import ssl
import subprocess
import uuid
from contextlib import closing
from http.client import HTTPSConnection

import pytest
import yaml

from harness.certificates import certify
from harness.ports import HOST, free_port
from harness.programs import conda_bin
from harness.servers import Server
from harness.waiting import PATIENCE, wait_until

# Both are administrators. They differ so that the audit log tells refold's calls from a test's.
TOKENS = {"tester": "tester-token", "refold": "refold-token"}
SERVER_NAME = "apiserver.test"  # in the server's certificate, beside its address
CONTROLLERS = ("garbagecollector", "namespace", "serviceaccount", "clusterrole-aggregation")
AUDIT_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived"],
    "rules": [{"level": "None", "users": ["system:apiserver", "tester"]}, {"level": "Metadata"}],
}


class Killed(Server):
    """Stopped by SIGKILL, since a graceful stop waits a minute for open watches."""

    def stop(self):
        if self._process:
            self._process.kill()
        super().stop()


class Etcd(Killed):
    @property
    def url(self):
        return f"http://{HOST}:{self.port}"

    def command(self):
        peer = f"http://{HOST}:{free_port()}"
        return [
            conda_bin("kubernetes") / "etcd",
            f"--data-dir={self.folder}/data",
            f"--listen-client-urls={self.url}",
            f"--advertise-client-urls={self.url}",
            f"--listen-peer-urls={peer}",
            f"--initial-advertise-peer-urls={peer}",
            f"--initial-cluster=default={peer}",
            "--heartbeat-interval=10",  # a lone member still waits for an election
            "--election-timeout=100",
        ]


class ControllerManager(Killed):
    def __init__(self, folder, kubeconfig, controllers):
        super().__init__(folder)
        self.flags = [f"--kubeconfig={kubeconfig}", f"--controllers={','.join(controllers)}"]

    def command(self):
        program = conda_bin("kubernetes") / "kube-controller-manager"
        return [program, "--secure-port=0", "--leader-elect=false", *self.flags]

    def ready(self):
        return True  # it listens on nothing, and a test waits for what it does


class Cluster(Killed):
    """The apiserver. `kubeconfig` is an administrator's file for refold, with a token."""

    def __init__(self, folder, etcd, audit=False, flags=()):
        super().__init__(folder)
        self.etcd = etcd
        self.programs = conda_bin("kubernetes")
        self.url = f"https://{HOST}:{self.port}"
        self.flags = [*flags]
        self._manager = None
        certify(folder, "ca")
        self._sign("server", "-addext", f"subjectAltName=IP:{HOST},DNS:{SERVER_NAME}")
        self.ca = (folder / "ca.crt").read_text()
        self._tls = ssl.create_default_context(cadata=self.ca)
        self._tls.verify_flags &= ~ssl.VERIFY_X509_STRICT
        lines = [f"{token},{user},{user},system:masters\n" for user, token in TOKENS.items()]
        (folder / "tokens.csv").write_text("".join(lines))
        self.kubeconfig = self.write_kubeconfig({"token": TOKENS["refold"]})
        self.own_kubeconfig = self.write_kubeconfig({"token": TOKENS["tester"]})
        if audit:
            (folder / "audit.json").write_text(json.dumps(AUDIT_POLICY))
            self.flags += [f"--audit-policy-file={folder}/audit.json"]
            self.flags += [f"--audit-log-path={folder}/audit.log"]

    def command(self):
        return [
            self.programs / "kube-apiserver",
            f"--etcd-servers={self.etcd.url}",
            f"--bind-address={HOST}",
            f"--advertise-address={HOST}",
            f"--secure-port={self.port}",
            f"--tls-cert-file={self.folder}/server.crt",
            f"--tls-private-key-file={self.folder}/server.key",
            f"--client-ca-file={self.folder}/ca.crt",
            f"--token-auth-file={self.folder}/tokens.csv",
            "--authorization-mode=RBAC",
            f"--service-account-key-file={self.folder}/server.crt",
            f"--service-account-signing-key-file={self.folder}/server.key",
            f"--service-account-issuer=https://{HOST}",
            "--service-cluster-ip-range=10.0.0.0/24",
            "--endpoint-reconciler-type=none",
            *self.flags,
        ]

    def ready(self):
        paths = ("/readyz", "/api/v1/namespaces/default", "/api/v1/namespaces/kube-system")
        try:
            return all(self.request("GET", path)[0] == 200 for path in paths)
        except OSError:
            return False

    def restart(self):
        """Kills the apiserver, and starts it on the same port and data."""
        self.stop()
        self.start()

    def close(self):
        self.stop_controllers()
        self.stop()
        self.etcd.stop()

    def start_controllers(self, controllers=CONTROLLERS):
        """Owner references and the deletion of namespaces need these. They run until close()."""
        if not self._manager:
            folder = self.folder / "controllers"
            folder.mkdir(exist_ok=True)
            self._manager = ControllerManager(folder, self.own_kubeconfig, controllers)
            self._manager.start()

    def stop_controllers(self):
        if self._manager:
            self._manager.stop()
            self._manager = None

    def compact(self):
        """Drops etcd's history, which expires `continue` tokens and, with no watch cache, watches."""
        revision = self.get("/api/v1/namespaces?limit=1")["metadata"]["resourceVersion"]
        command = [self.programs / "etcdctl", f"--endpoints={self.etcd.url}", "compact", revision]
        subprocess.run(command, check=True, capture_output=True)

    def audit(self, user="refold"):
        """That user's calls so far, as audit events: verb, objectRef, responseStatus and so on."""
        lines = (self.folder / "audit.log").read_text().split("\n")[:-1]
        return [event for event in map(json.loads, lines) if event["user"].get("username") == user]

    def kubeconfig_value(self, user, **cluster):
        """A kubeconfig for this `user` entry. `cluster` adds keys, or removes them with None."""
        entry = {"server": self.url, "certificate-authority-data": encode(self.ca)} | cluster
        entry = {key: value for key, value in entry.items() if value is not None}
        return {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "test",
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "clusters": [{"name": "test", "cluster": entry}],
            "users": [{"name": "test", "user": user}],
        }

    def write_kubeconfig(self, user, **cluster):
        path = self.folder / f"kubeconfig-{uuid.uuid4().hex[:8]}"
        path.write_text(yaml.safe_dump(self.kubeconfig_value(user, **cluster)))
        return path

    def certificate_user(self, name="refold", group="system:masters"):
        """A `user` entry with a client certificate."""
        self._sign("client", "-subj", f"/O={group}/CN={name}")
        return {
            "client-certificate-data": encode((self.folder / "client.crt").read_text()),
            "client-key-data": encode((self.folder / "client.key").read_text()),
        }

    def service_account_user(self, namespace, name):
        """A `user` entry for a ServiceAccount that exists. It may do only what RBAC grants."""
        return {"token": self.kubectl("create", "token", "-n", namespace, name).stdout.strip()}

    def kubectl(self, *words, stdin=None, check=True):
        """Runs kubectl as `tester`, and returns the CompletedProcess."""
        command = [self.programs / "kubectl", f"--kubeconfig={self.own_kubeconfig}", *words]
        done = subprocess.run(
            command,
            input=stdin,
            env={"HOME": str(self.folder), "PATH": os.environ["PATH"]},
            capture_output=True,
            text=True,
            check=False,
        )
        assert not (check and done.returncode), f"kubectl {words}: {done.stdout}{done.stderr}"
        return done

    def apply(self, *manifests):
        """`kubectl apply --server-side` of values or YAML texts. Waits until CRDs are served."""
        texts = [each if isinstance(each, str) else json.dumps(each) for each in manifests]
        words = ["apply", "--server-side", "--force-conflicts", "-o", "name", "-f", "-"]
        for line in self.kubectl(*words, stdin="\n---\n".join(texts)).stdout.split():
            kind, _, name = line.partition("/")
            if kind.startswith("customresourcedefinition."):
                wait_until(lambda name=name: self._serves(name), f"the CRD {name}")

    def namespace(self):
        """Makes a namespace, and returns its name."""
        name = f"t{uuid.uuid4().hex[:10]}"
        self.call("POST", "/api/v1/namespaces", {"metadata": {"name": name}})
        return name

    def request(self, method, path, body=None, content_type=None):
        """One call as `tester`, far cheaper than kubectl. Returns the status and the body."""
        usual = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {
            "Authorization": f"Bearer {TOKENS['tester']}",
            "Content-Type": content_type or usual,
        }
        with closing(HTTPSConnection(HOST, self.port, timeout=PATIENCE, context=self._tls)) as to:
            to.request(method, path, None if body is None else json.dumps(body), headers)
            reply = to.getresponse()
            is_json = reply.getheader("Content-Type", "").startswith("application/json")
            return reply.status, json.load(reply) if is_json else reply.read().decode()

    def call(self, method, path, body=None, content_type=None):
        """As request(), but it must succeed. Returns the body."""
        status, reply = self.request(method, path, body, content_type)
        assert status < 300, f"{method} {path}: {reply}"
        return reply

    def get(self, path):
        """The object or list, or None after a 404."""
        status, reply = self.request("GET", path)
        assert status in (200, 404), f"GET {path}: {reply}"
        return reply if status == 200 else None

    def _serves(self, name):
        spec = self.get(f"/apis/apiextensions.k8s.io/v1/customresourcedefinitions/{name}")["spec"]
        version = next(each["name"] for each in spec["versions"] if each["served"])
        served = self.get(f"/apis/{spec['group']}/{version}") or {"resources": []}
        return any(each["name"] == spec["names"]["plural"] for each in served["resources"])

    def _sign(self, name, *options):
        by_ca = "-CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE"
        certify(self.folder, name, *by_ca.split(), *options)


def encode(text):
    return base64.b64encode(text.encode()).decode()


def start_cluster(tmp_path_factory, request, **options):
    """For a fixture, whose end stops the servers. The options are those of Cluster."""
    etcd = Etcd(tmp_path_factory.mktemp("etcd"))
    started = Cluster(tmp_path_factory.mktemp("apiserver"), etcd, **options)
    request.addfinalizer(started.close)
    etcd.start()
    started.start()
    return started


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, request):
    """One for the module, which may set options: CLUSTER = {"audit": True, "flags": [...]}."""
    return start_cluster(tmp_path_factory, request, **getattr(request.module, "CLUSTER", {}))
