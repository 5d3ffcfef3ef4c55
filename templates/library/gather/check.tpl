[[! Takes a finalizerGuard value, the rules and a prefix, and fails on an unknown key or a wrong type. ]]
{{- $rules := .rules -}}
{{- $types := dict "bool" "boolean" "float64" "number" "int64" "number" "int" "number" "slice" "list" -}}
{{- $level := list (list "" (print .prefix "finalizerGuard") .values) -}}
{{- range until 7 -}}
  {{- $next := list -}}
  {{- range $level -}}
    {{- $path := index . 0 -}}
    {{- $name := index . 1 -}}
    {{- $value := index . 2 -}}
    {{- if not (kindIs "invalid" $value) -}}
      {{- $rule := get $rules $path -}}
      {{- $type := get $types (kindOf $value) | default (kindOf $value) -}}
      {{- $text := toString $value -}}
      {{- if and (hasSuffix "Seconds" $path | or (hasSuffix "Finished" $path)) (not (contains "[" $path)) -}}
        {{- if lt (int $value) 1 }}{{ fail (printf "%s must be a number of seconds, not %s" $name (toJson $value)) }}{{ end -}}
        {{- $type = ternary "number" $type (eq $type "string") -}}
      {{- end -}}
      {{- if and (eq $path ".allowHarmfulUpgrade") (gt (atoi $text) 0) }}{{ $type = "number" }}{{ end -}}
      {{- $forms := splitList " or " $rule -}}
      {{- if not (or (has (print "a " $type) $forms) (and (has $text $forms) (not (hasPrefix "a " $text)))) -}}
        {{- fail (printf "%s must be %s, not %s" $name $rule (toJson $value)) -}}
      {{- end -}}
      {{- if and (eq $type "list") (hasKey $rules (print $path "[]")) -}}
        {{- range $index, $element := $value -}}
          {{- $next = append $next (list (print $path "[]") (printf "%s[%d]" $name $index) (ternary false $element (kindIs "invalid" $element))) -}}
        {{- end -}}
      {{- else if and (eq $type "map") $value (contains (print " " $path ".") (keys $rules | join " " | print " ")) -}}
        {{- range $key, $inner := $value -}}
          {{- $below := ternary (print $path ".*") (print $path "." $key) (hasKey $rules (print $path ".*")) -}}
          {{- if or (not (hasKey $rules $below)) (regexMatch "[.[]" (trimPrefix (print $path ".") $below)) -}}
            {{- fail (printf "%s.%s is not a known value" $name $key) -}}
          {{- end -}}
          {{- $next = append $next (list $below (print $name "." $key) $inner) -}}
        {{- end -}}
      {{- end -}}
      {{- if eq $path ".selector.matchExpressions[]" -}}
        {{- if not (and $value.key $value.operator (eq (hasSuffix "In" (toString $value.operator)) (not (empty $value.values)))) -}}
          {{- fail (printf "%s must have a key and an operator, and values only with In or NotIn" $name) -}} {{- /* codespell:ignore */ -}}
        {{- end -}}
      {{- end -}}
    {{- else if eq $path ".selector.matchLabels.*" -}}
      {{- fail (printf "%s must be a string, not null" $name) -}}
    {{- end -}}
  {{- end -}}
  {{- $level = $next -}}
{{- end -}}
