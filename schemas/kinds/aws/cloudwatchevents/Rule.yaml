kind: Rule
group: cloudwatchevents.aws.upbound.io
plural: rules
versions: [v1beta1]
about: Picks events from a bus, or fires on a schedule, and passes them to its targets.
naming: user
repeat: key
key: [eventBusName, _name]
tagging: always
visibility: 2m
disposable: true
checks:
  - when: {isEnabled: false}
    unless: {state: DISABLED}
    forbid: [state]
  - when: {state: DISABLED}
    forbid: [isEnabled]
normalize:
  isEnabled: {notWith: {state: [DISABLED, ENABLED, ENABLED_WITH_ALL_CLOUDTRAIL_MANAGEMENT_EVENTS]}}
fields:
  eventBusName:
    {immutable: true, default: default, reset: default, ref: {to: cloudwatchevents.Bus, pins: true}, aws: {read: $eventBusName}}
  description: {update: rule, reset: ""}
  eventPattern: {means: json, update: rule, reset: ""}
  scheduleExpression: {update: rule, reset: ""}
  roleArn: {update: rule, reset: "", ref: {to: iam.Role, path: arn}}
  state:
    choices: [DISABLED, ENABLED, ENABLED_WITH_ALL_CLOUDTRAIL_MANAGEMENT_EVENTS]
    update: rule
    reset: ENABLED
    givesWayTo: [isEnabled]
  isEnabled: # the older spelling of `state`
    type: boolean
    update: rule
    reset: true
    givesWayTo: [state]
    aws: {member: State, read: false, as: {"true": ENABLED, "false": DISABLED}}
  forceDestroy: {type: boolean, local: true, aws: {delete: Force}}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_cloudwatch_event_rule
  in: eventBusName
  list:
    call: ListRules
    with: {EventBusName: $eventBusName}
    items: Rules
    as: {_name: Name}
    except: {ManagedBy: {matches: .+}}
calls:
  target: {Name: $_name, EventBusName: $eventBusName}
  create:
    call: PutRule
    overwrites: true
    alongWith: {Name: {State: ENABLED}}
    needs: &trigger
      oneOf: [EventPattern, ScheduleExpression]
      refuse: "the rule would never fire: give eventPattern or scheduleExpression"
  read: {call: DescribeRule}
  also:
    - {call: ListTagsForResource, with: {ResourceARN: $item.Arn}, justTags: true}
  switches:
    isEnabled: {at: State, trueFor: [ENABLED, ENABLED_WITH_ALL_CLOUDTRAIL_MANAGEMENT_EVENTS]}
  status: {id: Arn, arn: Arn}
  respelled:
    id: {replace: {'.*:rule/(.*)': '\1'}}
  updates:
    rule:
      call: PutRule
      keep: [Description, EventPattern, RoleArn, ScheduleExpression, State]
      omitZero: true
      needs: *trigger
  delete:
    call: DeleteRule
    readsFirst: true
    users:
      - {list: ListTargetsByRule, with: {Rule: $_name, EventBusName: $eventBusName}, items: Targets, name: Id, alias: [Id], what: the target}
