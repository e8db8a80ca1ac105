"""One kind through its whole life, by the binary, from its case in harness/kind_cases/.

refold is killed just before each different write, and again just after it.
"""

import json
import re
from dataclasses import dataclass, replace

from harness.engines import EmbeddedEngine
from harness.manifests import EXTERNAL_NAME
from harness.refold import condition, external_name
from harness.secrets import revealed, secret
from harness.tasks import REGION, kind_file

CALL_TIMEOUT = 30
LONG_ENOUGH = CALL_TIMEOUT + 30  # for any deadline, visibility window or back-off to pass


@dataclass(frozen=True)
class Thing:
    """What the manifest asks for, and the object that refold says it has."""

    kind: str
    file: dict
    inputs: dict
    region: str | None
    id: str | None = None

    def edited(self, inputs):
        """None takes a field out of the manifest."""
        merged = self.inputs | inputs
        return replace(self, inputs={k: v for k, v in merged.items() if v is not None})

    def having(self, trait, names):
        return [name for name in names if self.file["fields"].get(name, {}).get(trait)]

    @property
    def tag_field(self):
        fields = self.file["fields"].items()
        return next((name for name, field in fields if field.get("update") == "tags"), None)

    def manifests(self, name, external=None, replaceable=False, **spec):
        fields = dict(self.inputs) | ({"region": self.region} if self.region else {})
        external = fields.pop("_name", external)
        values = {key: fields[key] for key in self.having("secretRef", fields)}
        fields |= {key: {"name": "values", "namespace": "default", "key": key} for key in values}
        if "secrets" in self.file:
            spec["writeConnectionSecretToRef"] = {"name": name, "namespace": "default"}
        annotations = {EXTERNAL_NAME: external} if external else {}
        annotations |= {"refold.io/replace": "allow"} if replaceable else {}
        resource = {
            "apiVersion": f"{self.file['group']}/{self.file['versions'][-1]}",
            "kind": self.file["kind"],
            "metadata": {"name": name, "annotations": annotations},
            "spec": {"forProvider": fields} | spec,
        }
        return [resource, *([secret("values", **values)] if values else [])]


class Life:
    def __init__(self, refold, site, kind):
        assert kind in site.cases, f"add a case for {kind} to test/harness/kind_cases/"
        self.refold, self.site, self.case = refold, site, site.cases[kind]
        self.engine = EmbeddedEngine(refold)
        refold.env["REFOLD_CALL_TIMEOUT"] = f"{CALL_TIMEOUT}s"
        file = kind_file(kind)
        inputs = self.case.parents(site.builder) | self.case.inputs(0)
        self.it = Thing(kind, file, inputs, None if file.get("global") else REGION)
        if self.it.tag_field:
            self.it = self.it.edited({self.it.tag_field: {"team": "a", "old": "x"}})
        self.first = self.it
        self.name = "thing"
        self.others = set(site.ids(self.it) or [])
        self.crashes = set()
        site.at_each_write(self.dies)

    def dies(self, write, acted):
        if (write, acted) in self.crashes:
            return False
        self.crashes.add((write, acted))
        self.refold.skip(LONG_ENOUGH)
        self.engine.kill()
        return True

    def run(self, *args, status=0):
        """Sees a command through its crashes, and gives its writes."""
        before = len(self.site.writes)
        self.refold.skip(LONG_ENOUGH)
        command = self.engine.run(*args, status=None)
        while command.status == 1 and self.settle_doubt():
            self.refold.skip(LONG_ENOUGH)
            command = self.engine.run(*args, status=None)
        command.wait(status)
        return self.site.writes[before:]

    def settle_doubt(self):
        """Does what a hold says, where nothing shows whose object a crashed create left."""
        message = condition(self.refold.get(*self.subject), "Synced").get("message", "")
        if lost := re.search(r"(\w+) is new, but may be someone else's", message):
            self.site.remove(replace(self.it, id=lost[1]))
            return True
        if "nothing shows that a create whose reply was lost" in message:
            creates_untagged = self.it.file["calls"].get("tags", {}).get("create") is False
            assert "tagging" not in self.it.file or creates_untagged
            return self.engine.run("approve", *self.subject, status=None)
        return False

    def submit(self, command, *flags, **more):
        path = self.refold.home / "manifests.json"
        items = self.it.manifests(self.name, **more)
        path.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
        return self.run(command, "-f", path, "--timeout", "30s", *flags)

    def sweep(self):
        return self.run("worker", "--once")

    @property
    def subject(self):
        return f"{self.it.file['kind']}.{self.it.file['group']}", self.name

    def ids_in_cloud(self, it):
        """Of the objects that came with this life and are still there."""
        ids = self.site.ids(it)
        ids = [it.id] if ids is None else sorted(set(ids) - self.others)
        return [each for each in ids if self.site.look(replace(it, id=each))]

    def check_one_object(self):
        """It is the one that refold reports."""
        resource = self.refold.get(*self.subject)
        assert [condition(resource, name)["status"] for name in ("Ready", "Synced")] == ["True"] * 2
        self.it = replace(self.it, id=external_name(resource))
        assert self.ids_in_cloud(self.it) == [self.it.id]

    def check_gone(self):
        assert self.ids_in_cloud(self.it) == ([self.it.id] if self.case.stays else [])

    def check_tags(self):
        for seen in self.site.look(self.it) if self.it.tag_field else []:
            tags = self.site.tags(seen)
            own = {key: tags[key] for key in tags if not key.startswith(("refold-", "crossplane-"))}
            assert own == self.it.inputs[self.it.tag_field]

    def check_secrets(self):
        """What only the create's reply holds has reached the connection Secret."""
        if "secrets" in self.it.file:
            assert set(revealed(self.refold, self.name)) == set(self.it.file["connection"])

    def create(self):
        self.site.remember()
        assert self.submit("apply")
        self.check_one_object()
        self.check_tags()
        self.check_secrets()

    def hold_still(self):
        events = self.refold.history(*self.subject)
        assert self.sweep() == []
        assert self.refold.history(*self.subject) == events

    def update(self):
        tags = [({self.it.tag_field: {"team": "b", "old": "x"}}, {})] if self.it.tag_field else []
        born = self.it.id
        for edit, members in self.case.edits + tags:
            if edit:
                self.site.remember()
                self.it = self.it.edited(edit)
                assert self.submit("apply"), edit
            for seen in self.site.look(self.it) if members else []:
                assert {name: seen.get(name) for name in members} == members
            assert self.ids_in_cloud(self.it) == [born]
        self.check_one_object()
        self.check_tags()

    def drift(self):
        """Whatever can be read and has been edited since the create is put back by hand."""
        earlier = {k: v for k, v in self.first.inputs.items() if v != self.it.inputs.get(k, v)}
        for name in self.it.having("writeOnly", earlier):
            del earlier[name]
        if not earlier:
            return
        wanted = self.at_provider(earlier)
        self.site.rewind(self.it, earlier)
        assert self.sweep()
        self.check_one_object()
        self.check_tags()
        assert self.at_provider(earlier) == wanted

    def lose_a_tag(self):
        if self.it.tag_field:
            self.it = self.it.edited({self.it.tag_field: {"team": "b"}})
            assert self.submit("apply")
            self.check_tags()

    def at_provider(self, names):
        shown = self.refold.get(*self.subject)["status"]["atProvider"]
        return {name: shown.get(name) for name in names}

    def vanish(self):
        if not self.case.comes_back:
            return
        self.site.remove(self.it)
        assert self.ids_in_cloud(self.it) == []
        stakes = self.it.file.get("stakes", {})
        if "holds" in stakes and not stakes.get("restorable"):
            assert self.run("worker", "--once", status=1) == []
            assert self.run("approve", *self.subject, status=None)
        assert self.sweep() or "holds" in stakes
        self.check_one_object()
        self.check_secrets()

    def successor(self):
        inputs = self.case.inputs(1)
        moved = {k: v for k, v in inputs.items() if v != self.first.inputs[k]}
        if "_name" in moved or self.it.having("immutable", moved):
            return self.it.edited(moved)
        if parents := self.case.parents(self.site.builder):
            return self.it.edited(parents)
        return replace(self.it, region="eu-west-1")

    def be_replaced(self):
        old, self.it = self.it, self.successor()
        self.crashes.clear()  # a create is another matter beside a predecessor
        self.others |= set(self.site.ids(self.it) or []) - {old.id}
        assert self.submit("apply", replaceable=True)
        self.check_one_object()
        self.check_tags()
        self.check_secrets()
        assert bool(self.site.look(old)) == self.case.stays

    def be_adopted(self):
        """It is orphaned, and another resource takes it."""
        assert self.submit("apply", deletionPolicy="Orphan") == []
        self.submit("delete")
        orphan = self.it.id
        assert self.ids_in_cloud(self.it) == [orphan]
        self.name = "heir"
        if self.it.file["naming"] == "key":
            self.submit("apply", "--adopt")
        elif self.it.file.get("randomId", self.it.file["naming"] == "cloud"):
            self.submit("apply", external=orphan)
        else:
            self.submit("apply", "--adopt", external=orphan)
        self.check_one_object()
        assert self.it.id == orphan
        assert "Adopted" in [event["type"] for event in self.refold.history(*self.subject)]

    def delete(self):
        self.crashes.clear()
        assert bool(self.submit("delete")) != self.case.stays
        self.check_gone()
        assert self.refold.resources() == []

    def live_through(self):
        self.create()
        self.hold_still()
        self.update()
        self.hold_still()
        self.drift()
        self.lose_a_tag()
        self.vanish()
        self.be_replaced()
        self.be_adopted()
        self.hold_still()
        self.delete()
