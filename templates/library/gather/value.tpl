[[! Takes the root context and the path of one of the chart's values, and prints that value if it is set. ]]
{{- $value := (index . 0).Values -}}
{{- range index . 1 | splitList "." -}}
  {{- if kindIs "map" $value }}{{ $value = index $value . }}{{ end -}}
{{- end -}}
{{- if not (or (kindIs "invalid" $value) (kindIs "map" $value)) }}{{ $value }}{{ end -}}
