"""Crossplane's packages are accepted, and each gets a warning that says what takes its place."""

import pytest
import yaml

from harness.checks import only

SECRET = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}, "stringData": {"a": "b"}}


def package(kind, name, version="v1"):
    return {
        "apiVersion": f"pkg.crossplane.io/{version}",
        "kind": kind,
        "metadata": {"name": name},
        "spec": {"package": f"registry.example:5000/org/{name}:v1.2.3"},
    }


@pytest.mark.parametrize(
    ("kind", "name", "version", "said"),
    [
        ("Provider", "provider-aws-sqs", "v1", "kinds in sqs.aws.upbound.io built in"),
        ("Provider", "provider-family-gcp", "v1", "kinds in gcp.upbound.io built in"),
        ("Provider", "provider-kubernetes", "v1", "its Object and ProviderConfigs built in"),
        ("Provider", "provider-aws-gamelift", "v1", "none of the kinds of provider-aws-gamelift,"),
        ("Provider", "provider-azure-network", "v1", "none of the kinds of provider-azure-network"),
        ("Function", "crossplane-contrib-function-auto-ready", "v1beta1", "has it built in"),
        ("Function", "function-kcl", "v1", "--function function-kcl=HOST:PORT"),
        ("Configuration", "platform", "v1", "apply its XRDs and Compositions as manifests"),
        ("DeploymentRuntimeConfig", "irsa", "v1beta1", "has no effect: refold starts no pods"),
    ],
)
def test_each_is_reported_on(refold, kind, name, version, said):
    text = yaml.safe_dump(package(kind, name, version))
    line = only(refold.run("apply", "-f", "-", stdin=text).stderr.splitlines())
    assert f"{kind}/{name} " in line and said in line


@pytest.mark.parametrize("command", ["validate", "plan", "delete"])
def test_other_commands_take_a_file_of_packages(refold, command):
    text = yaml.safe_dump(package("Provider", "provider-aws-s3"))
    assert "Provider/provider-aws-s3 " in refold.run(command, "-f", "-", stdin=text).stderr


def test_the_rest_of_the_input_is_applied(refold):
    text = yaml.safe_dump_all([package("Function", "function-kcl"), SECRET])
    refold.run("apply", "-f", "-", stdin=text)
    assert [each["kind"] for each in refold.resources()] == ["Secret"]


@pytest.mark.parametrize(
    ("group", "kind", "said"),
    [
        ("apiextensions.crossplane.io", "ManagedResourceActivationPolicy", "are always active"),
        ("meta.dev.upbound.io", "Project", "apply its XRDs and Compositions as manifests"),
    ],
)
def test_so_is_what_lies_beside_them(refold, group, kind, said):
    text = yaml.safe_dump(package(kind, "a") | {"apiVersion": f"{group}/v1alpha1"})
    assert said in refold.run("validate", "-f", "-", stdin=text).stderr


@pytest.mark.parametrize("kind", ["Funtion", "Composition"])
def test_another_kind_in_their_group_is_refused(refold, kind):
    text = yaml.safe_dump(package(kind, "a"))
    said = refold.run("apply", "-f", "-", stdin=text, status=2).stderr
    assert kind in said and "warning" not in said


@pytest.mark.parametrize("word", ["providers", "function.pkg"])
def test_get_says_why_there_are_none(refold, word):
    assert "refold installs no packages" in refold.run("get", word, status=2).stderr
