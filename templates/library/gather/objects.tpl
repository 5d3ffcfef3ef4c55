[[! Renders those of the chart's own templates that its facts list, and sets .objects to what they hold. ]]
[[! This is how the guard follows fullnameOverride, namespaces, tolerations and every other value. ]]
{{- $root := .root -}}
{{- $base := dir $root.Template.BasePath -}}
{{- $scopes := dict -}}
{{- $objects := list -}}
{{- range $path := .files -}}
  {{- $chart := $root -}}
  {{- $folder := print "/" $path | splitList "/templates/" | first -}}
  {{- range splitList "/charts/" $folder | rest -}}
    {{- $chart = get ($chart.Subcharts | default dict) . | default dict -}}
  {{- end -}}
  {{- if $chart -}}
    [[! Some templates write to their values, so they get a copy, which the files of one chart share. ]]
    {{- if not (hasKey $scopes $folder) -}}
      {{- $_ := set $scopes $folder (set (omit $chart "Values") "Values" (deepCopy $chart.Values)) -}}
    {{- end -}}
    [[! Helm prints this variable's name if the file no longer exists. ]]
    {{- $ifMovedInjectAgain := print $base "/" $path -}}
    {{- $scope := set (get $scopes $folder) "Template" (dict "Name" $ifMovedInjectAgain "BasePath" (print $base $folder "/templates")) -}}
    {{- range include $ifMovedInjectAgain $scope | replace "<no value>" "" | trim | trimPrefix "---" | splitList "\n---" -}}
      {{- $document := dict -}}
      [[! Parsing a schema is slow, and a CRD's metadata is all that counts. ]]
      {{- if contains "\nkind: CustomResourceDefinition" . | or (hasPrefix "kind: CustomResourceDefinition" .) -}}
        {{- $document = splitList "\nspec:" . | first | fromYaml | default dict -}}
      {{- end -}}
      {{- if not (and $document.kind $document.metadata) -}}
        {{- $document = trim . | fromYaml | default dict -}}
      {{- end -}}
      [[! As for Helm, only the top of a document says whether it is a hook or is kept, and not the items of a list. ]]
      {{- $notes := ($document.metadata | default dict).annotations | default dict -}}
      {{- $as := ternary "hook" (ternary "kept" "deleted" (hasKey $notes "helm.sh/resource-policy")) (hasKey $notes "helm.sh/hook") -}}
      {{- range ternary $document.items (list $document) (and (hasSuffix "List" (toString $document.kind)) (hasKey $document "items")) -}}
        {{- if and . (kindIs "map" .) -}}
          {{- if and .kind .metadata -}}
            {{- $objects = append $objects (dict "as" $as "file" $path "group" (toString .apiVersion | dir | trimSuffix ".") "kind" .kind "name" (toString .metadata.name) "namespace" (.metadata.namespace | default $root.Release.Namespace | toString) "whole" .) -}}
          {{- end -}}
        {{- end -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- $_ := set . "objects" $objects -}}
