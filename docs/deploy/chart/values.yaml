# ../../how-to/run-a-fleet.md says how to install this chart. Only `image.repository` and `log` are required.
image:
  repository: "" # built from ../Containerfile
  tag: "" # by default, the chart's appVersion
  pullSecrets: [] # names of Secrets
log: "" # kafka://HOST:PORT/PREFIX

worker:
  secret: refold # its files appear in /etc/refold: kafka.properties, keys, aws-credentials
  replicas: 2
  maxReplicas: 8 # scales on CPU, unless this is no more than `replicas`
  changesQueue: "" # the URL of an SQS queue with CloudTrail's events
  args: [] # such as --poll=5m
  env: [] # as a container has it
  resources:
    requests: {cpu: 500m, memory: 512Mi}
    limits: {memory: 512Mi}
  terminationGracePeriodSeconds: 45 # above --call-timeout plus 6 seconds, so that every reply is recorded
  serviceAccountAnnotations: {} # for IRSA or Workload Identity
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  # What workers may make in this cluster. With neither `kinds` nor `delegate`, they get no token.
  cluster:
    kinds: [] # such as {apiGroups: [apps], resources: [deployments]}
    delegate: [] # API groups that this cluster's own controllers serve, such as helm.m.crossplane.io
    namespaces: [] # if set, only in these

# Composition functions, as sidecars of each worker: {name, image}, and optionally args, env and resources.
functions: []

bridge:
  enabled: false
  secret: refold-bridge # kafka.properties and keys, and no cloud credentials
  replicas: 1
  selector: "" # a label selector for the objects to take
  groups: [] # the API groups of your XRDs
  writeCRDs: true # lets it install the CRDs of XRDs
  args: []
  env: []
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 256Mi}
  terminationGracePeriodSeconds: 30
  serviceAccountAnnotations: {}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
