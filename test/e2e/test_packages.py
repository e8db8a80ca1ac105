"""What `make install` and `make deb` give, used away from the checkout."""

import json
import shutil
import subprocess

import jsonschema
import pytest
import yaml

from harness import ROOT
from harness.checks import assert_all_ready, only

EXAMPLES = ROOT / "docs" / "examples"
pytestmark = pytest.mark.xdist_group("make")  # two would write build/ at once


def output_of(*command, **options):
    return subprocess.run(command, check=True, text=True, capture_output=True, **options)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a prefix")
    output_of("make", "-C", ROOT, "install", f"PREFIX={folder}")
    return folder


def completed(prefix, line):
    script = f"""PATH='{prefix}/bin':$PATH; source '{prefix}/share/bash-completion/completions/refold'
        COMP_WORDS=({line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _refold; echo "${{COMPREPLY[@]}}" """
    return output_of("bash", "-c", script).stdout.split()


def test_bash_completes_commands_flags_values_and_kinds(prefix):
    assert completed(prefix, "refold ap") == ["apply", "approve"]
    assert completed(prefix, "refold apply --ad") == ["--adopt"]
    assert completed(prefix, "refold plan -o m") == ["markdown"]
    assert completed(prefix, "refold get natg") == ["natgateway"]
    assert completed(prefix, "refold apply -f ''") == []  # so bash offers files


def test_zsh_gets_each_flag_as_one_word(prefix):
    script = """_arguments() { print -rl -- "$@" }; words=(refold get ''); CURRENT=3; source $1"""
    path = prefix / "share/zsh/site-functions/_refold"
    lines = output_of("zsh", "-fc", script, "zsh", path).stdout.splitlines()
    [formats] = [line for line in lines if line.startswith("*-o[how to print]:value:(")]
    assert "(table wide json yaml name " in formats
    assert "*-l[labels to match, as in 'tier=app,env in (dev,test)']:value: " in lines


def test_the_manual_page_formats_cleanly(prefix):
    page = output_of(
        "groff", "-man", "-ww", "-Tascii", "-P-cbou", prefix / "share/man/man1/refold.1"
    )
    assert page.stderr == ""
    assert "--prune" in page.stdout
    assert "refold apply -f network.yaml" in page.stdout


def test_the_schemas_take_the_examples_and_refuse_a_typo(prefix):
    folder = prefix / "share/refold/schemas"
    schemas = {path.stem: json.loads(path.read_text()) for path in folder.iterdir()}
    assert len(schemas) > 66
    for schema in schemas.values():
        jsonschema.Draft7Validator.check_schema(schema)
    files = EXAMPLES / "web-service.yaml", *(EXAMPLES / "inbox").glob("[cd][oe]*.yaml")
    for document in (each for file in files for each in yaml.safe_load_all(file.read_text())):
        schema = schemas[f"{document['kind'].lower()}.{document['apiVersion'].partition('/')[0]}"]
        jsonschema.validate(document, schema)
        document["spec"].get("forProvider", document["spec"])["tpyo"] = 1
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(document, schema)


@pytest.mark.skipif(not shutil.which("dpkg-deb"), reason="needs a system with dpkg")
def test_the_deb_runs_the_main_job(refold, tmp_path):
    output_of("make", "-C", ROOT, "deb")
    package = only(list((ROOT / "build").glob("refold_*.deb")))
    depends = output_of("dpkg-deb", "--field", package, "Depends").stdout
    assert all(name in depends for name in ("librdkafka", "libavro", "ca-certificates"))
    output_of("dpkg-deb", "--extract", package, tmp_path / "root")
    refold.binary = tmp_path / "root/usr/bin/refold"
    example = tmp_path / "root/usr/share/doc/refold/docs/examples/inbox"
    refold.run("apply", "-f", example)
    assert_all_ready(refold, 6)
    refold.run("delete", "-f", example)
    assert refold.resources() == []
