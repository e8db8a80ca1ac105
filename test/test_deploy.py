"""The alert rules of docs/deploy, under promtool."""

import re
import subprocess
from pathlib import Path

import yaml

from harness.programs import promtool

DOCS = Path(__file__).resolve().parent.parent / "docs"
ALERTS = DOCS / "deploy" / "alerts.yaml"
RULES = {rule["alert"]: rule for rule in yaml.safe_load(ALERTS.read_text())["groups"][0]["rules"]}
CALLS = 'cloud_calls_total{cloud="aws",service="ec2",outcome="%s"}'
UNSYNCED = 'resources{condition="Synced",status="False",reason="%s"}'

# A series is "START+STEP", with a step each minute.
HEALTHY = {
    "caught_up": "1+0",
    "owned_partitions": "16+0",
    "journal_partitions": "16+0",
    "log_trouble": "0+0",
    "journal_lag_events": "20+0",
    "backlog_requests": "1+0",
    "queued_resources": "5+0",
    "oldest_open_intent_age_seconds": "2+0",
    CALLS % "ok": "0+100",
    CALLS % "absent": "0+100",
    CALLS % "denied": "0+1",
    CALLS % "throttled": "0+1",
    UNSYNCED % "ReconcilePaused": "3+0",
    UNSYNCED % "NeedsApproval": "0+0",
    "drift_total": "7+0",
    "sweep_strays": "0+0",
    "sweep_stalled_seconds": "20+0",
    "changes_queue_trouble": "0+0",
    "paused": "0+0",
}
FAULTS = [
    ({}, set()),
    ({"caught_up": "0+0"}, {"RefoldDown", "RefoldLagging"}),
    ({"owned_partitions": "15+0"}, {"RefoldPartitionsUnowned"}),
    ({"log_trouble": "1+0"}, {"RefoldLogUnavailable"}),
    ({"journal_lag_events": "0+1000"}, {"RefoldLagging"}),
    ({"backlog_requests": "0+100"}, {"RefoldBacklog"}),
    ({"queued_resources": "0+100"}, {"RefoldBacklog"}),
    ({"oldest_open_intent_age_seconds": "0+60"}, {"RefoldIntentOpen"}),
    ({CALLS % "denied": "0+100"}, {"RefoldCallsFailing"}),
    ({CALLS % "throttled": "0+50"}, {"RefoldThrottled"}),
    ({UNSYNCED % "NeedsApproval": "1+0"}, {"RefoldResourcesStuck"}),
    ({"drift_total": "0+1"}, {"RefoldDriftPersists"}),
    ({"sweep_stalled_seconds": "0+60"}, {"RefoldSweepStalled"}),
    ({"sweep_strays": "1+0"}, {"RefoldStrays"}),
    ({"changes_queue_trouble": "1+0"}, {"RefoldChangesQueueUnusable"}),
    ({"paused": "1+0"}, {"RefoldPaused"}),
]


def run(*command):
    done = subprocess.run(command, text=True, capture_output=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def promtool_case(fault, alerts):
    series = HEALTHY | fault
    firing = [{"labels": f'{{alertname="{name}"}}', "value": 1} for name in alerts]
    query = 'count by (alertname) (ALERTS{alertstate="firing"})'
    return {
        "interval": "1m",
        "input_series": [{"series": f"refold_{s}", "values": f"{series[s]}x300"} for s in series],
        "promql_expr_test": [{"expr": query, "eval_time": "5h", "exp_samples": firing}],
    }


def test_each_fault_raises_its_alert_and_no_other(tmp_path):
    assert set().union(*(alerts for _, alerts in FAULTS)) == RULES.keys()
    cases = [promtool_case(*fault) for fault in FAULTS]
    suite = {"rule_files": [str(ALERTS)], "evaluation_interval": "5m", "tests": cases}
    (tmp_path / "suite.yaml").write_text(yaml.safe_dump(suite))
    run(promtool(), "check", "rules", ALERTS)
    run(promtool(), "test", "rules", tmp_path / "suite.yaml")


def test_the_manual_says_what_to_do_on_each_alert():
    page = (DOCS / "how-to/respond-to-alerts.md").read_text()
    described = re.findall(r"(?m)^\| `(Refold\w+)`", page)
    assert described == list(RULES)
