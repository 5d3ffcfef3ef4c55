[[! For kinds whose operator is another release: sets .external to where this revision has objects of them. ]]
{{- $chart := .chart -}}
{{- $groups := dict -}}
{{- $idle := dict -}}
{{- $clusterScoped := list -}}
{{- range $resource, $kind := $chart.kinds -}}
  {{- if .external -}}
    {{- $group := splitList "." $resource | rest | join "." -}}
    {{- $_ := set $groups $group true -}}
    {{- if and .kind (not $chart.operators) }}{{ $_ := set $idle $group true }}{{ end -}}
    {{- if .clusterScoped }}{{ $clusterScoped = append $clusterScoped (print $group "/" .kind) }}{{ end -}}
  {{- end -}}
{{- end -}}

{{- $external := dict "namespaces" list "cluster" false -}}
{{- range ternary .objects list (not (empty $groups)) -}}
  {{- if eq .as "deleted" -}}
    {{- $_ := unset $idle (ternary (splitList "." .name | rest | join ".") .group (eq .kind "CustomResourceDefinition")) -}}
    {{- if has (print .group "/" .kind) $clusterScoped -}}
      {{- $_ := set $external "cluster" true -}}
    {{- else if hasKey $groups .group -}}
      {{- $_ := append $external.namespaces .namespace | uniq | set $external "namespaces" -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- $_ := set . "external" $external -}}

[[! Values may leave an API group out because the cluster lacks it, and then a namespace admin cannot grant rights on it. ]]
{{- if $idle -}}
  {{- $kinds := list -}}
  {{- range .plan.kinds -}}
    {{- if not (hasKey $idle (splitList "." .resource | rest | join ".")) }}{{ $kinds = append $kinds . }}{{ end -}}
  {{- end -}}
  {{- $_ := set .plan "kinds" $kinds -}}
  {{- range $place, $all := $chart.rights -}}
    {{- $rules := list -}}
    {{- range $all }}{{ if not (hasKey $idle (first .apiGroups)) }}{{ $rules = append $rules . }}{{ end }}{{ end -}}
    {{- $_ := set $chart.rights $place $rules -}}
  {{- end -}}
{{- end -}}
