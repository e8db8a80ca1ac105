kind: Policy
group: appautoscaling.aws.upbound.io
plural: policies
versions: [v1beta1, v1beta2]
about: When and by how much a scalable target is scaled.
naming: user
repeat: key
key: [serviceNamespace, resourceId, scalableDimension, _name]
visibility: 2m
disposable: true
checks:
  - exactlyOne:
      [stepScalingPolicyConfiguration, targetTrackingScalingPolicyConfiguration, predictiveScalingPolicyConfiguration]
  - unless: {policyType: TargetTrackingScaling}
    forbid: [targetTrackingScalingPolicyConfiguration]
    message: "can't be given with another policyType than TargetTrackingScaling"
  - unless: {policyType: PredictiveScaling}
    forbid: [predictiveScalingPolicyConfiguration]
    message: "can't be given with another policyType than PredictiveScaling"
normalize:
  stepScalingPolicyConfiguration.stepAdjustment: {omitBlanks: true}
  targetTrackingScalingPolicyConfiguration: {omitBlanks: true}
  predictiveScalingPolicyConfiguration.metricSpecification: {omitBlanks: true}
  # Upstream writes these as text, and reads show numbers.
  stepScalingPolicyConfiguration.stepAdjustment[*].metricIntervalLowerBound: {format: number}
  stepScalingPolicyConfiguration.stepAdjustment[*].metricIntervalUpperBound: {format: number}
  predictiveScalingPolicyConfiguration.metricSpecification[*].targetValue: {format: number}
fields:
  serviceNamespace: {immutable: true, required: true, ref: {to: appautoscaling.Target, path: serviceNamespace, pins: true}}
  resourceId: {immutable: true, required: true, ref: {to: appautoscaling.Target, path: resourceId, pins: true}}
  scalableDimension:
    {immutable: true, required: true, ref: {to: appautoscaling.Target, path: scalableDimension, pins: true}}
  policyType:
    {choices: [StepScaling, TargetTrackingScaling, PredictiveScaling], update: settings, default: StepScaling, reset: StepScaling}
  stepScalingPolicyConfiguration:
    type: object
    update: settings
    whole: true
    givesWayTo: [targetTrackingScalingPolicyConfiguration, predictiveScalingPolicyConfiguration]
    fields:
      adjustmentType: {choices: [ChangeInCapacity, PercentChangeInCapacity, ExactCapacity]}
      cooldown: {type: integer}
      metricAggregationType: {choices: [Average, Minimum, Maximum]}
      minAdjustmentMagnitude: {type: integer}
      stepAdjustment:
        type: list
        unordered: true
        of:
          type: object
          fields: {metricIntervalLowerBound: {}, metricIntervalUpperBound: {}, scalingAdjustment: {required: true, type: integer}}
    aws: {names: {stepAdjustment: StepAdjustments}}
  targetTrackingScalingPolicyConfiguration:
    type: object
    update: settings
    whole: true
    givesWayTo: [stepScalingPolicyConfiguration, predictiveScalingPolicyConfiguration]
    fields:
      targetValue: {required: true, type: number}
      disableScaleIn: {type: boolean}
      scaleInCooldown: {type: integer}
      scaleOutCooldown: {type: integer}
      predefinedMetricSpecification: &predefined {type: object, fields: {predefinedMetricType: {required: true}, resourceLabel: {}}}
      customizedMetricSpecification:
        type: object
        fields:
          namespace: {}
          metricName: {}
          dimensions: &dimensions {type: list, unordered: true, of: {type: object, fields: {name: {}, value: {}}}}
          statistic: {choices: [Average, Minimum, Maximum, SampleCount, Sum]}
          unit: {}
          metrics:
            type: list
            unordered: true
            of:
              type: object
              fields:
                id: {}
                expression: {}
                label: {}
                returnData: {type: boolean}
                metricStat:
                  type: object
                  fields:
                    metric: {type: object, fields: {namespace: {}, metricName: {}, dimensions: *dimensions}}
                    stat: {}
                    unit: {}
  predictiveScalingPolicyConfiguration:
    type: object
    update: settings
    whole: true
    givesWayTo: [stepScalingPolicyConfiguration, targetTrackingScalingPolicyConfiguration]
    fields:
      mode: {choices: [ForecastOnly, ForecastAndScale]}
      maxCapacityBreachBehavior: {choices: [HonorMaxCapacity, IncreaseMaxCapacity]}
      maxCapacityBuffer: {type: integer}
      schedulingBufferTime: {type: integer}
      metricSpecification:
        type: list
        of:
          type: object
          fields:
            targetValue: {required: true}
            predefinedLoadMetricSpecification: *predefined
            predefinedMetricPairSpecification: *predefined
            predefinedScalingMetricSpecification: *predefined
            customizedCapacityMetricSpecification: &customized
              type: object
              fields:
                metricDataQuery:
                  type: list
                  of:
                    type: object
                    fields:
                      id: {}
                      expression: {}
                      label: {}
                      returnData: {type: boolean}
                      metricStat:
                        type: object
                        fields:
                          metric: {type: object, fields: {namespace: {}, metricName: {}, dimension: *dimensions}}
                          stat: {}
                          unit: {}
            customizedLoadMetricSpecification: *customized
            customizedScalingMetricSpecification: *customized
    aws: {names: {metricSpecification: MetricSpecifications, metricDataQuery: MetricDataQueries, dimension: Dimensions}}
discover:
  terraform: aws_appautoscaling_policy
  in: {kind: appautoscaling.Target, as: {serviceNamespace: serviceNamespace, resourceId: resourceId, scalableDimension: scalableDimension}}
  list:
    call: DescribeScalingPolicies
    with: {ServiceNamespace: $serviceNamespace, ResourceId: $resourceId, ScalableDimension: $scalableDimension}
    items: ScalingPolicies
    as: {_name: PolicyName}
  literal: [serviceNamespace, scalableDimension]
  keep:
    - stepScalingPolicyConfiguration.cooldown
    - targetTrackingScalingPolicyConfiguration.scaleInCooldown
    - targetTrackingScalingPolicyConfiguration.scaleOutCooldown
    - targetTrackingScalingPolicyConfiguration.customizedMetricSpecification.metrics.returnData
    - predictiveScalingPolicyConfiguration.metricSpecification.customizedCapacityMetricSpecification.metricDataQuery.returnData
    - predictiveScalingPolicyConfiguration.metricSpecification.customizedLoadMetricSpecification.metricDataQuery.returnData
    - predictiveScalingPolicyConfiguration.metricSpecification.customizedScalingMetricSpecification.metricDataQuery.returnData
calls:
  target:
    {PolicyName: $_name, ServiceNamespace: $serviceNamespace, ResourceId: $resourceId, ScalableDimension: $scalableDimension}
  create: {call: PutScalingPolicy, overwrites: true}
  read:
    call: DescribeScalingPolicies
    with:
      {PolicyNames: [$_name], ServiceNamespace: $serviceNamespace, ResourceId: $resourceId, ScalableDimension: $scalableDimension}
    items: ScalingPolicies
    match: {PolicyName: $_name}
    batch: {by: _name, member: PolicyName, with: {ServiceNamespace: $serviceNamespace, PolicyNames: $batch}, size: 50}
  status: {arn: PolicyARN, alarmArns: "Alarms[*].AlarmARN"}
  updates:
    settings: {call: PutScalingPolicy, readsFirst: true, optional: {PolicyType: $policyType}}
  delete: {call: DeleteScalingPolicy}
