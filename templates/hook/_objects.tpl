{{- /*
Takes the root context and _chart.tpl, and returns what the chart's own templates listed there render, as a JSON array.
This is how the guard follows fullnameOverride, namespaces, tolerations and every other value.
*/ -}}
{{- $root := index . 0 -}}
{{- $objects := list -}}
{{- $facts := index . 1 -}}
{{- range $path := $facts.files -}}
  {{- $chart := $root -}}
  {{- $folder := print "/" $path | splitList "/templates/" | first -}}
  {{- range splitList "/charts/" $folder | rest -}}
    {{- $chart = get ($chart.Subcharts | default dict) . | default dict -}}
  {{- end -}}
  {{- if $chart -}}
    {{- $base := dir $root.Template.BasePath -}}
    {{- /* Helm prints this variable's name if the file no longer exists. */ -}}
    {{- $ifMovedInjectAgain := print $base "/" $path -}}
    [[! Some templates write to their values, so they get a copy. ]]
    {{- $scope := omit $chart "Values" "Template" -}}
    {{- $_ := set $scope "Values" (deepCopy $chart.Values) -}}
    {{- $_ := set $scope "Template" (dict "Name" $ifMovedInjectAgain "BasePath" (print $base $folder "/templates")) -}}
    {{- if not $folder -}}
      {{- range $facts.preludes }}{{ $_ := include (print $base "/" .) $scope }}{{ end -}}
    {{- end -}}
    {{- $text := include $ifMovedInjectAgain $scope -}}
    {{- range regexSplit "(?m)^---" (trim $text) -1 -}}
      {{- if contains "\nkind: CustomResourceDefinition" (print "\n" .) -}}
        [[! Parsing a schema is slow, and that there is a CRD is all that counts. ]]
        {{- $objects = append $objects (dict "kind" "CustomResourceDefinition" "metadata" dict "file" $path) -}}
      {{- else -}}
        {{- $document := fromYaml . | default dict -}}
        {{- range $document.items | default (list $document) -}}
          {{- if and .kind .metadata }}{{ $objects = append $objects (set . "file" $path) }}{{ end -}}
        {{- end -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- toJson $objects -}}
