{{- define "refold.sidecars" -}}
{{- $usual := dict "requests" (dict "cpu" "100m" "memory" "256Mi") "limits" (dict "memory" "256Mi") -}}
{{- range $index, $function := .Values.functions }}
- name: {{ quote .name }}
  image: {{ quote .image }}
  {{- /* This makes it a sidecar, which starts before the worker and stops after it. */}}
  restartPolicy: Always
  {{- /* Only this pod can reach the address, so it needs no TLS. */}}
  args: {{ concat (list "--insecure" (printf "--address=127.0.0.1:%d" (add 9443 $index))) (.args | default list) | toJson }}
  env: {{ .env | default list | toJson }}
  resources: {{ .resources | default $usual | toJson }}
  securityContext: {{- include "refold.containerSecurity" . | nindent 4 }}
{{- end }}
{{- end }}

{{- $worker := dict "root" $ "role" "worker" }}
{{- $cluster := .Values.worker.cluster }}
{{- $scaled := and .Values.worker.replicas (gt (int .Values.worker.maxReplicas) (int .Values.worker.replicas)) }}
{{- $args := list }}
{{- $names := list }}
{{- range $index, $function := .Values.functions }}
{{- $args = append $args (printf "--function=%s=127.0.0.1:%d" .name (add 9443 $index)) }}
{{- $names = append $names .name }}
{{- end }}
{{- with .Values.worker.changesQueue }}
{{- $args = append $args (print "--changes-queue=" .) }}
{{- end }}
{{- range $cluster.delegate }}
{{- $args = append $args (print "--delegate=" .) }}
{{- end }}
{{- /* EKS would otherwise give the worker's role to the functions too. */}}
{{- $annotations := empty $names | ternary dict (dict "eks.amazonaws.com/skip-containers" (join "," $names)) }}
{{ include "refold.workload" (merge (dict
  "args" $args
  "env" (list (dict "name" "AWS_SHARED_CREDENTIALS_FILE" "value" "/etc/refold/aws-credentials"))
  "sidecars" (include "refold.sidecars" . | trim)
  "annotations" $annotations
  "scaled" $scaled
  "token" (or $cluster.kinds $cluster.delegate)) $worker) }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "refold.metadata" $worker | nindent 2 }}
spec:
  maxUnavailable: 1
  {{- /* While Kafka is down no worker is ready, and that shouldn't hold up a node's drain. */}}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "refold.labels" $worker | nindent 6 }}
{{- if $scaled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{- include "refold.metadata" $worker | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "refold.name" $worker }}}
  minReplicas: {{ .Values.worker.replicas }}
  maxReplicas: {{ .Values.worker.maxReplicas }}
  metrics:
    - type: ContainerResource
      containerResource:
        name: cpu
        container: worker
        target: {type: Utilization, averageUtilization: 80}
  {{- /* A new worker is busy while it catches up, and each change of owner starts a sweep. */}}
  behavior:
    scaleUp:
      stabilizationWindowSeconds: 180
      policies:
        - {type: Pods, value: 2, periodSeconds: 120}
    scaleDown:
      stabilizationWindowSeconds: 900
      policies:
        - {type: Pods, value: 1, periodSeconds: 300}
{{- end }}
