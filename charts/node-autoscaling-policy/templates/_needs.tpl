{{/*
What the settings need, at the top level or in any override, as JSON.

tenants: a bound, a list of domains or a freeze is set. The policy then reads classes, and believes no claimed owner.
counts:  one of those depends on a count, which /scale can change.
totals:  limits.total is set, so the policy lists groups.
freeze:  machines-replaced denies.
*/}}
{{- define "node-autoscaling.needs" -}}
{{- $settings := .Values.settings | default dict -}}
{{- $needs := dict -}}
{{- range $level := prepend ($settings.overrides | default list) $settings -}}
  {{- $limits := $level.limits | default dict -}}
  {{- $lists := $level.nodeLabels | default dict -}}
  {{- $bounds := concat (list $limits.maxNodes $limits.minNodes $limits.maxDisruption) (values ($limits.maxResources | default dict)) -}}
  {{- /* 0 is a bound, and null is none. */ -}}
  {{- range $bounds }}{{ if not (kindIs "invalid" .) }}{{ $_ := set $needs "counts" true }}{{ end }}{{ end -}}
  {{- range $limits.total }}{{ if not (kindIs "invalid" .) }}{{ $_ := merge $needs (dict "totals" true "counts" true) }}{{ end }}{{ end -}}
  {{- if eq (get ($level.rules | default dict) "machines-replaced") "deny" -}}
    {{- $_ := set $needs "freeze" true -}}
    {{- $_ := set $needs "counts" true -}}
  {{- end -}}
  {{- if or $needs.counts $limits.required $limits.maxNodeAge ($level.nodes).require ($level.nodes).taints $lists.allowedDomains $lists.deniedDomains }}{{ $_ := set $needs "tenants" true }}{{ end -}}
{{- end -}}
{{- toJson $needs -}}
{{- end -}}
