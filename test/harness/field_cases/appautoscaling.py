"""Values for the fields of Application Auto Scaling's kinds."""

from harness.field_cases.common import ROLE, Variant

METRIC = {"predefinedMetricType": "DynamoDBReadCapacityUtilization"}

VARIANTS = {
    "appautoscaling.Target": [
        Variant({"roleArn": ROLE, "suspendedState": {"dynamicScalingInSuspended": True}})
    ],
    "appautoscaling.Policy": [
        Variant(
            {
                "policyType": "TargetTrackingScaling",
                "stepScalingPolicyConfiguration": None,
                "targetTrackingScalingPolicyConfiguration": {
                    "targetValue": 70.5,
                    "scaleInCooldown": 30,
                    "predefinedMetricSpecification": METRIC,
                },
            }
        ),
        Variant(
            {
                "policyType": "PredictiveScaling",
                "stepScalingPolicyConfiguration": None,
                "predictiveScalingPolicyConfiguration": {
                    "mode": "ForecastOnly",
                    "metricSpecification": [
                        {"targetValue": "40", "predefinedMetricPairSpecification": METRIC}
                    ],
                },
            }
        ),
    ],
}
