"""Advice for someone who names a kind as the manual does, or who misses a step in adding one."""

import pytest

from harness.tasks import KIND_PATHS
from test_catalog import COPY, build_index, queue_copy


@pytest.mark.parametrize(
    ("word", "said"),
    [
        ("sqs.Queue", "write the kind before its service, as in queue.sqs"),
        ("rds.GlobalCluster", "upstream has this kind, and refold doesn't support it yet"),
        ("sns.Queue", "there is no such kind"),
    ],
)
def test_the_service_before_the_kind(refold, word, said):
    assert said in refold.run("explain", word, status=2).stderr


def test_a_field_that_is_still_listed_as_unsupported(build, tmp_path):
    result = build_index(build, tmp_path, COPY, queue_copy() + "unsupported: [delaySeconds]\n")
    assert "it is under `fields`, so remove it here" in result.stderr


def test_a_service_that_botocore_knows_by_another_name(build, tmp_path):
    text = (
        KIND_PATHS["cloudwatchlogs.Group"]
        .read_text()
        .replace("group: cloudwatchlogs.", "group: sfn.")
    )
    result = build_index(build, tmp_path, "kinds/aws/sfn/Group.yaml", text)
    assert "`calls.api` in schemas/services/aws.sfn.yaml" in result.stderr
