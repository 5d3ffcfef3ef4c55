[[! Takes a workload that "rights" has seen and a map, and adds to the map where it can take a finalizer off each kind. ]]
[[! "" is everywhere. This is model/watched-namespaces.ts once more, and a test holds the two together. ]]
{{- $workload := index . 0 -}}
{{- $reach := index . 1 -}}
{{- $template := $workload.whole.spec.template -}}
{{- $watched := list -}}
{{- range ternary $template.spec.containers list (regexMatch "(?i)watch|-namespaces" (toJson $template.spec.containers)) | reverse -}}
  {{- $variables := dict -}}
  {{- $settings := list -}}
  {{- range .env | default list | compact -}}
    {{- $path := toString ((.valueFrom | default dict).fieldRef | default dict).fieldPath -}}
    {{- $noted := get (($template.metadata | default dict).annotations | default dict) (trimPrefix "metadata.annotations['" $path | trimSuffix "']") -}}
    {{- $value := .value | default (ternary $workload.namespace $noted (eq $path "metadata.namespace")) | toString -}}
    {{- $_ := set $variables (print "$(" .name ")") $value -}}
    {{- if contains "NAMESPACE" (toString .name) -}}
      {{- if and (regexMatch [[watchVariable]] .name) (not (regexMatch "IGNORE|EXCLUDE" .name)) }}{{ $settings = append $settings $value }}{{ end -}}
    {{- end -}}
  {{- end -}}
  {{- $words := append (concat (.command | default list) (.args | default list)) "" | toStrings -}}
  {{- range $index, $word := $words -}}
    {{- if eq $word "--watch-all-namespaces=false" -}}
      {{- $settings = append $settings $workload.namespace -}}
    {{- else if contains "namespace" (lower $word) -}}
      {{- if regexMatch [[watchFlag]] $word -}}
        {{- $settings = append $settings (ternary (splitn "=" 2 $word)._1 (index $words (add1 $index)) (contains "=" $word)) -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
  {{- $text := join "," $settings -}}
  {{- range $name, $value := $variables }}{{ $text = replace $name $value $text }}{{ end -}}
  {{- with nospace $text | replace `"` "" | splitList "," | compact -}}
    {{- $watched = ternary . list (regexMatch "^(,[a-z0-9][-a-z0-9]*)+$" (print "," (join "," .))) -}}
  {{- end -}}
{{- end -}}
{{- range $resource, $places := $workload.writes -}}
  {{- $reached := ternary list $places (not (empty $watched)) -}}
  {{- range $watched }}{{ if or (has "" $places) (has . $places) }}{{ $reached = append $reached . }}{{ end }}{{ end -}}
  {{- if hasKey $workload.watches $resource }}{{ $_ := concat (get $reach $resource | default list) $reached | uniq | set $reach $resource }}{{ end -}}
{{- end -}}
