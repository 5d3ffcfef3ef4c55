[[! OLM decides where a subscribed operator watches, so the guard has to be able to follow it anywhere. ]]
{{- range $object := $objects -}}
  {{- if and (eq .kind "Subscription") (eq .group "operators.coreos.com") (eq .as "deleted") -}}
    {{- $id := "" -}}
    {{- range $chart.operators -}}
      {{- if and .subscription (or (eq .file $object.file) (not $id)) }}{{ $id = .id }}{{ end -}}
    {{- end -}}
    {{- if $id -}}
      {{- $operators = append $operators (merge (dict "id" $id "package" .whole.spec.name) (pick . "kind" "name" "namespace")) -}}
      {{- $namespaces = append $namespaces .namespace | uniq -}}
      {{- $clusterWrite = true -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
