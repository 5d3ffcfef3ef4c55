[[! Sets .subscribed to the Subscriptions that stand in for operators. ]]
{{- $_ := set . "subscribed" list -}}
{{- range $object := .objects -}}
  {{- if and (eq .kind "Subscription") (eq .group "operators.coreos.com") (eq .as "deleted") -}}
    {{- $id := "" -}}
    {{- range $.chart.operators -}}
      {{- if and .subscription (or (eq .file $object.file) (not $id)) }}{{ $id = .id }}{{ end -}}
    {{- end -}}
    {{- if $id -}}
      {{- $_ := merge (dict "id" $id "package" .whole.spec.name) (pick . "kind" "name" "namespace") | append $.subscribed | set $ "subscribed" -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
