{{/* What the worker and the bridge share. Each template takes (dict "root" $ "role" "worker"). */}}

{{- define "refold.name" -}}
{{ .root.Release.Name }}-{{ .role }}
{{- end }}

{{/* For cluster-scoped objects, which releases in other namespaces must not share. */}}
{{- define "refold.clusterName" -}}
refold:{{ .root.Release.Namespace }}:{{ include "refold.name" . }}
{{- end }}

{{- define "refold.labels" -}}
app.kubernetes.io/name: refold
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
app.kubernetes.io/component: {{ .role }}
{{- end }}

{{- define "refold.metadata" -}}
name: {{ include "refold.name" . }}
namespace: {{ .root.Release.Namespace | quote }}
labels: {{- include "refold.labels" . | nindent 2 }}
{{- end }}

{{- define "refold.containerSecurity" -}}
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities: {drop: [ALL]}
{{- end }}

{{/* Also takes "args", "env", "sidecars", "annotations", "scaled", and "token": whether it calls the cluster. */}}
{{- define "refold.workload" -}}
{{- $values := get .root.Values .role -}}
{{- $image := .root.Values.image -}}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "refold.metadata" . | nindent 2 }}
  annotations: {{ toJson $values.serviceAccountAnnotations }}
automountServiceAccountToken: false
---
# Only for Prometheus to find the pods, those that are catching up too.
apiVersion: v1
kind: Service
metadata: {{- include "refold.metadata" . | nindent 2 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{- include "refold.labels" . | nindent 4 }}
  ports:
    - {name: http, port: 8081, targetPort: http}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "refold.metadata" . | nindent 2 }}
spec:
  {{- if not .scaled }}
  replicas: {{ $values.replicas }}
  {{- end }}
  minReadySeconds: 10
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {{- include "refold.labels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "refold.labels" . | nindent 8 }}
      annotations: {{ merge dict $values.podAnnotations (.annotations | default dict) | toJson }}
    spec:
      serviceAccountName: {{ include "refold.name" . }}
      {{- /* The token is mounted below, in refold's container only, so that no function has it. */}}
      automountServiceAccountToken: false
      {{- /* A Service's name would otherwise set variables that start with REFOLD_. */}}
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ $values.terminationGracePeriodSeconds }}
      {{- with $image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      nodeSelector: {{ toJson $values.nodeSelector }}
      tolerations: {{ toJson $values.tolerations }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "refold.labels" . | nindent 14 }}
      {{- with .sidecars }}
      initContainers: {{- nindent 8 . }}
      {{- end }}
      containers:
        - name: {{ .role }}
          image: {{ printf "%s:%s" $image.repository ($image.tag | default .root.Chart.AppVersion) | quote }}
          args:
            - {{ .role }}
            {{- /* Functions on Crossplane's Go SDK take 8080, and have no flag to stop it. */}}
            - --listen=:8081
            - --log-format=json
            - --kafka-config=/etc/refold/kafka.properties
            {{- if .token }}
            - --kubeconfig=in-cluster
            {{- end }}
            {{- range concat .args $values.args }}
            - {{ quote . }}
            {{- end }}
          env:
            - {name: REFOLD_LOG, value: {{ quote .root.Values.log }}}
            - {name: REFOLD_KEY_FILE, value: /etc/refold/keys}
            - {name: XDG_CACHE_HOME, value: /var/cache}
            {{- range concat .env $values.env }}
            - {{ toJson . }}
            {{- end }}
          ports:
            - {name: http, containerPort: 8081}
          {{- /* It answers once it has reached Kafka and loaded its snapshot, long before it is ready. */}}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 10
            periodSeconds: 15
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
            periodSeconds: 5
          resources: {{ toJson $values.resources }}
          securityContext: {{- include "refold.containerSecurity" . | nindent 12 }}
          volumeMounts:
            - {name: secrets, mountPath: /etc/refold, readOnly: true}
            - {name: cache, mountPath: /var/cache}
            {{- if .token }}
            - {name: token, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}
            {{- end }}
      volumes:
        - name: secrets
          secret: {secretName: {{ quote $values.secret }}, defaultMode: 288} # 0440
        - name: cache
          emptyDir: {}
        {{- if .token }}
        - name: token
          projected:
            sources:
              - serviceAccountToken: {path: token}
              - configMap: {name: kube-root-ca.crt}
        {{- end }}
{{- end }}

{{/* A ClusterRole. Also takes "suffix", "rules", and "namespaces": where to bind it, if not everywhere. */}}
{{- define "refold.grant" -}}
{{- $name := print (include "refold.clusterName" .) .suffix -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ quote $name }}
  labels: {{- include "refold.labels" . | nindent 4 }}
rules: {{- nindent 2 (trim .rules) }}
{{- range .namespaces | default (list "") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ if . }}RoleBinding{{ else }}ClusterRoleBinding{{ end }}
metadata:
  name: {{ quote $name }}
  {{- with . }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "refold.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ quote $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ include "refold.name" $ }}, namespace: {{ quote $.root.Release.Namespace }}}
{{- end }}
{{- end }}
