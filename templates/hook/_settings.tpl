{{- /*
The finalizerGuard values over their defaults, as JSON, with the name of the guard's objects.
The defaults are repeated in _chart.tpl because `helm upgrade --reuse-values` drops those of values.yaml.
These partials are included by path, since names given with `define` are shared with every other chart.
*/ -}}
{{- $chart := include (print .Template.BasePath "/finalizer-guard/_chart.tpl") . | fromYaml -}}
{{- $check := print .Template.BasePath "/finalizer-guard/_check.tpl" -}}
{{- include $check (dict "values" .Values.finalizerGuard "rules" $chart.valueRules "prefix" "") -}}
{{- $settings := $chart.defaults -}}
{{- range $key, $value := .Values.finalizerGuard | default dict -}}
  {{- if and (has $key (list "image" "rbac" "networkPolicy")) (kindIs "map" $value) -}}
    {{- range $field, $inner := $value -}}
      {{- $_ := set (get $settings $key) $field $inner -}}
    {{- end -}}
  {{- else if not (kindIs "invalid" $value) -}}
    {{- $_ := set $settings $key $value -}}
  {{- end -}}
{{- end -}}

[[! A quoted "false" is true to a template, and that mistake could delete too much. ]]
{{- if kindIs "map" $settings.namespaceGuard }}{{ $_ := set $settings "namespaceGuard" $settings.namespaceGuard.enabled }}{{ end -}}
{{- range list "enabled" "purge" "dryRun" "argocd" "namespaceGuard" -}}
  {{- $_ := get $settings . | toString | eq "true" | set $settings . -}}
{{- end -}}
{{- $clusterWide := toString $settings.rbac.clusterWide -}}
{{- if has $clusterWide (list "true" "false") }}{{ $_ := eq $clusterWide "true" | set $settings.rbac "clusterWide" }}{{ end -}}

[[! This guard replaces those of its subcharts, so what their values narrow holds for it. ]]
{{- $widths := dict "release" 1 "namespace" 2 "cluster" 3 -}}
{{- range $subchart, $scopeAtInject := $chart.subcharts -}}
  {{- $inner := $ -}}
  {{- $keys := print "/" $subchart | splitList "/charts/" | rest -}}
  {{- range $keys }}{{ $inner = get ($inner.Subcharts | default dict) . | default dict }}{{ end -}}
  {{- with ($inner.Values | default dict).finalizerGuard -}}
    {{- include $check (dict "values" . "rules" $chart.valueRules "prefix" (print (join "." $keys) ".")) -}}
    {{- $scope := .scope | default "cluster" -}}
    {{- if and (ne $scope $scopeAtInject) (lt (get $widths $scope) (get $widths $settings.scope)) }}{{ $_ := set $settings "scope" $scope }}{{ end -}}
    {{- if eq (toString .dryRun) "true" }}{{ $_ := set $settings "dryRun" true }}{{ end -}}
    {{- with .selector -}}
      {{- $terms := concat ($settings.selector.matchExpressions | default list) (.matchExpressions | default list) -}}
      {{- range $key, $value := .matchLabels }}{{ $terms = append $terms (dict "key" $key "operator" "In" "values" (list $value)) }}{{ end -}}
      {{- $_ := set (deepCopy $settings.selector) "matchExpressions" $terms | set $settings "selector" -}}
    {{- end -}}
    {{- if and .image (kindIs "map" $settings.image) -}}
      {{- if deepEqual (omit $settings.image "pullPolicy") $chart.stockImage -}}
        {{- $chosen := true -}}
        {{- if kindIs "map" .image }}{{ $chosen = not (deepEqual (omit .image "pullPolicy" "tag") (omit $chart.stockImage "tag")) }}{{ end -}}
        {{- if $chosen }}{{ $_ := set $settings "image" .image }}{{ end -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- $path := dir .Template.BasePath -}}
{{- range include "finalizer-guard.covered" . | fromJsonArray -}}
  {{- if hasSuffix (print "/" .) (print "/" $path) }}{{ $_ := set (set $settings "enabled" false) "covered" true }}{{ end -}}
{{- end -}}

[[! 52 characters at most, which leaves room for a suffix. The hash tells releases, namespaces and aliases apart. ]]
{{- $hash := printf "%s/%s/%s" .Release.Namespace .Release.Name $path | sha256sum | trunc 8 -}}
{{- $name := printf "%s-finalizer-guard-%s" (.Release.Name | lower | replace "." "-" | trunc 27 | trimAll "-") $hash -}}
{{- $_ := set $settings "name" $name -}}
{{- $_ := set $settings "labels" (dict "app.kubernetes.io/name" "finalizer-guard" "app.kubernetes.io/instance" $name "app.kubernetes.io/managed-by" .Release.Service) -}}
{{- $_ := set $settings "chart" (omit $chart "defaults" "valueRules") -}}
{{- toJson $settings -}}
