{{/* What is covered: kinds.yaml, narrowed by the values and by what the cluster serves. Each result is JSON. */}}

{{/* Takes the root and kinds. Cluster API's own kinds move to settings.apiGroup; a provider's may be in either group. */}}
{{- define "node-autoscaling.inGroups" -}}
{{- $usual := "cluster.x-k8s.io" -}}
{{- $apiGroup := (first .).Values.settings | default dict | dig "apiGroup" $usual -}}
{{- $moved := list -}}
{{- range $kind := last . -}}
  {{- $groups := list ($kind.group | replace $usual $apiGroup) -}}
  {{- if ne $kind.group $usual }}{{ $groups = prepend $groups $kind.group | uniq }}{{ end -}}
  {{- range $groups }}{{ $moved = append $moved (set (deepCopy $kind) "group" .) }}{{ end -}}
{{- end -}}
{{- toJson $moved -}}
{{- end -}}

{{/* Takes the root and kinds. Gives those that the cluster serves, with the versions that it serves. */}}
{{- define "node-autoscaling.served" -}}
{{- $apis := (first .).Capabilities.APIVersions -}}
{{- $served := list -}}
{{- range $kind := last . -}}
  {{- $versions := list -}}
  {{- range $kind.versions -}}
    {{- if $apis.Has (list $kind.group . $kind.kind | compact | join "/") }}{{ $versions = append $versions . }}{{ end -}}
  {{- end -}}
  {{- if $versions }}{{ $served = append $served (set (deepCopy $kind) "versions" $versions) }}{{ end -}}
{{- end -}}
{{- toJson $served -}}
{{- end -}}

{{/* Takes two lists of kinds. Gives those of the second that the first has, with the first's versions. */}}
{{- define "node-autoscaling.among" -}}
{{- $versions := dict -}}
{{- range first . }}{{ $_ := set $versions (printf "%s.%s" .kind .group) .versions }}{{ end -}}
{{- $kept := list -}}
{{- range $kind := last . -}}
  {{- with get $versions (printf "%s.%s" $kind.kind $kind.group) }}{{ $kept = append $kept (set (deepCopy $kind) "versions" .) }}{{ end -}}
{{- end -}}
{{- toJson $kept -}}
{{- end -}}

{{/*
The covers that get a policy. The audit scanner fails a whole policy for one resource that is not served, so those are
left out. A listed cover of which nothing is served keeps them all: its CRDs may come later, or no cluster was asked.
*/}}
{{- define "node-autoscaling.covers" -}}
{{- $listed := .Values.covers | default list -}}
{{- $all := (.Files.Get "kinds.yaml" | fromYaml).covers -}}
{{- $chosen := list -}}
{{- range $cover := $all -}}
  {{- range $key := list "kinds" "lookedUp" "listed" -}}
    {{- $_ := include "node-autoscaling.inGroups" (list $ (get $cover $key | default list)) | fromJsonArray | set $cover $key -}}
  {{- end -}}
  {{- $served := include "node-autoscaling.served" (list $ $cover.kinds) | fromJsonArray -}}
  {{- $_ := set $cover "isServed" (not (empty $served)) -}}
  {{- if and $served (not $cover.neededFor) -}}
    {{- $lookedUp := include "node-autoscaling.served" (list $ $cover.lookedUp) | fromJsonArray -}}
    {{- $_ := set $cover "kinds" $served -}}
    {{- $_ := set $cover "lookedUp" $lookedUp -}}
  {{- end -}}
  {{- if and (not $cover.neededFor) (or (has $cover.name $listed) (and (not $listed) $served (not $cover.optIn))) -}}
    {{- $chosen = append $chosen $cover -}}
  {{- end -}}
{{- end -}}

{{- /* One policy looks up every provider's objects, for the node groups that refer to them. */ -}}
{{- $needs := include "node-autoscaling.needs" . | fromJson -}}
{{- $lookups := (.Values.settings | default dict).lookups -}}
{{- $forGroups := list -}}
{{- range $chosen -}}
  {{- range .lookedUp -}}
    {{- $isNeeded := and (kindIs "invalid" $lookups) $needs.tenants (eq .kind "ClusterClass") -}}
    {{- if or $lookups $isNeeded }}{{ $forGroups = append $forGroups . }}{{ end -}}
  {{- end -}}
{{- end -}}
{{- range $chosen }}{{ $_ := set . "lookedUp" (ternary $forGroups list (eq .name "cluster-api")) }}{{ end -}}

{{- /* The covers for scaling and deleting follow the kinds of the others. One that is listed has Cluster API's in any case. */ -}}
{{- $judged := list -}}
{{- range $chosen }}{{ $judged = concat $judged .kinds }}{{ end -}}
{{- range $cover := $all -}}
  {{- $isListed := has $cover.name $listed -}}
  {{- if and $cover.neededFor (or $isListed (get $needs $cover.neededFor)) -}}
    {{- $among := concat $judged (ternary (first $all).kinds list $isListed) -}}
    {{- range $key := list "kinds" "lookedUp" -}}
      {{- $_ := include "node-autoscaling.among" (list $among (get $cover $key)) | fromJsonArray | set $cover $key -}}
    {{- end -}}
    {{- /* Installed for a bound, it refuses nothing but what breaks that. */ -}}
    {{- if not $isListed }}{{ $_ := unset $cover.spec.settings "rules" }}{{ end -}}
    {{- if $cover.kinds }}{{ $chosen = append $chosen $cover }}{{ end -}}
  {{- end -}}
{{- end -}}

{{- /* For a total, a policy lists the groups that it counts, and reads the classes and the cloud pools behind them. */ -}}
{{- $isListing := and $needs.totals (ne (toJson $lookups) "false") -}}
{{- $sizing := list -}}
{{- range $forGroups }}{{ if regexMatch "^ClusterClass$|MachinePool$" .kind }}{{ $sizing = append $sizing . }}{{ end }}{{ end -}}
{{- range $cover := $chosen -}}
  {{- $families := list -}}
  {{- range $cover.kinds }}{{ $families = append $families (eq .kind "NodePool") }}{{ end -}}
  {{- $kept := list -}}
  {{- range $cover.listed }}{{ if and $isListing (has (eq .kind "NodePool") $families) }}{{ $kept = append $kept . }}{{ end }}{{ end -}}
  {{- $_ := set $cover "listed" $kept -}}
  {{- if and $kept (has false $families) }}{{ $_ := concat $cover.lookedUp $sizing | uniq | set $cover "lookedUp" }}{{ end -}}
{{- end -}}
{{- if not $chosen -}}
  {{- $names := list -}}
  {{- range $all }}{{ $names = append $names .name }}{{ end -}}
  {{- fail (printf "Nothing would be covered: the cluster serves no kind of Cluster API or Karpenter that the policy reads, or no cluster was asked, as with helm template. Name what to cover, as with --set 'covers={cluster-api}'. The choices are %s." (join ", " $names)) -}}
{{- end -}}
{{- toJson $chosen -}}
{{- end -}}

{{/* What the cluster serves and no policy is sent, as lists of kinds by the reason. */}}
{{- define "node-autoscaling.gaps" -}}
{{- $covered := list -}}
{{- range include "node-autoscaling.covers" . | fromJsonArray -}}
  {{- if not .neededFor }}{{ range .kinds }}{{ $covered = append $covered (printf "%s.%s" .kind .group) }}{{ end }}{{ end -}}
{{- end -}}

{{- $reasons := dict -}}
{{- range $cover := (.Files.Get "kinds.yaml" | fromYaml).covers -}}
  {{- if not $cover.optIn -}}
    {{- range $cover.kinds -}}
      {{- $_ := set $reasons (printf "%s.%s" .kind .group) "settings.apiGroup names another group" -}}
    {{- end -}}
    {{- range $kind := include "node-autoscaling.inGroups" (list $ $cover.kinds) | fromJsonArray -}}
      {{- $isRead := include "node-autoscaling.served" (list $ (list $kind)) | fromJsonArray | empty | not -}}
      {{- $reason := ternary (printf "add %s to covers" $cover.name) "served only at versions that this release does not read" $isRead -}}
      {{- $_ := set $reasons (printf "%s.%s" $kind.kind $kind.group) $reason -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- $gaps := dict -}}
{{- range .Capabilities.APIVersions -}}
  {{- $parts := splitList "/" . -}}
  {{- $name := printf "%s.%s" (last $parts) (first $parts) -}}
  {{- $reason := get $reasons $name -}}
  {{- if regexMatch `^\w+(Config\.bootstrap|ControlPlane\.controlplane|MachinePool\.infrastructure)\.cluster\.x-k8s\.io$` $name -}}
    {{- $reason = $reason | default "no rule reads these" -}}
  {{- end -}}
  {{- if and $reason (not (has $name $covered)) -}}
    {{- $_ := append (get $gaps $reason | default list) (last $parts) | uniq | sortAlpha | set $gaps $reason -}}
  {{- end -}}
{{- end -}}
{{- toJson $gaps -}}
{{- end -}}
