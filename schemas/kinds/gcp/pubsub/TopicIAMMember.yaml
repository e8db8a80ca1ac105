kind: TopicIAMMember
group: pubsub.gcp.upbound.io
plural: topiciammembers
versions: [v1beta1, v1beta2]
about: Gives one member one role on a topic.
naming: key
repeat: key
key: [topic, role, member, condition]
uniqueIn: account
accountField: project
global: true
visibility: 2m
disposable: true
normalize:
  project: {format: gcpProject}
  topic: {shortNameIn: topics}
fields:
  project: {immutable: true, gcp: false}
  topic: {immutable: true, required: true, ref: {to: pubsub.Topic}}
  role: {immutable: true, required: true}
  member: {immutable: true, required: true, means: member}
  condition:
    type: object
    immutable: true
    update: condition
    reset: {}
    fields: {title: {required: true}, expression: {required: true}, description: {}}
discover:
  terraform: google_pubsub_topic_iam_member
  in: topic
  list:
    call: pubsub.projects.topics.getIamPolicy
    with: {resource: "projects/${project}/topics/${topic}", options.requestedPolicyVersion: 3}
    items: bindings
    as: {role: $entry.role, member: ., condition: $entry.condition}
    within: members
calls:
  target: {resource: &name "projects/${project}/topics/${topic}"}
  status: {project: $project, topic: $topic}
  iamMember:
    of: *name
    get: {call: pubsub.projects.topics.getIamPolicy, with: {resource: *name, options.requestedPolicyVersion: 3}}
    set: {call: pubsub.projects.topics.setIamPolicy, into: body.policy}
