{{- if .own }}
{{- $rights := .chart.rights }}
{{- $release := .release }}
{{- $read := list }}
{{- $delete := $release.ownCarriers }}
{{- range $rights.watchedNamespaces }}
{{- $read = append $read (set (omit . "verbs") "verbs" (without .verbs "delete")) }}
{{- if has "delete" .verbs }}{{ $delete = append $delete (set (omit . "verbs") "verbs" (list "delete")) }}{{ end }}
{{- end }}
{{- $subjects := list (dict "kind" "ServiceAccount" "name" .name "namespace" .namespace) }}
[[! If the chart is applied as plain YAML, the Job gives up its rights. ]]
{{- $unbind := dict "apiGroups" (list "rbac.authorization.k8s.io") "resourceNames" (list .name) "verbs" (list "delete") }}
{{- $places := ternary (list .namespace) $release.namespaces $release.clusterWrite }}
{{- $_ := set . "bindings" (dict "name" .name "namespaces" $places "cluster" $release.clusterRead) }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ quote .name }}
  {{- include "[[id]].metadata" (list . 0 .namespace) | nindent 2 }}
{{- $roles := list }}
{{- range $places }}
{{- $rules := concat $read (ternary list $delete $release.clusterWrite) (ternary $rights.ownNamespace list (eq . $.namespace)) }}
{{- $roles = append $roles (dict "kind" "Role" "namespace" . "place" 1 "rules" $rules) }}
{{- end }}
{{- if $release.clusterRead }}
{{- $rules := concat $read $rights.cluster $release.otherCrds (ternary $delete list $release.clusterWrite) }}
{{- $roles = append $roles (dict "kind" "ClusterRole" "namespace" "" "place" 3 "rules" $rules) }}
{{- end }}
{{- range $roles }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ .kind }}
metadata:
  name: {{ quote $.name }}
  {{- include "[[id]].metadata" (list $ .place .namespace) | nindent 2 }}
rules:
  {{- merge (dict "resources" (list (print (lower .kind) "bindings"))) $unbind | append .rules | toYaml | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ .kind }}Binding
metadata:
  name: {{ quote $.name }}
  {{- include "[[id]].metadata" (list $ (add1 .place) .namespace) | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ .kind }}
  name: {{ quote $.name }}
subjects:
  {{- toYaml $subjects | nindent 2 }}
{{- end }}
{{- end }}
