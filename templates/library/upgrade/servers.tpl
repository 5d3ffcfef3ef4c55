[[! Takes workloads, roles, bindings and API groups, and adds to .reach where those workloads can run finalizers. ]]
{{- range $workload := .workloads -}}
  {{- $copy := pick . "whole" "namespace" -}}
  {{- include "[[id]].rights" (merge (dict "workload" $copy) (pick $ "roles" "bindings" "groups" "live")) -}}
  [[! Of the release's operator, a role that cannot be seen is taken to grant what it needs. ]]
  {{- range $resource := ternary (keys $.guard.earlier.kinds) list (and (hasKey . "wanted") (not (empty $copy.unknown))) -}}
    {{- $_ := set $copy.watches . true -}}
    {{- $_ := concat (get $copy.writes . | default list) $copy.unknown | set $copy.writes . -}}
  {{- end -}}
  {{- include "[[id]].reach" (list $copy $.reach) -}}
{{- end -}}
