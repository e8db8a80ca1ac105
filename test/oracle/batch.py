"""Takes many kinds through the oracle's checks together, since a run of OpenTofu is slow to start."""

import json
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import count

from harness.life import CALL_TIMEOUT
from harness.refold import external_name
from oracle.compare import differences, planned, settable, without_ids
from oracle.subjects import SharedParents, subjects
from oracle.translate import TYPES, imported, resource

ERROR = "(error)"
REPLACEMENT = "(replacement)"
BETWEEN_EDITS = 3600  # seconds that refold's clock is set ahead, past any window or back-off


@dataclass(frozen=True)
class Finding:
    about: str  # an attribute's path, ERROR or REPLACEMENT
    text: str


class Batch:
    def __init__(self, kinds, build, moto, proxy, tofu, refold):
        self.findings = defaultdict(list)  # by kind
        self.plans = defaultdict(int)  # by kind, how many were checked
        self._kinds, self._build, self._moto, self._proxy = kinds, build, moto, proxy
        self._tofu, self._refold = tofu, refold
        self._schemas = tofu.schemas()
        self._subjects = {}
        self._twins = {}  # by label, the plan that imports OpenTofu's own object
        refold.env["REFOLD_CALL_TIMEOUT"] = f"{CALL_TIMEOUT}s"
        proxy.max_skew = timedelta(days=7)

    def run(self):
        self._start_afresh()
        self._make_twins()
        self._start_afresh()
        labels = list(self._subjects)
        for n in count():
            stage = f"edit {n}" if n else "create"
            labels = self._apply(labels, stage)
            for label, change in self._import(labels, stage).items():
                self._check_plan(label, stage, change)
                self._check_status(label, stage, change["before"])
                if n == 0 and label in self._twins:
                    self._compare_with_twin(label, change["before"])
            labels = [label for label in labels if self._subjects[label].edits]
            if not labels:
                return
            for subject in map(self._subjects.get, labels):
                subject.it = subject.it.edited(subject.edits.pop(0))

    def _note(self, label, stage, about, text):
        finding = Finding(about, f"{label}, {stage}: {about}: {text}")
        self.findings[self._subjects[label].it.kind].append(finding)

    def _start_afresh(self):
        """An empty cloud, with the parents. A seed gives them the same ids each time."""
        self._moto.reset()
        self._proxy.forget()
        seeds = count(1)
        with closing(SharedParents(self._build, self._proxy.url)) as tasks:

            def parents(case):
                self._moto.seed(next(seeds))
                return case.parents(tasks)

            for kind in self._kinds:
                self._subjects |= subjects(kind, parents, self._schemas)

    def _make_twins(self):
        """OpenTofu makes each subject's object, and reads it back as it will read refold's."""
        files = {k: resource(k, each.it, self._schemas) for k, each in self._subjects.items()}
        made = self._tofu.apply("twins", files)
        for label, text in made.errors.items():
            self._note(label, "OpenTofu's create", ERROR, text)
        for label, state in made.results.items():
            subject = self._subjects[label]
            chosen = state[TYPES[subject.it.kind].get("externalName", "id")]
            subject.it = replace(subject.it, id=subject.it.inputs.get("_name", chosen))
        self._twins = self._import(made.results, "OpenTofu's own object")

    def _apply(self, labels, stage):
        """Gives the labels of those that refold has made Ready."""
        items = [item for label in labels for item in self._subjects[label].manifests(label)]
        path = self._refold.home / "manifests.json"
        path.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
        self._refold.skip(BETWEEN_EDITS)
        command = self._refold.run("apply", "-f", path, "--timeout", "90s", status=None)
        shown = {
            each["metadata"]["name"]: each for each in self._refold.resources() if "spec" in each
        }
        assert shown.keys() >= set(labels), command
        ready = []
        for label in labels:
            conditions = shown[label]["status"]["conditions"]
            if unmet := [each for each in conditions if each["status"] != "True"]:
                self._note(label, stage, ERROR, f"refold says {unmet}")
                continue
            subject = self._subjects[label]
            subject.it = replace(subject.it, id=external_name(shown[label]))
            subject.status = shown[label]["status"]["atProvider"]
            ready.append(label)
        assert command.status == 0 or ready != labels, command
        return ready

    def _import(self, labels, stage):
        files = {k: imported(k, self._subjects[k].it, self._schemas) for k in labels}
        plan = self._tofu.plan(stage, files)
        for label, text in plan.errors.items():
            self._note(label, stage, ERROR, text)
        return plan.results

    def _check_plan(self, label, stage, change):
        """What OpenTofu plans for its own object too, such as an unread password, doesn't count."""
        self.plans[self._subjects[label].it.kind] += 1
        twin = self._twins.get(label, {"actions": ["no-op"]})
        inherent = [(path, before) for path, before, _ in planned(twin)]
        for path, before, after in planned(change):
            if (path, before) not in inherent:
                self._note(label, stage, path, f"OpenTofu would change {before!r} to {after!r}")
        for path in change.get("replace_paths", []):
            if path not in twin.get("replace_paths", []):
                self._note(label, stage, REPLACEMENT, f"because of {path}")

    def _check_status(self, label, stage, state):
        """Compositions and references pass these two on."""
        for name in ("id", "arn"):
            ours, theirs = self._subjects[label].status.get(name), state.get(name)
            if theirs and ours != theirs:
                text = f"refold shows {ours!r}, and OpenTofu {theirs!r}"
                self._note(label, stage, f"atProvider.{name}", text)

    def _compare_with_twin(self, label, state):
        block = self._schemas[TYPES[self._subjects[label].it.kind]["type"]]
        states = settable(state, block), settable(self._twins[label]["before"], block)
        for path, ours, theirs in differences(*map(without_ids, states)):
            self._note(label, "create", path, f"refold made {ours!r}, and OpenTofu {theirs!r}")
