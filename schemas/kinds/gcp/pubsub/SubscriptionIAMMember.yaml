kind: SubscriptionIAMMember
group: pubsub.gcp.upbound.io
plural: subscriptioniammembers
versions: [v1beta1, v1beta2]
about: Gives one member one role on a subscription.
naming: key
repeat: key
key: [subscription, role, member, condition]
uniqueIn: account
accountField: project
global: true
visibility: 2m
disposable: true
normalize:
  project: {format: gcpProject}
  subscription: {shortNameIn: subscriptions}
fields:
  project: {immutable: true, gcp: false}
  subscription: {immutable: true, required: true, ref: {to: pubsub.Subscription}}
  role: {immutable: true, required: true}
  member: {immutable: true, required: true, means: member}
  condition:
    type: object
    immutable: true
    update: condition
    reset: {}
    fields: {title: {required: true}, expression: {required: true}, description: {}}
discover:
  terraform: google_pubsub_subscription_iam_member
  in: subscription
  list:
    call: pubsub.projects.subscriptions.getIamPolicy
    with: {resource: "projects/${project}/subscriptions/${subscription}", options.requestedPolicyVersion: 3}
    items: bindings
    as: {role: $entry.role, member: ., condition: $entry.condition}
    within: members
calls:
  target: {resource: &name "projects/${project}/subscriptions/${subscription}"}
  status: {project: $project, subscription: $subscription}
  iamMember:
    of: *name
    get: {call: pubsub.projects.subscriptions.getIamPolicy, with: {resource: *name, options.requestedPolicyVersion: 3}}
    set: {call: pubsub.projects.subscriptions.setIamPolicy, into: body.policy}
