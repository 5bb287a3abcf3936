{{/*
Takes a path and a regex. The schema has shown that Go compiles it. The module's library, regex-lite, lacks some of Go's
syntax, and has lower limits on depth and size. The bounds here keep well within those.
*/}}
{{- define "node-autoscaling.checkRegex" -}}
{{- $mostDepth := 10 -}}
{{- $mostSize := 50000 -}}
{{- $class := `\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]])*\]` -}}
{{- $escape := `\\x\{\w*\}|\\.` -}}
{{- $groupOrFlags := `\(\?[^:)>]*[:)>]` -}}
{{- $count := `\{[0-9,]*\}` -}}

{{- /* Sizes are in bytes, with each count written out: of the open group so far, of those around it, and of the last item. */ -}}
{{- $size := 0 -}}
{{- $outerSizes := list -}}
{{- $itemSize := 0 -}}
{{- $groupNames := list -}}
{{- range $token := regexFindAll (printf "(?s)%s|%s|%s|%s|." $class $escape $groupOrFlags $count) .regex -1 -}}
  {{- $remedy := include "node-autoscaling.remedyForRegexToken" $token -}}
  {{- if regexMatch `^[*+?{]` $token -}}
    {{- if not $itemSize }}{{ $remedy = $remedy | default "Put it right after what it repeats." }}{{ end -}}
    {{- $copies := regexFindAll `[0-9]+` $token -1 | last | default "1" | atoi | max 1 -}}
    {{- $size = add $size (len $token) (mul $itemSize (sub $copies 1)) -}}
  {{- else if regexMatch `^\(.*\)$` $token -}}
    {{- $itemSize = 0 -}}
  {{- else if hasPrefix "(" $token -}}
    {{- with regexFind `<.*>` $token -}}
      {{- if has . $groupNames }}{{ $remedy = "Give each group another name, or none." }}{{ end -}}
      {{- $groupNames = append $groupNames . -}}
    {{- end -}}
    {{- $outerSizes = append $outerSizes $size -}}
    {{- $size = len $token -}}
    {{- if gt (len $outerSizes) $mostDepth }}{{ $remedy = printf "Nest at most %d groups." $mostDepth }}{{ end -}}
  {{- else if eq $token ")" -}}
    {{- $itemSize = add1 $size -}}
    {{- $size = add (last $outerSizes) $itemSize -}}
    {{- $outerSizes = initial $outerSizes -}}
  {{- else -}}
    {{- $itemSize = len $token -}}
    {{- $size = add $size $itemSize -}}
  {{- end -}}
  {{- if gt $size $mostSize }}{{ $remedy = "It grows too large there. Use + or * for a high count, or split it into several." }}{{ end -}}
  {{- if $remedy -}}
    {{- fail (printf "%s: the policy cannot use this regular expression, at %s. %s" $.path $token $remedy) -}}
  {{- end -}}
{{- end -}}
{{- end -}}

{{/* Takes one piece of a regex. Gives what to write instead, or nothing if both libraries read it alike. */}}
{{- define "node-autoscaling.remedyForRegexToken" -}}
{{- $character := `\\(?:[aftnrv]|x[[:xdigit:]]{2}|x\{[[:xdigit:]]{1,3}\}|[^[:alnum:]<>])` -}}
{{- $shorthand := `\\[dswDSW]` -}}
{{- if hasPrefix "[" . -}}
  {{- $items := regexReplaceAll `^\[\^?` . "" | trimSuffix "]" -}}
  {{- $isKnown := regexMatch (printf `^(?:\[:\^?[a-z]+:\]|%s|%s|[^\\\[\]])*$` $character $shorthand) $items -}}
  {{- /* Under (?i), regex-lite cannot start or end a range with one. */ -}}
  {{- $letterInHex := `\\x(?:\{0*)?(?:[4-6]|7[0-9aA])` -}}
  {{- if or (not $isKnown) (regexMatch $letterInHex $items) -}}
    In a class, write letters as themselves, as in a-z, and escape [ and ].
  {{- else if regexMatch (printf `(?s)--|.-\[|%s-.` $shorthand) $items -}}
    In a class, put a - last unless it makes a range.
  {{- else if regexMatch `&&|~~` $items -}}
    In a class, write & or ~ once.
  {{- end -}}
{{- else if hasPrefix `\` . -}}
  {{- if not (regexMatch (printf `^(?:%s|%s|\\[AzbBx])$` $character $shorthand) .) -}}
    Write the characters themselves, with \ only before one that has a meaning, or a class such as [a-z].
  {{- end -}}
{{- else if hasPrefix "{" . -}}
  {{- if not (regexMatch `^\{(0|[1-9]\d*)(,(0|[1-9]\d*)?)?\}$` .) -}}
    Write a count as in {2}, {2,} or {0,5}, and a brace as \{.
  {{- end -}}
{{- else if hasSuffix ">" . -}}
  {{- if regexMatch `<\d` . -}}
    Start a group's name with a letter.
  {{- end -}}
{{- else if hasPrefix "(?" . -}}
  {{- if or (eq . "(?)") (ne (len .) (splitList "" . | uniq | len)) -}}
    Name each flag once, as in (?i).
  {{- end -}}
{{- end -}}
{{- end -}}
