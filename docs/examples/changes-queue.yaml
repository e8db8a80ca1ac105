# The queue for `refold worker --changes-queue`, and the rule that fills it with this region's write
# calls. ../how-to/see-drift-at-once.md says how to use it, and how to add other regions.
apiVersion: sqs.aws.upbound.io/v1beta1
kind: Queue
metadata: {name: refold-changes}
spec:
  forProvider:
    region: us-east-1
    messageRetentionSeconds: 900 # by then a sweep has seen the change
    sqsManagedSseEnabled: true
---
apiVersion: cloudwatchevents.aws.upbound.io/v1beta1
kind: Rule
metadata: {name: refold-changes}
spec:
  forProvider:
    region: us-east-1
    description: Successful write calls, for refold's workers
    state: ENABLED # this state leaves out the calls that only read
    eventPattern: |
      {
        "detail-type": ["AWS API Call via CloudTrail"],
        "detail": {"eventCategory": ["Management"], "errorCode": [{"exists": false}]}
      }
---
# Lets that rule send to the queue, and no other rule.
apiVersion: sqs.aws.upbound.io/v1beta1
kind: QueuePolicy
metadata: {name: refold-changes}
spec:
  forProvider:
    region: us-east-1
    queueUrlRef: {name: refold-changes}
  fieldsFrom:
    - toField: policy
      from: {apiVersion: cloudwatchevents.aws.upbound.io/v1beta1, kind: Rule, name: refold-changes}
      fieldPath: status.atProvider.arn
      format: |
        {
          "Version": "2012-10-17",
          "Statement": [{
            "Effect": "Allow",
            "Principal": {"Service": "events.amazonaws.com"},
            "Action": "sqs:SendMessage",
            "Resource": "arn:aws:sqs:*:*:refold-changes",
            "Condition": {"ArnEquals": {"aws:SourceArn": "%s"}}
          }]
        }
---
apiVersion: cloudwatchevents.aws.upbound.io/v1beta1
kind: Target
metadata: {name: refold-changes}
spec:
  forProvider:
    region: us-east-1
    ruleRef: {name: refold-changes}
  fieldsFrom:
    - toField: arn
      from: {apiVersion: sqs.aws.upbound.io/v1beta1, kind: Queue, name: refold-changes}
      fieldPath: status.atProvider.arn
