[[! Sets .policies, as guard/namespace-guard/namespace-guard.ts makes them. A test holds the two together. ]]
{{- $parts := [[policyParts]] | fromJson -}}
{{- $own := dict -}}
{{- range $resource, $kind := .chart.kinds -}}
  {{- if not $kind.clusterScoped -}}
    {{- $later := concat ($kind.before | default list) ($kind.refersTo | default list) ($kind.namedAfter | default list) -}}
    {{- $_ := set $own $resource (ternary $kind.later $later (hasKey $kind "later") | default list | sortAlpha) -}}
  {{- end -}}
{{- end -}}
{{- $resources := keys $own | sortAlpha -}}
{{- $shared := $parts.shared -}}
{{- $_ := set $shared "matchConstraints" (dict "resourceRules" (concat $parts.lifeSupport $resources | include "[[id]].deletes" | fromJsonArray)) -}}
{{- range $shared.validations }}{{ $_ := replace `["@kinds"]` (toJson $resources) .expression | set . "expression" }}{{ end -}}

{{- $policies := list -}}
{{- range $resource, $later := $own -}}
  {{- $kind := get $.chart.kinds $resource -}}
  {{- if and $kind.storedVersion (not $kind.role) -}}
    {{- $exempt := list $resource -}}
    {{- range $other, $after := $own }}{{ if has $resource $after }}{{ $exempt = append $exempt $other }}{{ end }}{{ end -}}
    {{- $domain := $kind.domain | default (regexFind "[^.]+[.][^.]+$" $resource) -}}
    {{- $variables := list (dict "name" "later" "expression" (toJson $later)) (dict "name" "domain" "expression" (toJson $domain)) -}}
    {{- $paramKind := dict "apiVersion" (print (splitList "." $resource | rest | join ".") "/" $kind.storedVersion) "kind" $kind.kind -}}
    {{- $policies = append $policies (dict "resource" $resource "exempt" $exempt "variables" $variables "spec" (dict "paramKind" $paramKind)) -}}
  {{- end -}}
{{- end -}}
{{- with .chart.namespaceGuard -}}
  {{- $policy := ternary $parts.subscribedCarriers $parts.carriers (contains `"subscription":true` (toJson $.chart.operators)) -}}
  {{- $said := toJson .finalizers | trimPrefix `"` | trimSuffix `"` -}}
  {{- range $variable := $policy.variables -}}
    {{- $_ := replace `["@carriers"]` (toJson $.chart.namespaceGuard.carriers) .expression | replace "@finalizers" $said | set . "expression" -}}
  {{- end -}}
  {{- $policies = append $policies (set $policy "exempt" $resources) -}}
{{- end -}}
{{- range $policies -}}
  {{- $constraints := dict "excludeResourceRules" (include "[[id]].deletes" .exempt | fromJsonArray) -}}
  {{- $_ := merge (dict "matchConstraints" $constraints) .spec $shared | set . "spec" -}}
{{- end -}}
{{- $_ := set . "policies" $policies -}}
