[[! Sets what the hook takes from the chart: .namespace, .labels, .pod and .image. The rendered operator shows most of it, ]]
[[! whatever the chart calls its values. ]]
{{- $root := .root -}}
{{- $settings := .settings -}}
{{- $global := $root.Values.global | default dict -}}
{{- $operator := first .found | default dict -}}
{{- $namespace := $operator.namespace | default $root.Release.Namespace -}}
{{- $labels := dict -}}
{{- $pod := dict -}}
{{- $pullSecrets := list -}}
{{- with $operator -}}
  {{- $labels = .whole.metadata.labels | default dict -}}
  {{- $pod = pick .whole.spec.template.spec "tolerations" "nodeSelector" "priorityClassName" -}}
  {{- $pullSecrets = .whole.spec.template.spec.imagePullSecrets | default list -}}
{{- else -}}
  {{- range list $global.commonLabels $root.Values.commonLabels }}{{ if kindIs "map" . }}{{ $labels = merge dict . $labels }}{{ end }}{{ end -}}
  {{- if kindIs "slice" $root.Values.imagePullSecrets }}{{ $pullSecrets = $root.Values.imagePullSecrets }}{{ end -}}
{{- end -}}

{{- $labels = omit $labels "app" "name" "component" "k8s-app" "control-plane" "app.kubernetes.io/component" -}}
{{- $labels = merge dict .ownLabels $labels -}}
{{- $created := false -}}
{{- range $object := .objects -}}
  {{- if and (eq .kind "ServiceAccount") (eq .name (toString $operator.account)) -}}
    {{- $pullSecrets = concat $pullSecrets (.whole.imagePullSecrets | default list) -}}
    {{- $_ := set $operator "accountRendered" true -}}
  {{- end -}}
  {{- $created = or $created (and (eq .kind "Namespace") (eq .name $namespace)) -}}
  [[! No Service and no workload may take the hook's pod for one of its own. ]]
  {{- if has (print .group "/" .kind) (list "/Service" "apps/Deployment" "apps/StatefulSet" "apps/DaemonSet") -}}
    {{- $selector := (.whole.spec | default dict).selector | default dict -}}
    {{- $selector = ternary $selector ($selector.matchLabels | default dict) (eq .kind "Service") -}}
    {{- $matches := true -}}
    {{- range $key, $value := $selector }}{{ $matches = and $matches (eq (toString (get $labels $key)) (toString $value)) }}{{ end -}}
    {{- range ternary (keys $selector) list $matches }}{{ $_ := unset $labels . }}{{ end -}}
  {{- end -}}
{{- end -}}
{{- $_ := set . "labels" (merge dict .ownLabels $labels) -}}
{{- $_ := set . "operator" $operator -}}
{{- $_ := set . "pod" (set $pod "imagePullSecrets" $pullSecrets) -}}
[[! A failed install may have ended before it made its own namespace, and its uninstall must not need that. ]]
{{- $_ := set . "namespace" (ternary $root.Release.Namespace $namespace $created) -}}

{{- $image := $settings.image -}}
{{- if kindIs "map" $image -}}
  {{- $registry := $image.registry -}}
  [[! The chart's usual registry and the public ones lack the hook's image. Any other is a mirror. ]]
  {{- $public := list "" "ghcr.io" "quay.io" "gcr.io" "registry.k8s.io" "public.ecr.aws" "mcr.microsoft.com" -}}
  {{- range reverse ((.chart.follows | default dict).registry | default list) -}}
    {{- $now := include "[[id]].value" (list $root .value) | trimSuffix "/" -}}
    {{- if and (not (has $now (append $public .unless))) (eq (toString $image.registry) (toString $.usualRegistry)) }}{{ $registry = $now }}{{ end -}}
  {{- end -}}
  {{- if not (has ($global.imageRegistry | default "") $public) }}{{ $registry = $global.imageRegistry }}{{ end -}}
  {{- $image = list $registry $image.repository | compact | join "/" -}}
  {{- with $settings.image.tag }}{{ $image = printf "%s:%v" $image . }}{{ end -}}
  {{- with $settings.image.digest }}{{ $image = printf "%s@%s" $image . }}{{ end -}}
{{- end -}}
{{- $_ := set . "image" $image -}}

[[! `helm template` knows only API groups, unless Argo CD tells it the kinds. Neither lets it look anything up. ]]
{{- $_ := set . "knowsKinds" ($root.Capabilities.APIVersions.Has "v1/ConfigMap") -}}
{{- $_ := set . "seesCluster" (lookup "v1" "ConfigMap" $root.Release.Namespace "kube-root-ca.crt" | empty | not) -}}
