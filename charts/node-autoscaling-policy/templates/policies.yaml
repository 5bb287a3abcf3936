{{- $isMonitoring := eq .Values.stage "monitor" }}
{{- $failurePolicy := .Values.failurePolicy | default (ternary "Fail" "Ignore" (eq .Values.stage "enforce")) }}
{{- range $cover := include "node-autoscaling.covers" . | fromJsonArray }}
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  {{- /* Kubewarden lets no policy go back to monitor mode. With a name of its own, Helm replaces it instead. */}}
  name: {{ include "node-autoscaling.prefix" $ }}-{{ .name }}{{ if $isMonitoring }}-monitor{{ end }}
  labels:
    {{- include "node-autoscaling.labels" $ | nindent 4 }}
  annotations:
    node-autoscaling-policy/stage: {{ $.Values.stage }}
    node-autoscaling-policy/covers: {{ .name }}
    {{- ($.Files.Get "kinds.yaml" | fromYaml).annotations | toYaml | nindent 4 }}
spec:
  module: {{ include "node-autoscaling.module" $ | quote }}
  policyServer: {{ $.Values.kubewarden.policyServer | quote }}
  mode: {{ ternary "monitor" "protect" $isMonitoring }}
  failurePolicy: {{ ternary "Ignore" $failurePolicy (eq .spec.failurePolicy "Ignore") }}
  {{- /* mutating never follows settings.mutate: before Kubewarden 1.39, a change leaves the old webhook behind. */}}
  {{- pick .spec "mutating" "timeoutSeconds" "backgroundAudit" | toYaml | nindent 2 }}
  settings:
    {{- include "node-autoscaling.settings" (list $ $cover) | fromJson | toYaml | nindent 4 }}
  rules:
    {{- range .kinds }}
    - apiGroups: [{{ quote .group }}]
      apiVersions: {{ toJson .versions }}
      resources: [{{ quote .resource }}]
      operations: {{ toJson .operations }}
    {{- end }}
  {{- with include "node-autoscaling.namespaceExpressions" (list $ $cover) | fromJsonArray }}
  namespaceSelector:
    matchExpressions:
      {{- toYaml . | nindent 6 }}
  {{- end }}
  {{- with include "node-autoscaling.matchConditions" (list $ $cover) | fromJsonArray }}
  matchConditions:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  {{- $read := list }}
  {{- range $kind := concat .lookedUp .listed }}
    {{- range .versions }}{{ $read = append $read (dict "apiVersion" (printf "%s/%s" $kind.group .) "kind" $kind.kind) }}{{ end }}
  {{- end }}
  {{- with uniq $read }}
  contextAwareResources:
    {{- range . }}
    - {apiVersion: {{ quote .apiVersion }}, kind: {{ .kind }}}
    {{- end }}
  {{- end }}
{{- end }}
