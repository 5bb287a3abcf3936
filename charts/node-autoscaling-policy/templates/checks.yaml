{{- /*
Renders nothing. policy-server exits if one policy's settings are invalid, and it serves other people's policies too. So
whatever the module refuses must be refused here, unless values.schema.json already does.
*/ -}}
{{- $rendered := list -}}
{{- range $cover := include "node-autoscaling.covers" . | fromJsonArray -}}
  {{- $rendered = append $rendered (include "node-autoscaling.settings" (list $ $cover)) -}}
{{- end -}}
{{- $resourceNames := .Files.Get "resource-names.yaml" | fromYaml -}}
{{- $tables := dict "resourceNames" $resourceNames "realValues" (.Files.Get "kinds.yaml" | fromYaml).realValues -}}

{{- range uniq $rendered -}}
  {{- $settings := fromJson . -}}
  {{- include "node-autoscaling.checkText" (dict "path" "settings" "value" $settings) -}}

  {{- $top := merge (dict "path" "settings" "written" $settings "inherited" dict) $tables -}}
  {{- include "node-autoscaling.checkLevel" $top -}}
  {{- range $at, $override := $settings.overrides -}}
    {{- $path := printf "settings.overrides[%d]" $at -}}
    {{- if not (values $override.match | compact) -}}
      {{- fail (printf "%s.match: matches everything. List namespaces, clusters, pools or userGroups, or use the top level." $path) -}}
    {{- end -}}
    {{- $level := merge (dict "path" $path "written" $override "inherited" $settings) $tables -}}
    {{- include "node-autoscaling.checkLevel" $level -}}
  {{- end -}}

  {{- range $at, $regex := ($settings.nodeLabels).additionalSyncMachineLabels -}}
    {{- $path := printf "settings.nodeLabels.additionalSyncMachineLabels[%d]" $at -}}
    {{- include "node-autoscaling.checkRegex" (dict "path" $path "regex" $regex) -}}
  {{- end -}}
{{- end -}}
