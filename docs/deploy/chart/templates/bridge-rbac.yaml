{{- define "refold.bridgeRules" }}
# It patches finalizers and statuses, and can't create or delete these objects.
- apiGroups: {{- concat (.Files.Get "groups.yaml" | fromYaml).groups .Values.bridge.groups | toYaml | nindent 4 }}
  resources: ["*"]
  verbs: [get, list, watch, patch]
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  verbs: [get, list, watch{{ if .Values.bridge.writeCRDs }}, create, patch{{ end }}]
# To know the cluster, and whether a deletion is that of a whole namespace.
- {apiGroups: [""], resources: [namespaces], verbs: [get]}
# To see whether Crossplane still runs.
- {apiGroups: [apps], resources: [deployments], verbs: [list, watch]}
- {apiGroups: [""], resources: [events], verbs: [create]}
# It forwards the Secrets that manifests name, and writes connection Secrets.
- {apiGroups: [""], resources: [secrets], verbs: [get, list, watch, create, update, delete]}
{{- end }}

{{- if .Values.bridge.enabled }}
{{ include "refold.grant" (dict "root" $ "role" "bridge" "suffix" "" "rules" (include "refold.bridgeRules" .)) }}
{{- end }}
