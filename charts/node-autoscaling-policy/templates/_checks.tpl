{{/* The parts of checks.yaml. Each gives nothing, or fails with a setting's path, the cause and the remedy. */}}

{{/*
Takes the top level or an override: its path, what is written there, what it inherits, resourceNames and realValues.
A key that is written wins, even if it is null. A conflict is reported at a key that is written.
*/}}
{{- define "node-autoscaling.checkLevel" -}}
{{- include "node-autoscaling.checkBounds" . -}}
{{- include "node-autoscaling.checkDomains" . -}}
{{- include "node-autoscaling.checkRequire" . -}}
{{- include "node-autoscaling.checkTaints" . -}}
{{- range $key := list "maxResources" "total" -}}
  {{- range $name, $_ := index ($.written.limits | default dict) $key -}}
    {{- $path := printf "%s.limits.%s.%s" $.path $key $name -}}
    {{- include "node-autoscaling.checkResourceName" (dict "path" $path "name" $name "table" $.resourceNames) -}}
  {{- end -}}
{{- end -}}
{{- end -}}

{{- define "node-autoscaling.checkBounds" -}}
{{- $written := .written.limits | default dict -}}
{{- $floor := ternary $written.minNodes (.inherited.limits).minNodes (hasKey $written "minNodes") | int -}}
{{- $ceiling := ternary $written.maxNodes (.inherited.limits).maxNodes (hasKey $written "maxNodes") | int -}}
{{- if and $ceiling (gt $floor $ceiling) -}}
  {{- $key := ternary "minNodes" "maxNodes" (hasKey $written "minNodes") -}}
  {{- fail (printf "%s.limits.%s: minNodes %d is above maxNodes %d, so no limits could pass. Lower minNodes, or raise maxNodes." .path $key $floor $ceiling) -}}
{{- end -}}
{{- end -}}

{{- define "node-autoscaling.checkDomains" -}}
{{- $written := .written.nodeLabels | default dict -}}
{{- $key := ternary "deniedDomains" "allowedDomains" (hasKey $written "deniedDomains") -}}
{{- $otherKey := ternary "allowedDomains" "deniedDomains" (hasKey $written "deniedDomains") -}}
{{- $otherSection := ternary $written (.inherited.nodeLabels | default dict) (hasKey $written $otherKey) -}}
{{- range $at, $domain := index $written $key -}}
  {{- if has $domain (index $otherSection $otherKey | default list) -}}
    {{- fail (printf "%s.nodeLabels.%s[%d]: %q is in %s too. Remove it from one of the lists." $.path $key $at $domain $otherKey) -}}
  {{- end -}}
{{- end -}}
{{- end -}}

{{/* Takes a path, a name, and the table in resource-names.yaml. */}}
{{- define "node-autoscaling.checkResourceName" -}}
{{- $bare := regexReplaceAll .table.quotaPrefix .name "" -}}
{{- $letters := regexReplaceAll "[[:punct:]]" $bare "" | lower -}}
{{- $meant := get .table.spellings $letters | default (get .table.spellings (trimSuffix "s" $letters)) -}}
{{- $mayExist := true -}}
{{- range .table.mayExist }}{{ $mayExist = and $mayExist (regexMatch . $bare) }}{{ end -}}
{{- if $mayExist }}{{ $meant = $meant | default $bare }}{{ end -}}
{{- if or (not $meant) (ne $meant .name) -}}
  {{- $remedy := $meant | default "cpu, memory, nodes, or a full name such as nvidia.com/gpu" -}}
  {{- fail (printf "%s: no Node has a resource named %q. Write %s." .path .name $remedy) -}}
{{- end -}}
{{- end -}}

{{/*
Takes a path and any value, and looks for text that would not arrive. toYaml gives nothing at all for some characters,
which would drop every setting. nindent misses Unicode's line breaks. Helm deletes Go's words for a missing value.
*/}}
{{- define "node-autoscaling.checkText" -}}
{{- if kindIs "map" .value -}}
  {{- range $key, $value := .value -}}
    {{- include "node-autoscaling.checkText" (dict "path" (printf "%s.%s" $.path $key) "value" $value) -}}
  {{- end -}}
{{- else if kindIs "slice" .value -}}
  {{- range $at, $value := .value -}}
    {{- include "node-autoscaling.checkText" (dict "path" (printf "%s[%d]" $.path $at) "value" $value) -}}
  {{- end -}}
{{- else if kindIs "string" .value -}}
  {{- with regexFind `[\x{7f}-\x{9f}\x{2028}\x{2029}\x{fffe}\x{ffff}]|<no value>` .value -}}
    {{- fail (printf "%s: Helm cannot write %+q into a policy. Remove it from the text." $.path .) -}}
  {{- end -}}
{{- end -}}
{{- end -}}
