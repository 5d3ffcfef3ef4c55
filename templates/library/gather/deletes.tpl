[[! Takes kinds, and prints as JSON the rules of an admission policy that match their deletes. ]]
{{- $plurals := dict -}}
{{- $groups := list -}}
{{- range . -}}
  {{- $parts := splitList "." . -}}
  {{- $group := rest $parts | join "." -}}
  {{- $groups = append $groups $group | uniq -}}
  {{- $_ := append (get $plurals $group | default list) (first $parts) | set $plurals $group -}}
{{- end -}}
{{- $rules := list -}}
{{- range $groups -}}
  {{- $rules = append $rules (dict "apiGroups" (list .) "apiVersions" (list "*") "operations" (list "DELETE") "resources" (get $plurals .)) -}}
{{- end -}}
{{- toJson $rules -}}
