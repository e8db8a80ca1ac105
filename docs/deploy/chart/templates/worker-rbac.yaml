{{- define "refold.clusterRules" }}
# The uid of kube-system tells one cluster from another.
- {apiGroups: [""], resources: [namespaces], resourceNames: [kube-system], verbs: [get]}
# A kind's CRD says whether the kind has gone, or is only not served for now.
- {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [get]}
{{- end }}

{{- define "refold.objectRules" }}
{{- range .kinds }}
- {apiGroups: {{ toJson .apiGroups }}, resources: {{ toJson .resources }}, verbs: [get, create, patch, delete]}
{{- end }}
{{- with .delegate }}
- {apiGroups: {{ toJson . }}, resources: ["*"], verbs: [get, create, patch, delete]}
# The connection Secrets that those controllers write.
- {apiGroups: [""], resources: [secrets], verbs: [get]}
{{- end }}
{{- end }}

{{- $cluster := .Values.worker.cluster }}
{{- if or $cluster.kinds $cluster.delegate }}
{{ include "refold.grant" (dict "root" $ "role" "worker" "suffix" "" "rules" (include "refold.clusterRules" .)) }}
---
{{ include "refold.grant" (dict "root" $ "role" "worker" "suffix" ":objects" "namespaces" $cluster.namespaces
  "rules" (include "refold.objectRules" $cluster)) }}
{{- end }}
