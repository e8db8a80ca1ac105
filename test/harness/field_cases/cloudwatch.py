"""The variants of CloudWatch's alarm, and of the subscription filter of CloudWatch Logs."""

from harness.cloud import ACCOUNT
from harness.field_cases.common import Variant, arn

NO_METRIC = dict.fromkeys(
    ["namespace", "metricName", "statistic", "period", "dimensions", "threshold"]
)
METRIC = {"metricName": "Latency", "namespace": "Shop", "dimensions": {"Page": "cart"}}
METRIC |= {"period": 60, "stat": "Average", "unit": "Seconds"}
QUERIES = [
    {"id": "band", "expression": "ANOMALY_DETECTION_BAND(seen)", "returnData": True},
    {"id": "seen", "metric": METRIC, "returnData": True},
    {"id": "spare", "metric": METRIC, "label": "Spare", "accountId": ACCOUNT},
]
PROMQL = {"promqlCriteria": {"query": "up == 0", "pendingPeriod": 120, "recoveryPeriod": 180}}

VARIANTS = {
    "cloudwatch.MetricAlarm": [
        Variant(
            {"alarmDescription": "slow pages", "actionsEnabled": False, "unit": "Count"}
            | {"okActions": [arn("sns", "calm")], "insufficientDataActions": [arn("sns", "blind")]}
            | {"statistic": None, "extendedStatistic": "p99", "datapointsToAlarm": 1}
            | {"treatMissingData": "breaching", "evaluateLowSampleCountPercentiles": "ignore"}
        ),
        Variant(
            NO_METRIC
            | {"metricQuery": QUERIES, "thresholdMetricId": "band"}
            | {"comparisonOperator": "GreaterThanUpperThreshold"}
        ),
        Variant(
            NO_METRIC
            | {"comparisonOperator": None, "evaluationPeriods": None}
            | {"evaluationCriteria": PROMQL, "evaluationInterval": 30}
        ),
    ],
    "cloudwatchlogs.SubscriptionFilter": [
        Variant(
            {"distribution": "Random", "applyOnTransformedLogs": True}
            | {"emitSystemFields": ["@aws.region"]}
        )
    ],
}
