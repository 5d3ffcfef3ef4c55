[[! Sets .revision to what the next upgrade has to know of this one. A template cannot unpack Helm's record, and may look ]]
[[! up only what the user is sure to be allowed to read: what this revision deploys, and what its roles grant. ]]
{{- $reach := dict -}}
{{- range .found }}{{ include "[[id]].reach" (list . $reach) }}{{ end -}}
{{- $ids := list -}}
{{- range .found }}{{ $ids = append $ids .wanted.id }}{{ end -}}
{{- $kinds := dict -}}
{{- range .plan.kinds -}}
  {{- $facts := get $.chart.kinds .resource -}}
  {{- $kind := pick $facts "kind" "before" -}}
  [[! An operator whose roles come from elsewhere has a reach that no template knows, which is an empty one here. ]]
  {{- range ternary .operators list (eq .role "managed") }}{{ if has . $ids }}{{ $_ := set $kind "reach" list }}{{ end }}{{ end -}}
  {{- if and (hasKey $kind "reach") (hasKey $reach .resource) (or (not $facts.clusterScoped) $.release.clusterRead) -}}
    {{- $_ := get $reach .resource | set $kind "reach" -}}
  {{- end -}}
  {{- $_ := set $kinds .resource $kind -}}
{{- end -}}
{{- $crds := list -}}
{{- $objects := list -}}
{{- $extensions := list -}}
{{- range .objects -}}
  {{- if ne .as "hook" -}}
    {{- if eq .kind "CustomResourceDefinition" -}}
      {{- $crds = append $crds .name -}}
    {{- else if eq (print .group "/" .kind) "olm.operatorframework.io/ClusterExtension" -}}
      {{- $extensions = append $extensions .name -}}
    {{- else if hasKey $.groups .group -}}
      {{- $objects = append $objects (printf "%s/%s/%s/%s" .group .kind .namespace .name) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- $_ := set . "revision" (dict "version" 1 "crds" $crds "kinds" $kinds "objects" $objects) -}}
{{- with $extensions }}{{ $_ := set $.revision "extensions" . }}{{ end -}}
