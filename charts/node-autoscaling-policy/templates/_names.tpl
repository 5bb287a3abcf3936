{{/*
The start of every name. Nothing here has a namespace, so the hash keeps two releases apart, and a release apart from
deploy/. With "clusterwide-" before it and "-cluster-api-monitor" after it, it is still one DNS label.
*/}}
{{- define "node-autoscaling.prefix" -}}
{{- $hash := printf "%s/%s" .Release.Namespace .Release.Name | sha256sum | trunc 6 -}}
{{- .Release.Name | replace "." "-" | trunc 24 | trimAll "-" }}-{{ $hash -}}
{{- end -}}

{{- define "node-autoscaling.labels" -}}
app.kubernetes.io/name: {{ .Chart.Name | quote }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service | quote }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" | trunc 63 | quote }}
{{- end -}}

{{/* The tag is the app's version, as Flux adds a digest to the chart's own. */}}
{{- define "node-autoscaling.module" -}}
{{- if not .Values.repository -}}
  {{- fail "repository is not set, so Kubewarden could not pull the module. Add --set repository=host/org, with the REGISTRY that make publish was given." -}}
{{- end -}}
registry://{{ .Values.repository }}/node-autoscaling-policy:v{{ .Chart.AppVersion }}{{ with .Values.digest }}@{{ . }}{{ end }}
{{- end -}}
