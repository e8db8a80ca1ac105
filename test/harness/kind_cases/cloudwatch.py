"""The case of CloudWatch's alarm."""

from harness.cloud import ACCOUNT
from harness.kind_cases.common import Case, nothing
from harness.tasks import REGION

PAGER = f"arn:aws:sns:{REGION}:{ACCOUNT}:pager"


def look_at_alarm(cloudwatch, it):
    return [
        alarm | {"Tags": cloudwatch.list_tags_for_resource(ResourceARN=alarm["AlarmArn"])["Tags"]}
        for alarm in cloudwatch.describe_alarms(AlarmNames=[it.id])["MetricAlarms"]
    ]


CASES = {
    "cloudwatch.MetricAlarm": Case(
        nothing,
        lambda n: (
            {"_name": f"backlog-{n}", "namespace": "AWS/SQS", "metricName": "NumberOfMessagesSent"}
            | {"statistic": "Sum", "period": 300, "evaluationPeriods": 2, "threshold": 80.5}
            | {"comparisonOperator": "GreaterThanThreshold", "dimensions": {"QueueName": "jobs"}}
        ),
        look_at_alarm,
        [({"threshold": 0, "alarmActions": [PAGER]}, {"Threshold": 0, "AlarmActions": [PAGER]})],
    )
}
