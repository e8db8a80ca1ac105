"""A sealed value, or text that looks like one, doesn't escape its XRD's rules."""

import pytest

from harness.compositions import composition, down, instance, template, xrd
from harness.manifests import submit
from harness.secrets import assert_nowhere

RULES = "x-kubernetes-validations"
TEXT = {"type": "string"}
FIELDS = {
    "listed": TEXT | {"enum": ["small"]},
    "matched": TEXT | {"pattern": "^[a-z]+$"},
    "ruled": TEXT | {RULES: [{"rule": "self.startsWith('s')"}]},
    "fixed": TEXT | {RULES: [{"rule": "self == oldSelf"}]},
}
GOOD = dict.fromkeys(FIELDS, "small")
SECRET = {"apiVersion": "v1", "kind": "Secret", "metadata": {"namespace": "default"}}


def defined(kind, claim, resource, **fields):
    spec = {"type": "object", "properties": fields}
    return xrd(kind, claim, spec=spec), composition(kind, resource)


@pytest.mark.parametrize(
    "text", ["huge${sealed:", "huge${sealed:k:h:QQ==}", "huge${sealed:withheld}"]
)
def test_text_that_looks_sealed_meets_the_rules(refold, text):
    files = defined("XApp", "App", template("secret", SECRET), **FIELDS)
    submit(refold, "apply", *files, instance("App", "one", **GOOD))
    cause = "can't be checked against its XRD" if "}" in text else "only a sealed secret may"
    for field in FIELDS:
        done = submit(refold, "apply", instance("App", "one", **GOOD | {field: text}), status=None)
        assert cause in done.stderr
    assert refold.get("App", "one")["spec"].items() >= GOOD.items()


def test_a_secret_meets_the_rules_of_a_nested_composite(refold):
    rule = {"rule": "size(self) > 12", "messageExpression": "self"}
    holder = template("secret", SECRET, down("spec.word", "stringData.p"))
    inner = template("inner", instance("XInner", ""), down("spec.word", "spec.word"))
    submit(refold, "apply", *defined("XInner", "", holder, word=TEXT | {RULES: [rule]}))
    submit(refold, "apply", *defined("XApp", "App", inner, word=TEXT))
    submit(refold, "apply", instance("App", "one", word="tiny-horse"), status=1)
    assert "breaks a rule of its XRD" in refold.run("history", "--type", "Rejected").stdout
    submit(refold, "apply", instance("App", "one", word="correct-horse"))
    assert_nowhere(refold, "tiny-horse")


def test_an_unchanged_secret_may_break_a_newer_rule(refold):
    holder = template("secret", SECRET, down("spec.word", "stringData.p"))
    loose = defined("XApp", "App", holder, word=TEXT, note=TEXT)
    submit(refold, "apply", *loose, instance("App", "one", word="tiny-horse"))
    submit(refold, "apply", *defined("XApp", "App", holder, word=FIELDS["matched"], note=TEXT))
    submit(refold, "apply", instance("App", "one", word="tiny-horse", note="edited"))
    assert refold.get("App", "one")["spec"]["note"] == "edited"
