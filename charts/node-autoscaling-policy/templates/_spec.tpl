{{/* The parts of a policy's spec that follow from the values. Each takes the root and a cover, and gives JSON. */}}

{{- define "node-autoscaling.settings" -}}
{{- $values := (first .).Values -}}
{{- $own := (last .).spec.settings -}}
{{- $settings := $values.settings | default dict | deepCopy -}}
{{- if not (dig "enforce" true $settings) -}}
  {{- fail "settings.enforce is false, so stage: enforce would deny nothing. Remove it, and set stage: warn." -}}
{{- end -}}
{{- if eq $values.stage "warn" }}{{ $_ := set $settings "enforce" false }}{{ end -}}
{{- /* A /scale request holds no limits, so its policy cannot do without lookups. */ -}}
{{- if $own.lookups }}{{ $_ := set $settings "lookups" true }}{{ end -}}
{{- with $own.rules }}{{ $_ := merge ($settings.rules | default dict) . | set $settings "rules" }}{{ end -}}
{{- toJson $settings -}}
{{- end -}}

{{/* Kubewarden drops a selector's matchLabels, so they become expressions. */}}
{{- define "node-autoscaling.namespaceExpressions" -}}
{{- $selector := (first .).Values.namespaceSelector | default dict -}}
{{- $own := dig "namespaceSelector" "matchExpressions" list (last .).spec -}}
{{- $expressions := concat $own ($selector.matchExpressions | default list) -}}
{{- range $key, $value := $selector.matchLabels -}}
  {{- $expressions = append $expressions (dict "key" $key "operator" "In" "values" (list $value)) -}}
{{- end -}}
{{- toJson $expressions -}}
{{- end -}}

{{/* What the policy would accept untouched is not sent, so that machines are replaced while its server is down. */}}
{{- define "node-autoscaling.matchConditions" -}}
{{- $table := (first .).Files.Get "kinds.yaml" | fromYaml -}}
{{- $exempt := ((first .).Values.settings).exempt | default dict -}}
{{- $conditions := (last .).spec.matchConditions | default list -}}
{{- $isBelieved := $exempt.copies -}}
{{- if kindIs "invalid" $isBelieved }}{{ $isBelieved = not (include "node-autoscaling.needs" (first .) | fromJson).tenants }}{{ end -}}
{{- $isCopy := (last .).isCopy -}}
{{- range $conditions -}}
  {{- if and (eq .name $table.copyCondition) (not $isBelieved) -}}
    {{- $controllers := ternary $exempt.controllers $table.controllers (kindIs "slice" $exempt.controllers) -}}
    {{- $accounts := concat $controllers ($exempt.extraControllers | default list) (list $table.garbageCollector) -}}
    {{- $_ := printf "!(%s && %s)" (include "node-autoscaling.isWrittenBy" $accounts) $isCopy | set . "expression" -}}
  {{- end -}}
{{- end -}}
{{- toJson $conditions -}}
{{- end -}}

{{/* Takes accounts, in which * stands for any text, and gives CEL. A JSON string is a CEL string too. */}}
{{- define "node-autoscaling.isWrittenBy" -}}
{{- $names := list -}}
{{- $tests := list -}}
{{- range uniq . -}}
  {{- if contains "*" . -}}
    {{- $pieces := list -}}
    {{- range splitList "*" . }}{{ $pieces = append $pieces (regexQuoteMeta .) }}{{ end -}}
    {{- $tests = append $tests (printf "request.userInfo.username.matches(%s)" (join ".*" $pieces | printf "^%s$" | toJson)) -}}
  {{- else -}}
    {{- $names = append $names (toJson .) -}}
  {{- end -}}
{{- end -}}
({{ prepend $tests (printf "request.userInfo.username in [\n  %s\n]" (join ",\n  " $names)) | join " || " }})
{{- end -}}
