{{- $audited := list }}
{{- $lookedUp := list }}
{{- range include "node-autoscaling.covers" . | fromJsonArray }}
  {{- if dig "backgroundAudit" true .spec }}{{ $audited = concat $audited .kinds }}{{ end }}
  {{- $lookedUp = concat $lookedUp (.lookedUp | default list) }}
{{- end }}
{{- $accounts := .Values.kubewarden.serviceAccounts }}
{{- $audit := dict "name" "audit" "account" $accounts.auditScanner "verb" "list" "kinds" $audited }}
{{- /* The policy reads single objects, and never lists or watches. */}}
{{- $lookups := dict "name" "lookups" "account" $accounts.policyServer "verb" "get" "kinds" $lookedUp }}
{{- range $grant := list $audit $lookups }}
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
  - {apiGroups: [{{ quote .group }}], resources: [{{ .resource }}], verbs: [{{ $grant.verb }}]}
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
