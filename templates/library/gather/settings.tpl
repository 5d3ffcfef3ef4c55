[[! Sets .settings to the finalizerGuard values over their defaults, and .name to that of the guard's objects. ]]
{{- $root := .root -}}
{{- $chart := .chart -}}
{{- $rules := [[valueRules]] | fromJson -}} {{- /* codespell:ignore */ -}}
{{- include "[[id]].check" (dict "values" $root.Values.finalizerGuard "rules" $rules "prefix" "") -}}
{{- $settings := [[defaults]] | fromJson -}}
{{- $stockImage := pick $settings.image "registry" "repository" "digest" -}}
{{- $stockLimits := deepCopy $settings.resources.limits -}}
[[! Helm 4 drops the nulls of values.yaml before a template sees them. ]]
{{- include "[[id]].overlay" (list $settings ($chart.unset | default dict)) -}}
{{- $defaults := $chart.defaults | default dict -}}
{{- range list "image" "rbac" "networkPolicy" -}}
  {{- include "[[id]].overlay" (list (get $settings .) (get $defaults . | default dict)) -}}
{{- end -}}
{{- $_ := set . "usualRegistry" $settings.image.registry -}}
{{- $given := omit $defaults "image" "rbac" "networkPolicy" -}}
{{- range $key, $value := $root.Values.finalizerGuard | default dict | deepCopy -}}
  {{- if not (kindIs "invalid" $value) }}{{ $_ := set $given $key $value }}{{ end -}}
{{- end -}}
{{- range $key, $value := pick $given "image" "rbac" "networkPolicy" -}}
  {{- range $field, $inner := ternary $value dict (kindIs "map" $value) }}{{ if kindIs "invalid" $inner }}{{ $_ := unset $value $field }}{{ end }}{{ end -}}
{{- end -}}
{{- include "[[id]].overlay" (list $settings $given) -}}

[[! The API server would refuse a request above its limit, and only at the uninstall. ]]
{{- $units := dict "m" 0.001 "" 1 "k" 1e3 "M" 1e6 "G" 1e9 "Ki" 1024 "Mi" 1048576 "Gi" 1073741824 -}}
{{- $limits := $settings.resources.limits | default dict -}}
{{- range $resource, $request := $settings.resources.requests -}}
  {{- $amounts := list -}}
  {{- range toStrings (list $request (get $limits $resource)) -}}
    {{- $unit := regexFind "[a-zA-Z]*$" . -}}
    {{- $amounts = append $amounts (mulf (trimSuffix $unit .) (get $units $unit)) -}}
  {{- end -}}
  {{- if and (hasKey $limits $resource) (eq (toJson (get $limits $resource)) (toJson (get $stockLimits $resource))) (gt (first $amounts) (last $amounts)) -}}
    {{- $_ := set $limits $resource $request -}}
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
  {{- $inner := $root -}}
  {{- $keys := print "/" $subchart | splitList "/charts/" | rest -}}
  {{- range $keys }}{{ $inner = get ($inner.Subcharts | default dict) . | default dict }}{{ end -}}
  {{- with ($inner.Values | default dict).finalizerGuard -}}
    {{- include "[[id]].check" (dict "values" . "rules" $rules "prefix" (print (join "." $keys) ".")) -}}
    {{- $scope := .scope | default "cluster" -}}
    {{- if and (ne $scope $scopeAtInject) (lt (get $widths $scope) (get $widths $settings.scope)) }}{{ $_ := set $settings "scope" $scope }}{{ end -}}
    {{- if eq (toString .dryRun) "true" }}{{ $_ := set $settings "dryRun" true }}{{ end -}}
    {{- with .selector -}}
      {{- $terms := concat ($settings.selector.matchExpressions | default list) (.matchExpressions | default list) -}}
      {{- range $key, $value := .matchLabels }}{{ $terms = append $terms (dict "key" $key "operator" "In" "values" (list $value)) }}{{ end -}}
      {{- $_ := set $settings.selector "matchExpressions" $terms -}}
    {{- end -}}
    [[! Tags are renewed and bumped, so they tell no choice. ]]
    {{- if and .image (kindIs "map" $settings.image) -}}
      {{- $image := .image -}}
      {{- if kindIs "map" $image }}{{ $image = deepCopy $settings.image }}{{ include "[[id]].overlay" (list $image .image) }}{{ end -}}
      {{- $chosen := true -}}
      {{- if kindIs "map" $image }}{{ $chosen = not (deepEqual (pick $image "registry" "repository" "digest") $stockImage) }}{{ end -}}
      {{- if and $chosen (deepEqual (pick $settings.image "registry" "repository" "digest") $stockImage) }}{{ $_ := set $settings "image" $image }}{{ end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- $path := dir $root.Template.BasePath -}}
{{- range include "finalizer-guard.covered" $root | default "[]" | fromJsonArray -}}
  {{- if hasSuffix (print "/" .) (print "/" $path) }}{{ $_ := set $settings "enabled" false }}{{ $_ := set $ "covered" true }}{{ end -}}
{{- end -}}

[[! 52 characters at most, which leaves room for a suffix. The hash tells releases, namespaces and aliases apart. ]]
{{- $hash := printf "%s/%s/%s" $root.Release.Namespace $root.Release.Name $path | sha256sum | trunc 8 -}}
{{- $name := printf "%s-finalizer-guard-%s" ($root.Release.Name | lower | replace "." "-" | trunc 27 | trimAll "-") $hash -}}
{{- $_ := set . "name" $name -}}
{{- $_ := set . "ownLabels" (dict "app.kubernetes.io/name" "finalizer-guard" "app.kubernetes.io/instance" $name "app.kubernetes.io/managed-by" $root.Release.Service) -}}
{{- $_ := set . "given" $given -}}
{{- $_ := set . "settings" $settings -}}
