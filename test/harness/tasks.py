"""Cloud tasks without the engine, through test/tools/cloud_task.c."""

import itertools
import json
import os
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

import yaml

from harness import ROOT
from harness.cloud import ACCESS_KEY, ACCOUNT, SECRET_KEY
from harness.gcp.protocol import PROJECT

Json = dict[str, Any]

REGION = "eu-north-1"
LOG = "log"
MOST_STEPS = 20


# Each kind's file, by a name such as "ec2.VPC".
KIND_PATHS = {
    f"{path.parent.name}.{path.stem}": path
    for path in sorted(ROOT.glob("schemas/kinds/*/*/*.yaml"))
}


def kind_file(kind: str) -> Json:
    return dict(yaml.load(KIND_PATHS[kind].read_text(), yaml.CSafeLoader))


class Tasks:
    """One running cloud_task."""

    def __init__(
        self, build: Path, endpoint: str, kind: Json | None = None, **settings: str
    ) -> None:
        """With `kind`, it knows that kind's file alone. `settings` go in its environment."""
        self.kind = kind
        self.endpoint = endpoint
        own = ["30s", json.dumps(kind)] if kind else []
        env = {name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")}
        env |= {
            "AWS_ACCESS_KEY_ID": ACCESS_KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
            "AWS_ENDPOINT_URL": endpoint,
            "AWS_EC2_METADATA_DISABLED": "true",
            "NO_GCE_CHECK": "true",
        } | settings
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            [build / "tools" / "cloud_task", *own], stdin=pipe, stdout=pipe, env=env, text=True
        )
        self.serials = itertools.count(1)
        self._names: Counter[str] = Counter()

    def run(self, tasks: Json | list[Json]) -> Any:
        assert self._process.stdin
        assert self._process.stdout
        print(json.dumps(tasks), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())

    def unused(self, name: str) -> str:
        """The name, and from the second time on with a number."""
        self._names[name] += 1
        return name if self._names[name] == 1 else f"{name}{self._names[name]}"

    def make(self, kind: str, /, **inputs: Any) -> "Managed":
        made = Managed(self, kind, inputs)
        made.create()
        made.converge()
        return made

    def close(self) -> None:
        self._process.communicate()
        assert self._process.returncode == 0


class Managed:
    """An object, and what the engine would remember of it."""

    def __init__(self, tasks: Tasks, kind: str, inputs: Json) -> None:
        self.tasks = tasks
        self.kind = kind
        self.file = tasks.kind or kind_file(kind)
        self.inputs = inputs
        serial = next(tasks.serials)
        self.owner_tags = {"log": LOG, "uid": f"0-{serial}", "token": f"rf-{LOG}-0-{serial}-n"}
        self.token = self.owner_tags["token"]
        on_aws = ".gcp." not in self.file["group"]
        self.identity: Json = {
            "account": ACCOUNT if on_aws else inputs.get("project", PROJECT),
            "region": REGION if on_aws and not self.file.get("global") else None,
            "locator": {name: inputs[name] for name in self.file.get("key", []) if name in inputs},
        }
        self.fields: Any = [] if self.file["repeat"] == "list" else None
        self.result: Json | None = None

    @property
    def id(self) -> str:
        return str(self.identity["id"])

    def task(self, type_: str, **members: Any) -> Json:
        return {
            "type": type_,
            "kind": self.kind,
            "identity": self.identity,
            "inputs": self.inputs,
            "observed": self.fields,
            "result": self.result,
            "marks": self.owner_tags,
            "token": self.token,
        } | members

    def attempt(self, type_: str, **members: Any) -> Json:
        return dict(self.tasks.run(self.task(type_, **members)))

    def do(self, type_: str, **members: Any) -> Json:
        """Repeats the task until it is done."""
        steps: list[str] = []
        for _ in range(MOST_STEPS):
            if type_ != "create" and ".gcp." in self.file["group"]:  # Google replays a repeated one
                members["token"] = f"{self.token}-{next(self.tasks.serials)}"
            result = self.attempt(type_, stepsTaken=steps, **members)
            if "operation" in result.get("result", {}):  # the emulator's end at the first poll
                result = self.attempt("poll", result=result["result"])
                assert "message" not in result, result
            self.result = result.get("result", self.result)
            if result["outcome"] != "partly":
                break
            steps += [result["call"]] if "call" in result else []
        assert result["outcome"] == "done", result
        return result

    def create(self) -> None:
        found = self.do("create")["found"]
        self.identity |= {name: found[name] for name in ("id", "locator") if name in found}
        if self.file["calls"].get("tags", {}).get("create") is False:
            self.do("update", call="tags", changes={"tags": {"to": self.inputs.get("tags", {})}})

    def read(self) -> Json:
        result = self.do("read")
        self.fields = result["found"].get("fields")
        return result

    def converge(self, /, **edits: Any) -> list[str]:
        """Updates until a read satisfies the inputs. Each update must work the first time."""
        old_tags = self.inputs.get("tags", {})
        self.inputs = {k: v for k, v in (self.inputs | edits).items() if v is not None}
        tags = self.inputs.get("tags", {})
        retag = {"tags": {"to": tags, "remove": [key for key in old_tags if key not in tags]}}
        fields = self.file["fields"]
        unseen = [[name, fields[name]["update"]] for name in edits if "writeOnly" in fields[name]]
        updates: list[str] = []
        order = [field.get("update") for field in fields.values()]
        while differs := unseen + self.read()["differs"]:
            update = min((each[1] for each in differs), key=order.index)
            unseen = [each for each in unseen if each[1] != update]
            assert update not in (None, *updates), (differs, self.fields)
            updates.append(update)
            changes = {
                name: {"from": (self.fields or {}).get(name), "to": self.inputs.get(name)}
                for name, its_update in differs
                if its_update == update
            }
            sets_tags = fields.get("tags", {}).get("update", update) == update
            self.do("update", call=update, changes=changes | (retag if sets_tags else {}))
        return updates
