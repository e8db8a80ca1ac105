"""`refold crds`, and what a real apiserver makes of its output."""

import csv
import json

import pytest
import yaml

from harness import upstream
from harness.compositions import GROUP, instance, xrd
from harness.manifests import manifest, submit
from harness.waiting import wait_until

OPEN = "x-kubernetes-preserve-unknown-fields"
VERSIONING = "/apis/s3.aws.upbound.io/{}/bucketversionings/{}"


def crds(refold, *words, stdin=""):
    printed = refold.run("crds", *words, "-o", "json", stdin=stdin).stdout
    return {each["metadata"]["name"]: each for each in json.loads(printed)["items"]}


def names(refold, *words, stdin=""):
    return refold.run("crds", *words, "-o", "name", stdin=stdin).stdout.split()


def install(cluster, refold, *words, stdin=""):
    cluster.apply(refold.run("crds", *words, stdin=stdin).stdout)


def round_trip(cluster, text, check=True):
    """What kubectl and the apiserver make of the manifests."""
    words = ["apply", "--server-side", "--dry-run=server", "-o", "json", "-f", "-"]
    return cluster.kubectl(*words, stdin=text, check=check)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Subnet.ec2.aws.upbound.io", "subnets.ec2.aws.upbound.io"),
        ("subnets.v1beta1.ec2.aws.m", "subnets.ec2.aws.m.upbound.io"),
        ("vpc vpcs.ec2", "vpcs.ec2.aws.m.upbound.io vpcs.ec2.aws.upbound.io"),
        ("user.iam.aws.tf.crossplane.io", "users.iam.aws.tf.crossplane.io"),
        ("xrd", "compositeresourcedefinitions.apiextensions.crossplane.io"),
        (
            "pkg",
            " ".join(f"{k}s.pkg.crossplane.io" for k in ("configuration", "function", "provider")),
        ),
    ],
)
def test_words_choose_crds(refold, words, expected):
    assert names(refold, *words.split()) == expected.split()


@pytest.mark.parametrize(
    ("word", "advice"),
    [("subnte", "did you mean"), ("vpc.s3", "no CRD"), ("comprev", "needs none"), ("", "no CRD")],
)
def test_a_wrong_word_prints_nothing(refold, word, advice):
    run = refold.run("crds", "vpc", word, status=2)
    assert (run.stdout, advice in run.stderr) == ("", True), run.stderr


def test_manifests_and_the_log_give_their_kinds(refold):
    definition = xrd("XBox", "Box")
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}}
    text = yaml.safe_dump_all([definition, secret, manifest("ecr.Repository", "a")])
    defined = [f"boxs.{GROUP}", f"xboxs.{GROUP}"]
    assert set(names(refold, "-f", "-", stdin=text)) == {
        *defined,
        "compositeresourcedefinitions.apiextensions.crossplane.io",
        "repositories.ecr.aws.upbound.io",
    }
    submit(refold, "apply", definition)
    assert names(refold, "claim", "composite") == defined
    assert set(defined) < set(names(refold))
    submit(refold, "delete", definition)
    assert not set(defined) & set(names(refold))


def test_every_crd_fits_the_annotation_of_a_client_side_apply(refold):
    sizes = [len(json.dumps(each, separators=(",", ":"))) for each in crds(refold).values()]
    assert len(sizes) > 100
    assert max(sizes) < 200_000  # of 262,144


def mismatches(node, schema, path):
    """Where the schema would refuse or prune what upstream's type allows."""
    wanted, given = node["t"].replace("map", "object"), schema.get("type")
    if schema.get("x-kubernetes-int-or-string"):
        given = wanted if wanted in ("integer", "number", "string") else "int-or-string"
    if given not in (None, wanted) or ("f" in node and not schema.get(OPEN)):
        yield f"{path}: {given}, not {wanted}"
    for name, each in node.get("f", {}).items():
        if name in schema.get("properties", {}):
            yield from mismatches(each, schema["properties"][name], f"{path}.{name}")
    if "of" in node and (element := schema.get("items") or schema.get("additionalProperties")):
        yield from mismatches(node["of"], element, f"{path}[]")


def test_names_versions_and_types_are_upstreams(refold, shared):
    ours = {(c["spec"]["group"], c["spec"]["names"]["kind"]): c for c in crds(refold).values()}
    problems, compared = [], set()
    for file in sorted((shared / "upstream").glob("**/fields/*_*.json")):
        theirs = json.loads(file.read_text())
        if not (crd := ours.get((theirs["group"], theirs["kind"]))):
            continue
        compared.add(file.name)
        spec = crd["spec"]
        assert (spec["names"]["plural"], spec["scope"]) == (theirs["plural"], theirs["scope"])
        versions = {each["name"]: each for each in spec["versions"]}
        (stored,) = (name for name, each in versions.items() if each["storage"])
        if not {stored} <= theirs["versions"].keys() <= versions.keys():
            problems.append(f"{file.stem}: {list(versions)}, not {list(theirs['versions'])}")
            continue
        for name, facts in theirs["versions"].items():
            fields = facts.get("otherSpec", {}) | {
                "forProvider": facts.get("forProvider", {"t": "object"})
            }
            schema = versions[name]["schema"]["openAPIV3Schema"]["properties"]["spec"]
            problems += mismatches({"t": "object", "f": fields}, schema, f"{file.stem} {name}")
    assert len(compared) > 100
    assert not problems, "\n".join(problems)


def test_either_shape_of_a_block_survives_every_version(cluster, refold):
    install(cluster, refold, "bucketversioning.s3.aws.upbound.io")
    block = {"status": "Enabled"}
    for written, shape, other in (("v1beta1", [block], "v1beta2"), ("v1beta2", block, "v1beta1")):
        made = manifest("s3.BucketVersioning", written, versioningConfiguration=shape)
        cluster.apply(made | {"apiVersion": f"s3.aws.upbound.io/{written}"})
        path = VERSIONING.format(other, written)
        cluster.call("PATCH", path, {"metadata": {"finalizers": ["test.example.org/a"]}})
        cluster.call("PATCH", f"{path}/status", {"status": {"atProvider": {"block": shape}}})
        cluster.apply(made | {"apiVersion": f"s3.aws.upbound.io/{written}"})
        found = cluster.get(path)
        assert (found["spec"], found["metadata"]["generation"]) == (made["spec"], 1)
        assert found["status"]["atProvider"] == {"block": shape}


def test_a_typo_reaches_refold_at_any_depth(cluster, refold):
    install(cluster, refold, "bucketversioning.s3.aws.upbound.io")
    made = manifest(
        "s3.BucketVersioning",
        "typos",
        spec={"deletionPolcy": "Orphan"},
        bucketRef={"name": "a", "polcy": {"resolve": "Always"}},
        versioningConfiguration=[{"status": "Enabled", "mfaDelet": "Enabled"}],
        buket="a",
    ) | {"sepc": {"a": 1}}
    stored = round_trip(cluster, json.dumps(made)).stdout
    refusal = refold.run("validate", "-f", "-", stdin=stored, status=2).stderr
    for typo in ("spec.deletionPolcy", "bucketRef.polcy", "mfaDelet", "forProvider.buket", "sepc"):
        assert f"{typo}: " in refusal


def test_a_scalar_that_kubectl_would_alter_is_refused(cluster, refold):
    install(cluster, refold, "securitygrouprule.ec2.aws.upbound.io")
    text = yaml.safe_dump(
        manifest("ec2.SecurityGroupRule", "a", protocol=-1, toPort="443", description="X")
    )
    kept = json.loads(round_trip(cluster, text).stdout)["spec"]["forProvider"]
    assert (kept["protocol"], kept["toPort"]) == (-1, "443")
    refused = round_trip(cluster, text.replace("X", "1.10"), check=False)
    assert refused.returncode
    assert "description" in refused.stderr
    initial = manifest("ec2.SecurityGroupRule", "a", spec={"initProvider": {"description": 1.1}})
    assert "initProvider.description" in round_trip(cluster, json.dumps(initial), False).stderr


def test_an_xrd_keeps_the_scope_of_the_version_that_it_was_written_in(cluster, refold):
    install(cluster, refold, "xrd")
    cluster.apply(xrd("XOld", "Old"), xrd("XNew", api="v2"))
    for version in ("v1", "v2"):
        found = cluster.get(
            f"/apis/apiextensions.crossplane.io/{version}/compositeresourcedefinitions"
        )
        scopes = {each["spec"]["names"]["kind"]: each["spec"]["scope"] for each in found["items"]}
        assert (scopes["XOld"], scopes["XNew"]) == ("LegacyCluster", "Namespaced")
        refold.run("validate", "-f", "-", stdin=json.dumps(found))


def test_kubectl_explains_fields_and_shows_columns(cluster, refold):
    install(cluster, refold, "subnet.ec2.aws.upbound.io", "function.lambda.aws.upbound.io")
    cluster.apply(manifest("ec2.Subnet", "shown"))
    status = {"status": {"externalName": "subnet-1"}}
    cluster.call("PATCH", "/apis/ec2.aws.upbound.io/v1beta1/subnets/shown/status", status)
    heading, row = cluster.kubectl("get", "subnets.ec2.aws.upbound.io").stdout.splitlines()
    assert heading.split() == ["NAME", "SYNCED", "READY", "EXTERNAL-NAME", "AGE"]
    assert row.split()[:4] == ["shown", "Unknown", "False", "subnet-1"]
    assert "/shown" in cluster.kubectl("get", "managed", "-o", "name").stdout

    def explain(path, service="ec2"):  # the apiserver publishes a new schema in its own time
        words = ["explain", path, f"--api-version={service}.aws.upbound.io/v1beta1"]
        return wait_until(lambda: cluster.kubectl(*words, check=False).stdout, path)

    assert "A change replaces the object." in explain("subnet.spec.forProvider.cidrBlock")
    assert "ec2.VPC" in explain("subnet.spec.forProvider.vpcIdRef")
    assert "PassThrough" in explain("functions.spec.forProvider.tracingConfig", "lambda")


def test_an_xrds_crds_are_valid_whatever_its_schema(cluster, refold):
    def version(name, referenceable, size, **more):
        fields = {
            "size": {"type": size, "description": "How big."},
            "tier": {"type": "string", "enum": ["a", "b"], "default": "a"},
            "untyped": {"properties": {"a": {"type": "string"}}},
            "anything": {"type": "array"},
            "port": {"x-kubernetes-int-or-string": True},
            "tags": {"type": "object", "additionalProperties": {"type": "string"}},
            "choice": {"oneOf": [{"type": "string"}, {"type": "integer"}]},
        }
        status = {"type": "object", "properties": {"url": {"type": "string"}}}
        properties = {"spec": {"type": "object", "properties": fields}, "status": status}
        schema = {"openAPIV3Schema": {"type": "object", "properties": properties}}
        return {
            "name": name,
            "served": True,
            "referenceable": referenceable,
            "schema": schema,
        } | more

    column = {"name": "SIZE", "type": "string", "jsonPath": ".spec.size"}
    versions = [
        version("v1", False, "string", deprecated=True, deprecationWarning="use v2"),
        version("v2", True, "integer", additionalPrinterColumns=[column]),
    ]
    definition = xrd("XOdd", "Odd", versions=versions, metadata={"labels": {"team": "a"}})
    install(cluster, refold, "-f", "-", stdin=json.dumps(definition))
    spec = {"size": "big", "untyped": {"b": 1}, "anything": [1, {}], "port": 80, "tire": "b"}
    claim = json.dumps(instance("Odd", "a", {"namespace": "default"}, **spec))
    assert "use v2" in cluster.kubectl("apply", "--server-side", "-f", "-", stdin=claim).stderr
    path = f"/apis/{GROUP}/v2/namespaces/default/odds/a"
    cluster.call("PATCH", path, {"metadata": {"finalizers": ["test.example.org/a"]}})
    cluster.call("PATCH", f"{path}/status", {"status": {"url": 5}})
    cluster.kubectl("apply", "--server-side", "-f", "-", stdin=claim)
    assert cluster.get(path)["spec"] == spec
    assert cluster.kubectl("get", "odds").stdout.split()[:3] == ["NAME", "SIZE", "SYNCED"]
    assert len(cluster.kubectl("get", "crds", "-l", "team=a", "-o", "name").stdout.split()) == 2


def test_argo_cd_waits_for_a_new_object_but_not_for_a_package(cluster, refold):
    def local(api_version, kind):
        return {"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}, "spec": {}}

    expected = [
        (manifest("ec2.Subnet", "a"), "Progressing"),
        (local("aws.upbound.io/v1beta1", "ProviderConfig"), "Progressing"),
        (local("apiextensions.crossplane.io/v1", "Composition"), "Progressing"),
        (local("pkg.crossplane.io/v1", "Provider"), "Healthy"),
        (local("pkg.crossplane.io/v1beta1", "DeploymentRuntimeConfig"), "Healthy"),
    ]
    install(cluster, refold, *(f"{m['kind']}.{m['apiVersion'].split('/')[0]}" for m, _ in expected))
    stored = json.loads(round_trip(cluster, yaml.safe_dump_all(m for m, _ in expected)).stdout)
    assert [upstream.health([each])[0] for each in stored["items"]] == [h for _, h in expected]


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(each) for key, each in value.items() if each is not None}
    return [without_nulls(each) for each in value] if isinstance(value, list) else value


def wrongly_typed(shared):
    """The examples that upstream's own CRDs refuse for a value's type."""
    return {
        index.parent / row["file"]
        for index in (shared / "upstream").glob("**/examples/index.tsv")
        for row in csv.DictReader(index.read_text().splitlines(), delimiter="\t")
        if ": want " in (row.get("schema_errors") or "")
    }


@pytest.mark.sampled(0)
def test_every_crd_installs_and_takes_upstreams_examples_unchanged(cluster, refold, shared):
    install(cluster, refold)
    served = {
        (c["spec"]["group"], c["spec"]["names"]["kind"]): c["spec"] for c in crds(refold).values()
    }
    taken = 0
    for file in sorted(set((shared / "upstream").glob("**/*.yaml")) - wrongly_typed(shared)):
        try:
            documents = list(yaml.load_all(file.read_text(), yaml.CSafeLoader))
        except yaml.YAMLError:
            continue
        for each in (each for each in documents if isinstance(each, dict) and "spec" in each):
            crd = served.get((each.get("apiVersion", "").split("/")[0], each.get("kind")))
            if not crd:
                continue
            scope = "/namespaces/default" if crd["scope"] == "Namespaced" else ""
            path = f"/apis/{each['apiVersion']}{scope}/{crd['names']['plural']}?dryRun=All"
            sent = json.loads(json.dumps(each | {"metadata": {"name": "example"}}, default=str))
            status, reply = cluster.request("POST", f"{path}&fieldValidation=Strict", sent)
            assert status == 201, f"{file}: {reply}"
            unscoped = {"scope": None}  # an XRD's gets a default
            assert without_nulls(reply["spec"] | unscoped) == without_nulls(sent["spec"] | unscoped)
            taken += 1
    assert taken > 500


@pytest.mark.sampled(0)
def test_the_apiserver_takes_the_crds_of_public_platforms(cluster, refold, shared):
    printed = []
    for file in sorted((shared / "upstream").glob("**/*.yaml")):
        if "\nkind: CompositeResourceDefinition" in file.read_text():
            printed.append(refold.run("crds", "-f", file).stdout)
    assert len(printed) > 10
    words = ["apply", "--server-side", "--dry-run=server", "--warnings-as-errors", "-f", "-"]
    cluster.kubectl(*words, stdin="".join(printed))
