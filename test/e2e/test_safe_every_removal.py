"""Each optional field, block member, list item and map key of every kind, taken away in turn.

The values are those of harness/kind_cases/ and harness/field_cases/. test/unit/diff_removal.c does
the same without a cloud, also for the members that have no value there.
"""

import json
import re
from collections import Counter

import pytest

from harness import removals
from harness.field_cases import FORGOTTEN, VARIANTS
from harness.field_cases.common import SAMPLED, some_tags
from harness.gcp import PROJECT
from harness.kind_cases import CASES, GCP_CASES, WRITELESS
from harness.manifests import EXTERNAL_NAME
from harness.proxy.replies import error
from harness.secrets import secret
from harness.tasks import KIND_PATHS, REGION, Managed, kind_file

KINDS = sorted(KIND_PATHS.keys() - WRITELESS.keys())
DELIVERIES = ("pushConfig", "bigqueryConfig", "cloudStorageConfig")

# What the cloud still shows, since another field gives it or it never had an effect.
IMPLIED = {
    ("acm.Certificate", "subjectAlternativeNames", "*"),  # by domainName
    ("elbv2.LBListenerRule", "action", "*", "order"),  # by its place in the list
    ("elbv2.LBTargetGroup", "stickiness", "enabled"),  # by the block
    ("ec2.NetworkACLRule", "toPort"),  # by the protocol -1
    ("dynamodb.Table", "streamViewType"),  # streamEnabled has gone before it
    ("s3.BucketObject", "serverSideEncryption"),  # by kmsKeyId
    ("s3.Object", "serverSideEncryption"),
}
# Fields whose update moto accepts and then ignores, so that only the write shows the reset.
IGNORED = {
    "ec2.Instance": {"instanceInitiatedShutdownBehavior"},
    "ec2.Route": {"vpcEndpointId"},
    "lambda.Function": {"architectures", "ephemeralStorage", "imageConfig", "tracingConfig"},
    "sqs.Queue": {"kmsDataKeyReusePeriodSeconds"},  # once the key has gone
}


@pytest.fixture(scope="module")
def totals():
    counts = Counter()
    yield counts
    print("\nremovals:", ", ".join(f"{n} {outcome}" for outcome, n in counts.most_common()))


def merged(*inputs):
    pairs = {name: value for each in inputs for name, value in each.items()}
    return {name: value for name, value in pairs.items() if value is not None}


class Trial:
    """One kind's resources, and what became of each removal."""

    def __init__(self, refold, kind, tasks, writes):
        self.refold, self.kind, self.tasks, self.writes = refold, kind, tasks, writes
        self.file = kind_file(kind)
        self.name, self.id = "", None
        self.outcomes = {}

    def apply(self, inputs, status=0):
        fields = merged(inputs, {} if self.file.get("global") else {"region": REGION})
        annotations = merged({EXTERNAL_NAME: fields.pop("_name", None)})
        values = {k: fields[k] for k in fields if self.file["fields"].get(k, {}).get("secretRef")}
        fields |= {key: {"name": self.name, "namespace": "default", "key": key} for key in values}
        for key in [k for k in fields if removals.lists_secrets(self.file["fields"].get(k, {}))]:
            own = {f"{key}{n}": value for n, value in enumerate(fields[key])}
            fields[key] = [{"name": self.name, "namespace": "default", "key": each} for each in own]
            values |= own
        resource = {
            "apiVersion": f"{self.file['group']}/{self.file['versions'][-1]}",
            "kind": self.file["kind"],
            "metadata": {
                "name": self.name,
                "annotations": annotations | {"refold.io/replace": "allow"},
            },
            "spec": {"forProvider": fields},
        }
        items = [resource, *([secret(self.name, **values)] if values else [])]
        text = json.dumps({"apiVersion": "v1", "kind": "List", "items": items})
        run = self.refold.run("apply", "-f", "-", "--timeout", "30s", stdin=text, status=status)
        self.id = next(reversed(re.findall(r": ready \((.+)\)$", run.stderr, re.M)), self.id)
        return run

    def read(self, inputs):
        """By the adapter alone, and with the old inputs, so that it asks for what they had."""
        fields = self.file["fields"].items()
        names = {name: self.name for name, field in fields if field.get("default") == "$name"}
        it = Managed(self.tasks, self.kind, names | inputs)
        it.identity["id"] = self.id
        if ".gcp." in self.file["group"]:
            it.identity["account"] = PROJECT
        return it.read()["found"].get("fields", {})

    def take_away(self, inputs, path, pattern):
        before, written = self.read(inputs), len(self.writes())
        run = self.apply(removals.without(inputs, path), status=None)
        assert "timed out" not in run.stderr, str(run)
        # To take away all that a field has is to take away the field.
        names = "|".join(map(re.escape, (removals.written(path), path[0])))
        if re.search(rf": ({names})[ .[].*no longer managed", run.stderr):
            return "held" if run.status else "named"
        if run.status:
            print(f"{self.kind} without {removals.written(path)}:", run.stderr.splitlines()[-1])
            return "refused"
        if re.search("replac|made again", run.stderr):
            return "replaced"
        had, has = (removals.found(each, path) for each in (before, self.read(inputs)))
        old = removals.at(inputs, path)
        if had != has:
            return "reset"
        if not old or old in removals.defaults_at(self.file, pattern):
            return "at its default"
        unseen = not any(had) or path[0] in IGNORED.get(self.kind, ())
        if unseen and len(self.writes()) > written:
            return "reset, but not shown by reads"
        return "implied" if (self.kind, *pattern) in IMPLIED else "LEFT"

    def kept_by_moto(self, inputs):
        """An update of any other field would be repeated in vain."""
        lost = [
            name for name in FORGOTTEN.get(self.kind, ()) if "update" in self.file["fields"][name]
        ]
        return merged(inputs, dict.fromkeys(lost))

    def try_all(self, name, states):
        """Each state is a whole set of inputs, and follows the one before it."""
        self.name = name
        for state in map(self.kept_by_moto, states):
            new = [p for p in removals.paths(self.file, state) if p[1] not in self.outcomes]
            inputs, is_applied = state, False
            for path, pattern in new:
                if not is_applied:
                    self.apply(inputs)
                outcome = self.outcomes[pattern] = self.take_away(inputs, path, pattern)
                # A whole field stays away, which saves putting it back. Others may need one that
                # is write-only, as an object's settings need its content.
                is_applied = len(path) == 1 and outcome not in ("held", "refused")
                is_applied &= "writeOnly" not in self.file["fields"][path[0]]
                inputs = removals.without(inputs, path) if is_applied else inputs


def states_of(case, start):
    states = [start]
    for edit, _ in case.edits:
        states += [merged(states[-1], edit)] if edit else []
    return states


def as_refusal(call, act):
    """moto crashes on some requests that AWS calls invalid."""
    reply = act()
    return error(call, "ValidationException", "Invalid.") if reply.status == 500 else reply


def try_aws(trial, proxy):
    proxy.when(lambda call: call.mutating, times=None).do(as_refusal)
    try_case(trial, CASES[trial.kind], trial.tasks)


def try_case(trial, case, builder):
    parents = case.parents(builder)
    tags = some_tags(trial.file)
    trial.try_all("case", states_of(case, merged(parents, case.inputs(0), tags)))
    for n, variant in enumerate(VARIANTS.get(trial.kind, []), 1):
        own = variant.inputs(builder, parents) if callable(variant.inputs) else variant.inputs
        if not variant.refused:
            fresh = {} if case.inputs(n) != case.inputs(0) else case.parents(builder)
            trial.try_all(f"variant-{n}", [merged(parents, fresh, case.inputs(n), own)])


def try_gcp(trial, gcp):
    case, fields = GCP_CASES[trial.kind], trial.file["fields"]
    if trial.kind not in SAMPLED:
        try_case(trial, case, gcp)
        return
    parents = case.parents(gcp)
    optional = [pattern[0] for pattern in removals.patterns(trial.file) if len(pattern) == 1]
    samples = {name: removals.sample(name, fields[name]) for name in optional if name != "project"}
    for n, delivery in enumerate(DELIVERIES):
        others = dict.fromkeys(set(DELIVERIES) - {delivery})
        trial.try_all(f"thing-{n}", [merged(case.inputs(n), samples, others, parents)])


@pytest.mark.sampled(3, rest_optimised=True)
@pytest.mark.parametrize("kind", KINDS)
def test_whatever_is_taken_away_is_reset_or_named(request, refold, totals, kind):
    get = request.getfixturevalue
    if kind in CASES:
        trial = Trial(refold, kind, get("tasks"), lambda: get("proxy").writes)
        try_aws(trial, get("proxy"))
    else:
        refold.env["GOOGLE_CLOUD_PROJECT"] = PROJECT
        trial = Trial(refold, kind, get("gcp_tasks"), lambda: get("gcp").writes)
        try_gcp(trial, get("gcp"))
    outcomes = {".".join(pattern): outcome for pattern, outcome in trial.outcomes.items()}
    print(kind, outcomes)
    totals.update(outcomes.values())
    totals["without a value in the cases"] += len(set(removals.patterns(trial.file))) - len(
        outcomes
    )
    assert [path for path in outcomes if outcomes[path] == "LEFT"] == []
