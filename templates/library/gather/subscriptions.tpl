[[! Sets .subscribed to the Subscriptions and ClusterExtensions that stand in for operators. ]]
{{- $_ := set . "subscribed" list -}}
{{- range $object := .objects -}}
  {{- if and (has (print .group "/" .kind) (list "operators.coreos.com/Subscription" "olm.operatorframework.io/ClusterExtension")) (eq .as "deleted") -}}
    {{- $id := "" -}}
    {{- range $.chart.operators -}}
      {{- if and .subscription (or (eq .file $object.file) (not $id)) }}{{ $id = .id }}{{ end -}}
    {{- end -}}
    {{- if $id -}}
      {{- $_ := merge (dict "id" $id) (ternary (dict "package" .whole.spec.name) (pick .whole.spec "namespace") (eq .kind "Subscription")) (pick . "kind" "name" "namespace") | append $.subscribed | set $ "subscribed" -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
