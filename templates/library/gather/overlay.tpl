[[! Lays the second map over the first, as Helm does with values: maps are joined, and a null removes its key. ]]
{{- $below := index . 0 -}}
{{- range $key, $value := index . 1 -}}
  {{- if kindIs "invalid" $value -}}
    {{- $_ := unset $below $key -}}
  {{- else if and (kindIs "map" $value) (kindIs "map" (get $below $key)) -}}
    {{- include "[[id]].overlay" (list (get $below $key) $value) -}}
  {{- else -}}
    {{- $_ := set $below $key $value -}}
  {{- end -}}
{{- end -}}
