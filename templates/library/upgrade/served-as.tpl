[[! Takes the root context, PLURAL.GROUP and the kind if it is known, and prints "API-VERSION KIND" if the cluster serves it. ]]
[[! A lookup of anything else fails the render. ]]
{{- $resource := index . 1 -}}
{{- $kind := index . 2 -}}
{{- $group := splitList "." $resource | rest | join "." -}}
{{- $found := "" -}}
{{- range (index . 0).Capabilities.APIVersions -}}
  {{- if eq (dir (dir .)) $group -}}
    {{- $name := base . | lower -}}
    {{- $plurals := list $name (print $name "s") (print $name "es") (print (trimSuffix "y" $name) "ies") -}}
    {{- if ternary (has (splitList "." $resource | first) $plurals) (eq (base .) (toString $kind)) (empty $kind) -}}
      {{- $found = $found | default (print (dir .) " " (base .)) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- $found -}}
