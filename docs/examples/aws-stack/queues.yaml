# A queue of orders, its dead-letter queue, and alarms on both.
apiVersion: sqs.aws.upbound.io/v1beta1
kind: Queue
metadata: {name: shop-orders}
spec:
  forProvider:
    region: eu-north-1
    name: shop-orders
    visibilityTimeoutSeconds: 60
  writeConnectionSecretToRef: {name: shop-orders, namespace: default}
---
apiVersion: sqs.aws.upbound.io/v1beta1
kind: Queue
metadata: {name: shop-failed-orders}
spec:
  forProvider:
    region: eu-north-1
    name: shop-failed-orders
    messageRetentionSeconds: 1209600
---
apiVersion: sqs.aws.upbound.io/v1beta1
kind: QueueRedrivePolicy
metadata: {name: shop-orders}
spec:
  forProvider:
    region: eu-north-1
    queueUrlRef: {name: shop-orders}
  fieldsFrom:
    - toField: redrivePolicy
      from: {apiVersion: sqs.aws.upbound.io/v1beta1, kind: Queue, name: shop-failed-orders}
      fieldPath: status.atProvider.arn
      format: '{"deadLetterTargetArn": "%s", "maxReceiveCount": 5}'
---
apiVersion: sns.aws.upbound.io/v1beta1
kind: Topic
metadata: {name: shop-alarms, labels: {role: shop-alarms}}
spec:
  forProvider:
    region: eu-north-1
---
apiVersion: cloudwatch.aws.upbound.io/v1beta1
kind: MetricAlarm
metadata: {name: shop-slow-orders}
spec:
  forProvider:
    region: eu-north-1
    namespace: AWS/SQS
    metricName: ApproximateAgeOfOldestMessage
    dimensions: {QueueName: shop-orders}
    statistic: Maximum
    period: 300
    evaluationPeriods: 1
    comparisonOperator: GreaterThanThreshold
    threshold: 600
    treatMissingData: notBreaching
  fieldsFrom:
    - toField: alarmActions
      from: {apiVersion: sns.aws.upbound.io/v1beta1, kind: Topic, matchLabels: {role: shop-alarms}}
      fieldPath: status.atProvider.arn
---
apiVersion: cloudwatch.aws.upbound.io/v1beta1
kind: MetricAlarm
metadata: {name: shop-failed-orders}
spec:
  forProvider:
    region: eu-north-1
    namespace: AWS/SQS
    metricName: ApproximateNumberOfMessagesVisible
    dimensions: {QueueName: shop-failed-orders}
    statistic: Maximum
    period: 300
    evaluationPeriods: 1
    comparisonOperator: GreaterThanThreshold
    threshold: 0
    treatMissingData: notBreaching
  fieldsFrom:
    - toField: alarmActions
      from: {apiVersion: sns.aws.upbound.io/v1beta1, kind: Topic, matchLabels: {role: shop-alarms}}
      fieldPath: status.atProvider.arn
