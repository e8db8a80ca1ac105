"""Secrets that a function transforms, makes, or takes from a claim stay out of the journal."""

import base64
import hashlib
import itertools
import json
import urllib.parse
import uuid

import pytest

from harness.compositions import composition, instance, xrd
from harness.functions import StatusError, passing_on
from harness.manifests import EXTERNAL_NAME, manifest, submit
from harness.secrets import MARKER, assert_nowhere, encoded, revealed, secret

NAME = "function-app"
APP = xrd("XApp", "App")
CLAIM = instance("App", "one")
LOGIN = {"name": "c", "source": "Secret", "secretRef": {"namespace": "default", "name": "db"}}
REQUIRED = {"apiVersion": "v1", "kind": "Secret", "namespace": "default", "name": "db"}
REQUIRING = {"requiredResources": [{"requirementName": "db", **REQUIRED}]}
WORD = "Xk29fjQ7 <&> Lm40zzTop"


def pipeline(*later, **step):
    made = composition("XApp")
    del made["spec"]["resources"]
    steps = [{"step": "make", "functionRef": {"name": NAME}, **step}, *later]
    made["spec"] |= {"mode": "Pipeline", "pipeline": steps}
    return made


def desiring(request, status=None, results=(), **resources):
    desired = {
        "composite": {"resource": {"status": status or {}}},
        "resources": {k: {"resource": v, "ready": "READY_TRUE"} for k, v in resources.items()},
    }
    return passing_on(request, desired=desired, results=list(results))


def user(name="ann", **tags):
    made = manifest("iam.User", "", tags=tags)
    return made | {"metadata": {"annotations": {EXTERNAL_NAME: name}}}


def tags_of(cloud, name="ann"):
    tags = cloud.client("iam").list_user_tags(UserName=name)["Tags"]
    return {each["Key"]: each["Value"] for each in tags}


def required(request):
    (item,) = request["requiredResources"]["db"]["items"]
    return base64.b64decode(item["resource"]["data"]["word"]).decode()


def credential(request):
    return base64.b64decode(request["credentials"]["c"]["credentialData"]["data"]["word"]).decode()


def salted(word):
    return hashlib.sha256(f"salt{word}".encode()).hexdigest()[:20]


def assert_hidden(refold, *texts):
    for words in ("get -A -o yaml", "history -A -o json", "describe App one"):
        refold.run(*words.split())
    for text in texts:
        assert_nowhere(refold, text)


@pytest.fixture
def function(functions, refold):
    server = functions(NAME)
    refold.env["REFOLD_FUNCTIONS"] = server.setting
    return server


def test_any_transform_of_a_secret_is_sealed(refold, function, cloud):
    def transforms(word):
        return [salted(word), word[::-1], base64.b32encode(word.encode()).decode()]

    def answer(request):
        word = required(request)
        status = {"forms": transforms(word), "plain": "unrelated"}
        results = [{"severity": "SEVERITY_WARNING", "message": f"weak: {salted(word * 2)}"}]
        return desiring(request, status, results, user=user(sum=salted(word), team="blue"))

    function.answer = answer
    submit(refold, "apply", APP, pipeline(requirements=REQUIRING), CLAIM, secret(word=WORD))
    assert tags_of(cloud).items() >= {"sum": salted(WORD), "team": "blue"}.items()
    assert refold.get("App", "one")["status"]["plain"] == "unrelated"
    before = refold.run("history", "-A").stdout
    assert "weak: (secret)" in before
    refold.run("worker", "--once")
    assert refold.run("history", "-A").stdout.count("Answered") == before.count("Answered") == 1
    assert_hidden(refold, *transforms(WORD), WORD[::-1][:9], salted(WORD * 2))


def test_only_new_text_costs_more_calls_and_random_text_stays_clear(refold, function):
    numbers = itertools.count(7001)

    def answer(request):
        kept = request["observed"]["composite"]["resource"].get("status", {}).get("serial")
        status = {"serial": kept or f"n{next(numbers)}", "sum": salted(required(request))}
        return desiring(request, status)

    function.answer = answer
    submit(refold, "apply", APP, pipeline(requirements=REQUIRING), CLAIM, secret(word=WORD))
    status = refold.get("App", "one")["status"]
    assert (status["serial"], status["sum"]) == ("n7001", "(secret)")
    function.calls.clear()
    refold.run("worker", "--once")
    assert [required(each) for each in function.calls] == [WORD]


@pytest.mark.parametrize("fatal", [False, True])
def test_a_function_may_refuse_a_stand_in(refold, function, fatal):
    def answer(request):
        if required(request) != WORD:
            raise StatusError("UNKNOWN", "wrong password")
        results = [{"severity": "SEVERITY_FATAL", "message": f"bad {salted(WORD)}"}] * fatal
        return desiring(request, {"sum": salted(WORD), "plain": "unrelated"}, results)

    function.answer = answer
    files = APP, pipeline(requirements=REQUIRING), CLAIM, secret(word=WORD)
    done = submit(refold, "apply", *files, status=int(fatal))
    if fatal:
        assert "bad (secret)" in done.stderr
    else:
        assert refold.get("App", "one")["status"]["plain"] == "unrelated"
    assert_hidden(refold, salted(WORD))


def test_a_credential_is_never_changed_and_its_encodings_are_sealed(refold, function):
    forms = [
        WORD.encode().hex(),
        WORD.encode().hex().upper(),
        urllib.parse.quote_plus(WORD),
        json.dumps(WORD).replace("<&>", r"\u003c\u0026\u003e")[1:-1],
        WORD.split()[-1],
        hashlib.md5(WORD.encode()).hexdigest(),
        hashlib.sha256(WORD.encode()).hexdigest()[:16],
        base64.b64encode(hashlib.sha1(WORD.encode()).digest()).decode(),
        "$2a$10$" + "N9qo8uLOickgx2ZMRZoMye" * 2,
    ]
    function.answer = lambda request: desiring(request, {"forms": forms, "new": "unrelated"})
    step = {"credentials": [LOGIN], "requirements": REQUIRING}
    submit(refold, "apply", APP, pipeline(**step), CLAIM, secret(word=WORD))
    assert refold.get("App", "one")["status"]["forms"] == ["(secret)"] * len(forms)

    def failing(request):
        raise StatusError("INVALID_ARGUMENT", f"bad {salted(credential(request))}")

    function.answer = failing
    assert "bad (secret)" in submit(refold, "apply", CLAIM, status=1).stderr
    assert {credential(each) for each in function.calls} == {WORD}
    assert {required(each) for each in function.calls} != {WORD}
    assert_hidden(refold, *forms, salted(WORD))


@pytest.mark.parametrize("source", ["credential", "generated", "random salt"])
def test_a_hash_that_no_probe_can_explain_is_sealed(refold, function, source):
    hashes = []

    def answer(request):
        read = {"credential": credential, "random salt": required}.get(source, lambda _: WORD)
        salt = uuid.uuid4().hex if source == "random salt" else ""
        hashes.append(hashlib.sha256(f"salt{salt}{read(request)}".encode()).hexdigest())
        kept = request["observed"]["composite"]["resource"].get("status", {}).get("sum")
        made = {"made": secret("made", phrase=WORD)} if source == "generated" else {}
        return desiring(request, {"sum": kept or hashes[-1], "plain": "unrelated"}, **made)

    function.answer = answer
    step = {"credential": {"credentials": [LOGIN]}, "random salt": {"requirements": REQUIRING}}
    submit(refold, "apply", APP, pipeline(**step.get(source, {})), CLAIM, secret(word=WORD))
    status = refold.get("App", "one")["status"]
    assert (status["sum"], status["plain"]) == ("(secret)", "unrelated")
    assert_hidden(refold, *hashes)


def test_a_generated_value_is_sealed_under_any_key(refold, function, cloud):
    made = secret("made", phrase="correct-horse", dsn=f"db://app:{MARKER[7:]}@db", login="annabel")
    status = {"copy": "is correct-horse", "part": MARKER[7:], "login": "annabel"}
    function.answer = lambda request: desiring(
        request, status, made=made, user=user("annabel", copy="correct-horse")
    )
    submit(refold, "apply", APP, pipeline(), CLAIM)
    assert tags_of(cloud, "annabel")["copy"] == "correct-horse"
    assert refold.get("App", "one")["status"]["login"] == "annabel"
    assert_hidden(refold, "correct-horse", MARKER[7:])


def test_a_generated_value_stays_sealed_in_a_later_answer(refold, function):
    def first(request):
        # With such a name the Secret is never applied, and so never observed.
        return desiring(request, made=secret("Not A Name", phrase="correct-horse"))

    function.answer = first
    submit(refold, "apply", APP, pipeline(), CLAIM, status=1)
    function.answer = lambda request: desiring(request, {"copy": "correct-horse"})
    submit(refold, "apply", CLAIM)
    assert refold.get("App", "one")["status"]["copy"] == "(secret)"
    assert_hidden(refold, "correct-horse")


TEMPLATE = """
{{- $spec := .observed.composite.resource.spec }}
{{- $word := $spec.db.word | default "" }}
{{- $urls := dict }}
{{- $_ := set $urls "url" (printf "db://%s/%s" $word "app") }}
---
apiVersion: v1
data:
{{- if $spec.size }}
  urls: {{ $urls | toJson | b64enc }}
{{- end }}
  login: {{ index $spec "login" | b64enc }}
  {{- range $key, $value := $spec.extra }}
  {{ $key }}: {{ $value | b64enc }}
  {{- end }}
kind: Secret
metadata:
  name: {{ $spec.title }}
---
kind: User
spec:
  name: {{ $spec.login }}
---
kind: EnvironmentConfig
data:
  note: {{ $spec.note }}
"""
KCL = """
spec = option("params").oxr.spec
_url = "db://${spec.db?.word}"
_made = {
    kind = "Secret"
    stringData = {
        url = _url if spec.size else ""
        login = spec.login
    } | spec.extra
    metadata.name = spec.title
}
items = [_made, {kind = "User", spec.name = spec.login, spec.note = spec.note}]
"""
PYTHON = """
def compose(req, rsp):
    spec = req.observed.composite.resource["spec"]
    words = {}
    words["db"] = spec["db"].get("word")
    if spec["size"]:
        rsp.desired.composite.connection_details["url"] = json.dumps(words).encode()
    for key, value in spec["extra"].items():
        rsp.desired.composite.connection_details[key] = value
    add({"kind": "Secret", "stringData": {"login": spec["login"]}, "name": spec["title"]})
    add({"kind": "User", "name": spec["login"], "note": spec["note"]})
"""
PLAIN = {"size": "small", "login": "annabel", "title": "copy", "note": "hello"}


def copying(request):
    spec = request["observed"]["composite"]["resource"]["spec"]
    return desiring(request, copy=secret("copy", word=spec["db"]["word"]))


@pytest.mark.parametrize("source", [TEMPLATE, KCL, PYTHON], ids=["template", "kcl", "python"])
def test_a_field_that_inline_source_puts_in_a_secret_is_sealed(refold, function, source):
    function.answer = copying
    step = {"input": {"apiVersion": "fn.example.org/v1", "kind": "Code", "source": source}}
    claim = instance("App", "one", db={"word": MARKER}, extra={"any": f"{MARKER}-2"}, **PLAIN)
    submit(refold, "apply", APP, pipeline(**step), claim)
    assert refold.get("App", "one")["spec"].items() >= PLAIN.items()
    assert_hidden(refold, MARKER)
    assert revealed(refold, "copy") == {"word": MARKER.encode()}


def test_a_field_that_is_patched_into_an_earlier_steps_secret_is_sealed(refold, function):
    function.answer = lambda request: desiring(request, copy=secret("copy"))
    paths = {"spec.word": "stringData.word", "spec.title": "metadata.name"}
    patches = [{"fromFieldPath": a, "toFieldPath": b} for a, b in paths.items()]
    patching = {
        "step": "patch",
        "functionRef": {"name": "function-patch-and-transform"},
        "input": {
            "apiVersion": "pt.fn.crossplane.io/v1beta1",
            "kind": "Resources",
            "resources": [{"name": "copy", "patches": patches}],
        },
    }
    claim = instance("App", "one", word=MARKER, title="named")
    submit(refold, "apply", APP, pipeline(patching), claim)
    assert_hidden(refold, MARKER)
    assert revealed(refold, "named") == {"word": MARKER.encode()}


def test_without_source_a_value_is_sealed_by_its_looks_or_else_reported(refold, function):
    function.answer = copying
    submit(
        refold, "apply", APP, pipeline(), instance("App", "one", db={"word": f"db://a:{MARKER}@b"})
    )
    assert_hidden(refold, MARKER, encoded(MARKER))
    done = submit(refold, "apply", instance("App", "one", db={"word": "correct-horse"}))
    assert "spec.db.word goes into a Secret, but is in the log in clear" in done.stderr


def test_a_message_that_quotes_part_of_a_large_credential_is_redacted(refold, function):
    large = " ".join(f"line {n} of it" for n in range(4000))
    quoting = f"saw <{large[-40:-10].upper()}> in {NAME}, " + "and so on " * 300
    results = [{"severity": "SEVERITY_WARNING", "message": quoting}]
    function.answer = lambda request: desiring(request, results=results)
    files = APP, pipeline(credentials=[LOGIN]), CLAIM, secret(word=f"{NAME} {large}")
    assert f"saw <(secret)> in {NAME}, and so on" in submit(refold, "apply", *files).stderr


def test_ever_new_output_beside_a_secret_comes_to_rest(refold, function):
    def answer(request):
        return desiring(request, {"luck": uuid.uuid4().hex, "sum": salted(required(request))})

    function.answer = answer
    files = APP, pipeline(requirements=REQUIRING), CLAIM, secret(word=WORD)
    assert "status.luck" in submit(refold, "apply", *files, status=1).stderr
    assert len(function.calls) < 40
    assert_hidden(refold, salted(WORD))
