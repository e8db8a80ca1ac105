{{- if .Values.bridge.enabled }}
{{- $selector := .Values.bridge.selector }}
{{ include "refold.workload" (dict "root" $ "role" "bridge" "token" true "env" list
  "args" (empty $selector | ternary list (list (print "--selector=" $selector)))) }}
{{- end }}
