[[! Spells out what the chart's template leaves implicit. guard/facts.ts says the same, and a test holds the two together. ]]
{{- $chart := .chart -}}
{{- $ids := list -}}
{{- range $chart.operators }}{{ $ids = append $ids .id }}{{ end -}}
{{- $kinds := list -}}
{{- $groups := dict -}}
{{- range $resource, $kind := $chart.kinds -}}
  {{- $parts := splitList "." $resource -}}
  {{- $group := rest $parts | join "." -}}
  {{- range $key, $names := pick $kind "before" "refersTo" "namedAfter" "later" -}}
    {{- $resources := list -}}
    {{- range $names }}{{ $resources = append $resources (ternary . (print . "." $group) (contains "." .)) }}{{ end -}}
    {{- $_ := set $kind $key $resources -}}
  {{- end -}}
  {{- $planned := dict "resource" $resource "role" ($kind.role | default "managed") "operators" (ternary $kind.operators $ids (hasKey $kind "operators")) -}}
  {{- $kinds = append $kinds (omit $kind "kind" "clusterScoped" "later" "domain" | merge $planned) -}}
  {{- $_ := set (get $groups $group | default dict) (first $parts) (eq $planned.role "managed") | set $groups $group -}}
{{- end -}}

{{- $related := list -}}
{{- range $rule := concat $chart.rights.watchedNamespaces $chart.rights.cluster -}}
  {{- range ternary .resources list (has "get" .verbs) -}}
    {{- $resource := print . "." (first $rule.apiGroups) | trimSuffix "." -}}
    {{- if not (hasKey ($chart.kinds | default dict) $resource) }}{{ $related = append $related $resource }}{{ end -}}
  {{- end -}}
{{- end -}}
{{- $carriers := $chart.carriers | default list -}}
{{- range $chart.possibleCarriers }}{{ $carriers = append $carriers (dict "resource" . "guessed" true) }}{{ end -}}
{{- $_ := set . "groups" $groups -}}
{{- $_ := set . "plan" (dict "version" [[planVersion]] "kinds" $kinds "carriers" $carriers "related" $related) -}}
