{{- /*
The finalizerGuard values over their defaults, as JSON, with the name of the guard's objects.
The defaults are repeated in _chart.tpl because `helm upgrade --reuse-values` drops those of values.yaml.
These partials are included by path, since names given with `define` are shared with every other chart.
*/ -}}
{{- $chart := include (print .Template.BasePath "/finalizer-guard/_chart.tpl") . | fromYaml -}}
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
{{- range $key := list "enabled" "purge" "dryRun" "argocd" "namespaceGuard" -}}
  {{- $text := get $settings $key | toString -}}
  {{- if not (has $text (list "true" "false")) -}}
    {{- fail (printf "finalizerGuard.%s must be true or false, not %q" $key $text) -}}
  {{- end -}}
  {{- $_ := set $settings $key (eq $text "true") -}}
{{- end -}}
{{- if not (has $settings.scope (list "release" "namespace" "cluster")) -}}
  {{- fail (printf "finalizerGuard.scope must be release, namespace or cluster, not %q" (toString $settings.scope)) -}}
{{- end -}}
{{- if not (has $settings.onStrand (list "abort" "warn")) -}}
  {{- fail (printf "finalizerGuard.onStrand must be abort or warn, not %q" (toString $settings.onStrand)) -}}
{{- end -}}
{{- if lt (int $settings.timeoutSeconds) 1 -}}
  {{- fail (printf "finalizerGuard.timeoutSeconds must be a number of seconds, not %q" (toString $settings.timeoutSeconds)) -}}
{{- end -}}
{{- $selectorShape := "finalizerGuard.selector must be a label selector: matchLabels, matchExpressions or both" -}}
{{- if not (kindIs "map" $settings.selector) }}{{ fail $selectorShape }}{{ end -}}
{{- if omit $settings.selector "matchLabels" "matchExpressions" }}{{ fail $selectorShape }}{{ end -}}
{{- if not (kindIs "map" ($settings.selector.matchLabels | default dict)) }}{{ fail $selectorShape }}{{ end -}}
{{- range $settings.selector.matchExpressions -}}
  {{- if not (and .key (has .operator (list "In" "NotIn" "Exists" "DoesNotExist"))) }}{{ fail $selectorShape }}{{ end -}}
  {{- if and (hasSuffix "In" .operator) (not (kindIs "slice" .values)) }}{{ fail $selectorShape }}{{ end -}}
{{- end -}}

{{- $path := dir .Template.BasePath -}}
{{- range include "finalizer-guard.covered" . | fromJsonArray -}}
  {{- if hasSuffix (print "/" .) (print "/" $path) }}{{ $_ := set $settings "enabled" false }}{{ end -}}
{{- end -}}

[[! 52 characters at most, which leaves room for a suffix. The hash tells releases, namespaces and aliases apart. ]]
{{- $hash := printf "%s/%s/%s" .Release.Namespace .Release.Name $path | sha256sum | trunc 8 -}}
{{- $name := printf "%s-finalizer-guard-%s" (.Release.Name | lower | replace "." "-" | trunc 27 | trimAll "-") $hash -}}
{{- $_ := set $settings "name" $name -}}
{{- $_ := set $settings "labels" (dict "app.kubernetes.io/name" "finalizer-guard" "app.kubernetes.io/instance" $name "app.kubernetes.io/managed-by" .Release.Service) -}}
{{- $_ := set $settings "chart" (omit $chart "defaults") -}}
{{- toJson $settings -}}
