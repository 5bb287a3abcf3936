{{/* The checks of nodes.require and nodes.taints. The first two take what checkLevel takes. */}}

{{- define "node-autoscaling.checkRequire" -}}
{{- $byKey := dict -}}
{{- $lastPaths := dict -}}
{{- $keys := list -}}
{{- range $at, $item := (.written.nodes).require -}}
  {{- $path := printf "%s.nodes.require[%d]" $.path $at -}}
  {{- $values := $item.values | default list -}}
  {{- $needed := "" -}}
  {{- if has $item.operator (list "In" "NotIn") -}}
    {{- if not $values }}{{ $needed = "at least one value" }}{{ end -}}
  {{- else if has $item.operator (list "Gt" "Lt") -}}
    {{- if not (and (eq (len $values) 1) (regexMatch "^[0-9]{1,18}$" (first $values))) -}}
      {{- $needed = `one whole number of 0 or more, as in ["4"]` -}}
    {{- end -}}
  {{- else if $values -}}
    {{- $needed = "no values" -}}
  {{- end -}}
  {{- with $needed }}{{ fail (printf "%s: the operator %s takes %s." $path $item.operator .) }}{{ end -}}
  {{- $_ := append (get $byKey $item.key | default list) $item | set $byKey $item.key -}}
  {{- $_ := set $lastPaths $item.key $path -}}
  {{- $keys = append $keys $item.key -}}
{{- end -}}
{{- range $key := uniq $keys -}}
  {{- if not (include "node-autoscaling.canBeMet" (dict "items" (get $byKey $key) "real" (get $.realValues $key))) -}}
    {{- fail (printf "%s: no Node can match all that is required of %s, so no group could pass." (get $lastPaths $key) $key) -}}
  {{- end -}}
{{- end -}}
{{- end -}}

{{- define "node-autoscaling.checkTaints" -}}
{{- $values := dict -}}
{{- range $at, $taint := (.written.nodes).taints -}}
  {{- $name := printf "%s:%s" $taint.key $taint.effect -}}
  {{- if kindIs "string" $taint.value -}}
    {{- if and (hasKey $values $name) (ne (get $values $name) $taint.value) -}}
      {{- fail (printf "%s.nodes.taints[%d]: an earlier taint has this key and effect with another value. Remove one." $.path $at) -}}
    {{- end -}}
    {{- $_ := set $values $name $taint.value -}}
  {{- end -}}
{{- end -}}
{{- end -}}

{{/*
Takes the items on one key, and its real values if every Node has that label. Gives some text if a Node can match them all.
*/}}
{{- define "node-autoscaling.canBeMet" -}}
{{- $listed := .real | default list -}}
{{- $isListed := not (empty .real) -}}
{{- $mustExist := $isListed -}}
{{- $except := list -}}
{{- $isBounded := false -}}
{{- $lowest := 0 | int64 -}}
{{- $highest := int64 "9000000000000000000" -}}
{{- range $item := .items -}}
  {{- if has $item.operator (list "In" "DoesNotExist") -}}
    {{- $kept := list -}}
    {{- range $item.values }}{{ if or (not $isListed) (has . $listed) }}{{ $kept = append $kept . }}{{ end }}{{ end -}}
    {{- $listed = $kept -}}
    {{- $isListed = true -}}
  {{- else if eq $item.operator "NotIn" -}}
    {{- $except = concat $except $item.values -}}
  {{- else if eq $item.operator "Gt" -}}
    {{- $lowest = first $item.values | atoi | add1 | max $lowest -}}
  {{- else if eq $item.operator "Lt" -}}
    {{- $highest = sub (first $item.values | atoi) 1 | min $highest -}}
  {{- end -}}
  {{- $isBounded = or $isBounded (has $item.operator (list "Gt" "Lt")) -}}
  {{- $mustExist = or $mustExist (not (has $item.operator (list "NotIn" "DoesNotExist"))) -}}
{{- end -}}
{{- if not $mustExist -}}
  yes
{{- else if $isListed -}}
  {{- range $listed -}}
    {{- $isWithin := and (regexMatch "^[0-9]{1,18}$" .) (ge (atoi .) $lowest) (le (atoi .) $highest) -}}
    {{- if and (not (has . $except)) (or (not $isBounded) $isWithin) }}yes{{ end -}}
  {{- end -}}
{{- else -}}
  {{- /* Of one more integer than there are exceptions, some is left. */ -}}
  {{- range $step := len $except | add1 | int | until -}}
    {{- $value := add $lowest $step -}}
    {{- if and (le $value $highest) (not (has (toString $value) $except)) }}yes{{ end -}}
  {{- end -}}
{{- end -}}
{{- end -}}
