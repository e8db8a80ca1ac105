"""The build's checks of the kinds' files, and the list of upstream's kinds."""

import subprocess
import sys

import pytest

from harness import ROOT
from harness.tasks import KIND_PATHS, kind_file

COPY = "kinds/aws/sqs/Copy.yaml"


def build_index(build, folder, path, text):
    """Runs make as far as the index, with one more kind and without touching the shared build."""
    file = folder / "schemas" / path
    file.parent.mkdir(parents=True)
    file.write_text(text)
    make = ["make", f"BUILD={build}", f"CATALOGS={folder}", f"ROOTS_extra={folder}/schemas"]
    make += [f"--old-file={build}/{part}" for part in ("librefold.a", "obj/engine/indexer/main.o")]
    make += ["SANITIZE=1"] if build.name == "sanitize" else []
    return subprocess.run(
        [*make, folder / "extra/index.c"], cwd=ROOT, capture_output=True, text=True
    )


def queue_copy():
    return KIND_PATHS["sqs.Queue"].read_text().replace("kind: Queue\n", "kind: Copy\n")


def test_a_new_file_is_indexed(build, tmp_path):
    result = build_index(build, tmp_path, COPY, queue_copy())
    assert result.returncode == 0, result.stderr
    assert "copy.sqs.aws.upbound.io" in (tmp_path / "extra/index.c").read_text()


@pytest.mark.sampled(2)
@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        ("\nfields:\n", "\nfields:\n  a: {imutable: true}\n", "imutable: unknown key"),
        ("\nfields:\n", "\nrules: nobody\nfields:\n", "rules: no adapter has these rules"),
        ("\nfields:\n", "\nfields:\n  a: {ref: {to: kms.Kye}}\n", "upstream has no kind kms.Kye"),
        ("kind: Copy\n", "kind: Other\n", "the file must be kinds/aws/sqs/Other.yaml"),
        ("CreateQueue", "CreateQeueu", "CreateQeueu"),
    ],
)
def test_a_bad_file_fails_the_build(build, tmp_path, before, after, said):
    result = build_index(build, tmp_path, COPY, queue_copy().replace(before, after))
    assert result.returncode != 0
    assert f"{COPY}:" in result.stderr and said in result.stderr
    assert not (tmp_path / "extra/index.c").exists()


def test_every_kind_is_spelt_as_upstream_spells_it():
    listed = set()
    for path in ROOT.glob("schemas/upstream/*.txt"):
        for group, *words in map(str.split, path.read_text().splitlines()):
            for name, _, plural in (word.partition("/") for word in words):
                listed.add((group, name, plural or f"{name.lower()}s"))
    ours = {(kind["group"], kind["kind"], kind["plural"]) for kind in map(kind_file, KIND_PATHS)}
    assert ours <= listed


def test_the_list_is_made_from_a_providers_crds(tmp_path):
    crds = {
        "ec2.aws.upbound.io_vpcs": "VPC",
        "ec2.aws.m.upbound.io_vpcs": "VPC",
        "iam.aws.upbound.io_policies": "Policy",
        "aws.upbound.io_providerconfigs": "ProviderConfig",
    }
    (tmp_path / "package/crds").mkdir(parents=True)
    for name, kind in crds.items():
        text = f"kind: CustomResourceDefinition\nspec:\n  names:\n    kind: {kind}\n"
        (tmp_path / f"package/crds/{name}.yaml").write_text(text)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in ("init -q", "add .", "commit -qm CRDs", "tag v9.0.0"):
        subprocess.run([*git, *command.split()], cwd=tmp_path, check=True)
    script = ROOT / "scripts/generate-upstream-kinds"
    subprocess.run([sys.executable, script, "aws", tmp_path, "--output", tmp_path], check=True)
    version, _, *groups = (tmp_path / "aws.txt").read_text().splitlines()
    assert version.endswith("provider-upjet-aws v9.0.0")
    assert groups == ["ec2.aws.upbound.io VPC", "iam.aws.upbound.io Policy/policies"]
