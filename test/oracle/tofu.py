"""OpenTofu and terraform-provider-aws, offline, with every endpoint at one loopback address."""

import json
import re
import signal
import subprocess
from dataclasses import dataclass, field
from itertools import count

from harness.cloud import ACCESS_KEY, SECRET_KEY
from harness.servers import Server
from harness.waiting import PATIENCE

SOURCE = "registry.terraform.io/hashicorp/aws"
LONGEST_RUN = 480  # seconds. The provider waits for an object to settle for up to an hour.
SETTINGS = {
    "terraform": {"required_providers": {"aws": {"source": SOURCE}}},
    "provider": {
        "aws": {
            "region": "us-east-1",  # what IAM's calls are signed for. Other resources name their own.
            "max_retries": 2,
            "s3_use_path_style": True,
            "skip_metadata_api_check": True,
            "ignore_tags": {"key_prefixes": ["refold-", "crossplane-"]},
        }
    },
}


def environment(folder, endpoint):
    """Nothing is inherited. A call for any other host goes to the endpoint too, as to a proxy."""
    return dict.fromkeys(("AWS_ENDPOINT_URL", "HTTP_PROXY", "HTTPS_PROXY"), endpoint) | {
        "HOME": str(folder),
        "AWS_ACCESS_KEY_ID": ACCESS_KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
        "AWS_EC2_METADATA_DISABLED": "true",
        "CHECKPOINT_DISABLE": "1",
        "GOGC": "400",
    }


class Provider(Server):
    """One process for all runs. OpenTofu would start it several times in each, at 2 s a time."""

    def __init__(self, prefix, folder, endpoint):
        super().__init__(folder)
        [self._program] = prefix.glob(f"plugins/{SOURCE}/*/*/terraform-provider-aws*")
        quiet = ("TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_SDK_FRAMEWORK", "TF_LOG_PROVIDER_AWS")
        self._env = environment(folder, endpoint) | dict.fromkeys(quiet, "off")

    def command(self):
        return ["env", "-i", *map("=".join, self._env.items()), self._program, "-debug"]

    def ready(self):
        return bool(self.address)

    @property
    def address(self):
        log = (self.folder / "server.log").read_text()
        found = re.search(r"TF_REATTACH_PROVIDERS='(.*)'", log)
        return found and found[1]


@dataclass
class Outcome:
    """Of a run. Each resource's label is in one of the two."""

    results: dict = field(default_factory=dict)
    errors: dict = field(default_factory=dict)


class Tofu:
    """Each run has a new folder and no state. It needs no `init`, since the provider is running."""

    def __init__(self, prefix, folder, endpoint):
        self._program = prefix / "bin" / "tofu"
        self._folder = folder
        self._serials = count()
        self._env = environment(folder, endpoint)
        self._provider = Provider(prefix, folder, endpoint)

    def __enter__(self):
        self._provider.start()
        self._env["TF_REATTACH_PROVIDERS"] = self._provider.address
        return self

    def __exit__(self, *_):
        self._provider.stop()

    def schemas(self):
        """By resource type."""
        shown = self._run(self._workspace("schemas", {}), "providers", "schema", "-json")
        resources = json.loads(shown)["provider_schemas"][SOURCE]["resource_schemas"]
        return {name: schema["block"] for name, schema in resources.items()}

    def plan(self, name, files):
        """`files` has a configuration for each label. A result is a change of the JSON plan."""
        return self._for_all(name, files, self._plan)

    def apply(self, name, files):
        """A result is the resource's state."""
        return self._for_all(name, files, self._apply)

    def _for_all(self, name, files, command):
        """One invalid resource stops a whole run, so the others then get another."""
        outcome = Outcome()
        while left := {k: v for k, v in files.items() if k not in outcome.results | outcome.errors}:
            results, problems = command(self._workspace(name, left))
            errors = _blame(problems, left, results)
            assert results or errors, problems
            outcome.errors |= errors
            outcome.results |= {k: v for k, v in results.items() if k not in errors}
        return outcome

    def _workspace(self, name, files):
        folder = self._folder / f"{next(self._serials)} {name}"
        folder.mkdir()
        for label, configuration in (files | {"main": SETTINGS}).items():
            (folder / f"{label}.tf.json").write_text(json.dumps(configuration, indent=1))
        return folder

    def _plan(self, folder):
        problems = _problems(self._run(folder, "plan", "-json", "-out=plan"))
        if not (folder / "plan").exists():
            return {}, problems
        plan = json.loads(self._run(folder, "show", "-json", "plan"))
        return {each["name"]: each["change"] for each in plan.get("resource_changes", [])}, problems

    def _apply(self, folder):
        # Most of a create is waiting, so all go at once.
        output = self._run(folder, "apply", "-json", "-auto-approve", "-parallelism=200")
        path = folder / "terraform.tfstate"
        resources = json.loads(path.read_text())["resources"] if path.exists() else []
        made = {each["name"]: one["attributes"] for each in resources for one in each["instances"]}
        return made, _problems(output)

    def _run(self, folder, *args):
        command = ["setpriv", "--pdeathsig", "KILL", self._program, *args]
        pipe = subprocess.PIPE
        with subprocess.Popen(
            command, cwd=folder, env=self._env, stdout=pipe, stderr=pipe, text=True
        ) as process:
            try:
                output, complaint = process.communicate(timeout=LONGEST_RUN)
            except subprocess.TimeoutExpired:
                process.send_signal(signal.SIGINT)  # it then names what it was waiting for
                output, complaint = process.communicate(timeout=PATIENCE)
        assert output, complaint
        (folder / f"{args[0]}.log").write_text(output)
        return output


def _problems(output):
    diagnostics = [json.loads(line).get("diagnostic", {}) for line in output.splitlines()]
    return [each for each in diagnostics if each.get("severity") == "error"]


def _blame(problems, files, results):
    """Errors by label. A failed read names no label, so it counts for each resource left out."""
    errors, unplaced = {}, []
    for problem in problems:
        text = f"{problem['summary']} {problem['detail']}".strip()
        labels = files.keys() & set(re.findall(r"[\w-]+", json.dumps(problem)))
        errors |= dict.fromkeys(labels, text)
        unplaced += [] if labels else [text]
    if unplaced:
        return dict.fromkeys(files.keys() - results.keys(), "; ".join(unplaced)) | errors
    return errors
