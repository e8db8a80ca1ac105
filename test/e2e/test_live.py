"""`scripts/test --live`, against the emulator only."""

import os
import signal
import subprocess
import sys
import time
from fnmatch import fnmatchcase

import pytest

from harness import ROOT
from harness.cloud import ACCOUNT
from harness.tasks import KIND_PATHS, REGION

# The kinds that cost money, need one that does, or would be open to anyone outside the account.
LEFT_OUT = """
    acm.* appautoscaling.* autoscaling.* cloudfront.Distribution cloudwatch.*
    cloudwatchlogs.SubscriptionFilter ec2.EBSVolume ec2.EIP ec2.FlowLog ec2.Instance ec2.NATGateway
    ec2.TransitGatewayRouteTable?* ec2.TransitGatewayVPCAttachment ecs.* efs.* eks.* elasticache.*
    elbv2.LB elbv2.LBListener* elbv2.LBTargetGroupAttachment kafka.* kinesis.* kms.*
    lambda.EventSourceMapping rds.Cluster rds.ClusterInstance rds.Instance rds.Proxy* route53.*
    s3.BucketReplicationConfiguration secretsmanager.*
"""


@pytest.fixture
def live(refold, tmp_path):
    def start(*flags):
        command = [
            sys.executable,
            "-m",
            "live",
            "--binary",
            refold.binary,
            "--out",
            tmp_path / "out",
        ]
        env = refold.env | {"PYTHONPATH": str(ROOT / "test")}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([*command, *flags], env=env, start_new_session=True, **pipes)

    return start


def finished(process):
    output = process.communicate()
    return subprocess.CompletedProcess(process.args, process.returncode, *output)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--region", REGION], "--account"),
        (["--account", "210987654321", "--region", REGION], f"for account {ACCOUNT}, not 2109"),
        (["--account", ACCOUNT, "--region", REGION, "--prefix", "A b"], "--prefix: must be"),
        (["--account", ACCOUNT, "--region", REGION, "--binary", "absent"], "there is no program"),
    ],
)
def test_it_starts_only_for_the_named_account(live, proxy, tmp_path, flags, said):
    done = finished(live(*flags))
    assert (done.returncode, proxy.writes) == (2, [])
    assert said in done.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.sampled(0)
def test_it_reports_each_free_kind_and_leaves_nothing(live, refold, proxy, cloud, tmp_path):
    proxy.when("UpdateGroup", times=None).fail("AccessDenied", f"not in {ACCOUNT}", 403)
    done = finished(live("--account", ACCOUNT, "--region", REGION, "--prefix", "mine"))
    aws = {kind for kind, path in KIND_PATHS.items() if path.parts[-3] == "aws"}
    free = {kind for kind in aws if not any(fnmatchcase(kind, each) for each in LEFT_OUT.split())}
    assert done.stdout.endswith(f"{len(free) - 1} passed, 1 failed\n"), done.stdout + done.stderr
    assert done.returncode == 1

    [report] = [path.read_text() for path in tmp_path.glob("out/mine-*/report.md")]
    assert "| iam.Group | edit: UpdateGroup: AccessDenied: not in ACCOUNT" in report
    assert {kind for kind in free if f"| {kind} | passed |" in report} == free - {"iam.Group"}
    assert ACCOUNT not in report

    assert "may be left" not in done.stdout
    assert [vpc["IsDefault"] for vpc in cloud.client("ec2", REGION).describe_vpcs()["Vpcs"]] == [
        True
    ]
    assert cloud.client("s3").list_buckets()["Buckets"] == []
    assert cloud.client("iam").list_users()["Users"] == []
    assert cloud.client("iam").list_groups()["Groups"] == []
    assert not (tmp_path / "log").exists(), "it used the log of the user's environment"


def test_ctrl_c_waits_for_the_calls_in_flight_and_leaves_nothing(live, proxy, cloud, tmp_path):
    def interrupt():
        os.killpg(running.pid, signal.SIGINT)
        time.sleep(1)  # longer than subprocess.run() waits before it kills its child

    proxy.when("CreateGroup").hold_reply(interrupt)
    running = live("--account", ACCOUNT, "--region", REGION)
    done = finished(running)
    assert done.returncode == 1
    assert "iam.Group: interrupted" in done.stdout
    assert "may be left" not in done.stdout
    [report] = [path.read_text() for path in tmp_path.glob("out/*/report.md")]
    assert "CreateGroup succeeded" in report
    assert cloud.client("iam").list_groups()["Groups"] == []
