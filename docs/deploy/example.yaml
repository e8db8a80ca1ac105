# Values for the chart. Copy this, name your image and your log, and drop what you don't need.
image:
  repository: registry.example.com/refold
log: kafka://kafka.example.com:9093/infra

functions:
  - name: function-go-templating
    image: registry.example.com/crossplane-contrib/function-go-templating:v0.13.3

worker:
  cluster:
    kinds:
      - {apiGroups: [apps], resources: [deployments]}
      - {apiGroups: [""], resources: [services, configmaps]}

bridge:
  enabled: true
  groups: [platform.example.org]
