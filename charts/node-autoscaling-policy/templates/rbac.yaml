{{- $audited := list }}
{{- $lookedUp := list }}
{{- $listed := list }}
{{- range include "node-autoscaling.covers" . | fromJsonArray }}
  {{- if dig "backgroundAudit" true .spec }}{{ $audited = concat $audited .kinds }}{{ end }}
  {{- $lookedUp = concat $lookedUp .lookedUp | uniq }}
  {{- $listed = concat $listed .listed | uniq }}
{{- end }}
{{- $accounts := .Values.kubewarden.serviceAccounts }}
{{- $audit := dict "name" "audit" "account" $accounts.auditScanner "verbs" "list" "kinds" $audited }}
{{- $lookups := dict "name" "lookups" "account" $accounts.policyServer "verbs" "get" "kinds" $lookedUp }}
{{- /* policy-server answers a list call from a watch. */}}
{{- $totals := dict "name" "totals" "account" $accounts.policyServer "verbs" "list, watch" "kinds" $listed }}
{{- range $grant := list $audit $lookups $totals }}
{{- if and .account .kinds }}
{{- $name := printf "%s-%s" (include "node-autoscaling.prefix" $) .name }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels:
    {{- include "node-autoscaling.labels" $ | nindent 4 }}
rules:
  {{- range .kinds }}
  - {apiGroups: [{{ quote .group }}], resources: [{{ .resource }}], verbs: [{{ $grant.verbs }}]}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels:
    {{- include "node-autoscaling.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ quote .account }}, namespace: {{ quote $.Values.kubewarden.namespace }}}
{{- end }}
{{- end }}
