  [[! OLM decides where a subscribed operator watches, so the guard has to be able to follow it anywhere. ]]
  {{- range $objects -}}
    {{- if and $wanted.subscription (eq .file $wanted.file) (eq .kind "Subscription") -}}
      {{- $namespace := .metadata.namespace | default $releaseNamespace | toString -}}
      {{- $operators = append $operators (dict "id" $wanted.id "kind" .kind "name" .metadata.name "namespace" $namespace "package" .spec.name) -}}
      {{- $namespaces = append $namespaces $namespace | uniq -}}
      {{- $clusterWrite = true -}}
    {{- end -}}
  {{- end -}}
