kind: MetricAlarm
group: cloudwatch.aws.upbound.io
plural: metricalarms
versions: [v1beta1, v1beta2]
about: Watches a metric or a query, and acts when it crosses a threshold.
naming: user
repeat: key
key: [_name]
tagging: always
disposable: true
checks:
  - atMostOne: [metricName, metricQuery, evaluationCriteria]
  - atMostOne: [statistic, extendedStatistic, metricQuery]
  - atMostOne: [threshold, thresholdMetricId]
  - atMostOne: [metricQuery, dimensions]
  - atMostOne: [metricQuery, namespace]
  - atMostOne: [metricQuery, period]
  - atMostOne: [metricQuery, unit]
fields:
  alarmDescription: {update: alarm, reset: ""}
  actionsEnabled: {guards: its actions, type: boolean, update: alarm, default: true, reset: true}
  alarmActions: {type: list, of: string, unordered: true, update: alarm, reset: [], ref: {to: autoscaling.Policy, path: arn}}
  okActions: {type: list, of: string, unordered: true, update: alarm, reset: [], ref: {to: sns.Topic, path: arn}, aws: OKActions}
  insufficientDataActions: {type: list, of: string, unordered: true, update: alarm, reset: []}
  namespace: {update: alarm, reset: ""}
  metricName: {update: alarm, reset: ""}
  dimensions: {type: map, of: string, update: alarm, reset: {}, aws: {pairs: Name}}
  period: {type: integer, update: alarm, reset: 0}
  statistic: {update: alarm, reset: "", choices: [SampleCount, Average, Sum, Minimum, Maximum]}
  extendedStatistic: {update: alarm, reset: ""}
  unit: {update: alarm, reset: ""}
  metricQuery:
    type: list
    unordered: true
    whole: true
    update: alarm
    reset: []
    aws:
      member: Metrics
      names: {metric: MetricStat, metricName: Metric.MetricName, namespace: Metric.Namespace, dimensions: {member: Metric.Dimensions, pairs: Name}}
    of:
      type: object
      fields:
        id: {required: true}
        accountId: {}
        expression: {}
        label: {}
        period: {type: integer}
        returnData: {type: boolean, default: false} # as upstream's; CloudWatch's own default is true
        metric:
          type: object
          fields:
            metricName: {required: true}
            namespace: {}
            dimensions: {type: map, of: string}
            period: {type: integer, required: true}
            stat: {required: true}
            unit: {}
  evaluationCriteria:
    type: object
    whole: true
    update: alarm
    reset: {}
    aws: {names: {promqlCriteria: PromQLCriteria}}
    fields:
      promqlCriteria:
        type: object
        required: true
        fields: {query: {required: true}, pendingPeriod: {type: integer}, recoveryPeriod: {type: integer}}
  evaluationInterval: {type: integer, update: alarm, reset: 0}
  comparisonOperator:
    update: alarm
    reset: ""
    choices:
      [GreaterThanOrEqualToThreshold, GreaterThanThreshold, LessThanThreshold, LessThanOrEqualToThreshold,
       LessThanLowerOrGreaterThanUpperThreshold, LessThanLowerThreshold, GreaterThanUpperThreshold]
  threshold: {type: number, update: alarm, default: 0, reset: 0}
  thresholdMetricId: {update: alarm, reset: ""}
  evaluationPeriods: {type: integer, update: alarm, reset: 0}
  datapointsToAlarm: {type: integer, update: alarm, reset: 0}
  treatMissingData: {update: alarm, default: missing, reset: missing, choices: [breaching, notBreaching, ignore, missing], aws: {otherwise: missing}}
  evaluateLowSampleCountPercentiles: {update: alarm, reset: "", choices: [evaluate, ignore], aws: EvaluateLowSampleCountPercentile}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_cloudwatch_metric_alarm
  attributes: {_name: alarm_name}
  list: {call: DescribeAlarms, items: MetricAlarms, as: {_name: AlarmName}, except: {AlarmName: {matches: "TargetTracking-.*"}}}
  keep: [threshold]
calls:
  target: {AlarmName: $_name}
  tags: {listed: true, keys: TagKeys, set: TagResource, remove: UntagResource, with: {ResourceARN: $item.AlarmArn}}
  create:
    call: PutMetricAlarm
    overwrites: true
    omitZero: &unset
      [AlarmDescription, Namespace, MetricName, Dimensions, Period, Statistic, ExtendedStatistic, Unit, Metrics,
       EvaluationCriteria, EvaluationInterval, ComparisonOperator, ThresholdMetricId, EvaluationPeriods, DatapointsToAlarm,
       EvaluateLowSampleCountPercentile]
    omitWith: &rivals {Dimensions: Metrics, Unit: Metrics}
    onlyIf: &static
      Threshold:
        parameter: ComparisonOperator
        is: [GreaterThanOrEqualToThreshold, GreaterThanThreshold, LessThanThreshold, LessThanOrEqualToThreshold]
  read:
    call: DescribeAlarms
    with: {AlarmNames: [$_name]}
    items: MetricAlarms
    match: {AlarmName: $_name}
    batch: {by: _name, member: AlarmName, size: 100, with: {AlarmNames: $batch}}
  also:
    - {call: ListTagsForResource, justTags: true, with: {ResourceARN: $item.AlarmArn}}
  status: {arn: AlarmArn}
  updates:
    alarm:
      call: PutMetricAlarm
      # The put replaces the whole alarm.
      keep:
        [AlarmDescription, ActionsEnabled, AlarmActions, OKActions, InsufficientDataActions, Dimensions, Unit, Threshold,
         DatapointsToAlarm, TreatMissingData, EvaluateLowSampleCountPercentile, EvaluationWindow, WarmUpConfiguration,
         ActionConfiguration]
      omitZero: *unset
      omitWith: *rivals
      onlyIf: *static
  delete: {call: DeleteAlarms, with: {AlarmNames: [$_name]}, readsFirst: true}
