[[! Works out what these values make of the chart: what Helm will delete, the operators, and how far the hook's roles reach. ]]
{{- $root := .root -}}
{{- $chart := .chart -}}
{{- $releaseNamespace := $root.Release.Namespace -}}
[[! An empty definition never replaces a template, so it stands in only for a file that has gone. Before Helm 3.14 it would hide the file. ]]
{{- $standIns := "" -}}
{{- $sortable := list -}}
{{- range $need, $folders := $chart.templates -}}
  {{- range $folder, $names := $folders -}}
    {{- range $names -}}
      {{- $sortable = append $sortable (printf "%03d%s/%s" (splitList "/" $folder | len) $folder .) -}}
      {{- if ne $need "required" }}{{ $standIns = printf "%s{{ define %q }}{{ end }}" $standIns (print (dir $root.Template.BasePath) "/" $folder "/" .) }}{{ end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
[[! In Helm's order, since one template may compute the values for the next. ]]
{{- $files := list -}}
{{- range sortAlpha $sortable | reverse }}{{ $files = append $files (substr 3 -1 .) }}{{ end -}}
{{- $_ := set . "files" $files -}}
{{- if and $standIns (semverCompare ">=3.14.0-0" $root.Capabilities.HelmVersion.Version) -}}
  {{- tpl (print $standIns `{{ include "[[id]].objects" . }}`) . -}}
{{- else -}}
  {{- include "[[id]].objects" . -}}
{{- end -}}
{{- include "[[id]].operators" . -}}
{{- include "[[id]].subscriptions" . -}}
{{- $objects := .objects -}}

{{- $record := dict "source" "templates" "deleted" list "kept" list "hook" list -}}
{{- $carriers := dict -}}
{{- range .plan.carriers }}{{ $_ := set $carriers .resource list }}{{ end -}}
{{- $clusterRead := false -}}
{{- $unlisted := $chart.unlisted | default list -}}
{{- $otherCrds := list -}}
{{- range $object := $objects -}}
  {{- $_ := set $record .as (append (get $record .as) (printf "%s/%s/%s/%s" .group .kind .namespace .name)) -}}
  {{- if eq .as "deleted" -}}
    [[! Deleting a CRD deletes its objects in every namespace, so the guard has to see them all. ]]
    {{- if eq .kind "CustomResourceDefinition" -}}
      {{- $clusterRead = true -}}
      {{- $parts := splitList "." .name -}}
      {{- $group := rest $parts | join "." -}}
      {{- if not (hasKey (get $.groups $group | default dict) (first $parts)) -}}
        {{- $otherCrds = append $otherCrds (dict "apiGroups" (list $group) "resources" (list (first $parts)) "verbs" (list "list")) -}}
      {{- end -}}
    {{- end -}}
    [[! A subchart that was off at inject may bring an operator whose kinds the guard does not know. ]]
    {{- range $chart.dormant -}}
      {{- if and (hasPrefix . $object.file) (hasKey $object "containers") }}{{ $unlisted = append $unlisted "*.*" }}{{ end -}}
    {{- end -}}
  {{- end -}}
  {{- if ne .as "kept" -}}
    {{- range list (print .kind "s") (print .kind "es") (print (trimSuffix "y" .kind) "ies") -}}
      {{- $resource := print (lower .) "." $object.group | trimSuffix "." -}}
      {{- if and (hasKey $carriers $resource) (ne $resource "namespaces") -}}
        {{- $_ := set $carriers $resource (append (get $carriers $resource) $object.name) -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
[[! Of a kind that is not the operator's, the hook may delete the release's own objects alone. ]]
{{- $ownCarriers := list -}}
{{- range $resource, $names := $carriers -}}
  {{- $parts := splitList "." $resource -}}
  {{- if $names -}}
    {{- $ownCarriers = append $ownCarriers (dict "apiGroups" (list (rest $parts | join ".")) "resources" (list (first $parts)) "resourceNames" (uniq $names) "verbs" (list "delete")) -}}
  {{- end -}}
{{- end -}}

[[! An operator's file may hold a workload of a kind that the engine does not know, such as a Rollout. ]]
{{- $lost := "" -}}
{{- range $wanted := $chart.operators -}}
  {{- range ternary $objects list (and $wanted.missing (not $wanted.subscription)) -}}
    {{- if and (eq .file $wanted.file) (eq .as "deleted") (not (has .group (list "apps" "batch"))) (contains `"containers":` (toJson .whole.spec)) -}}
      {{- $lost = print .kind " " .name -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

[[! OLM decides where a subscribed operator watches, so the guard has to be able to follow it anywhere. ]]
{{- $operators := .subscribed -}}
{{- $clusterWrite := not (empty $operators) -}}
{{- $namespaces := list $releaseNamespace -}}
{{- range $operators }}{{ $namespaces = append $namespaces .namespace | uniq }}{{ end -}}
{{- include "[[id]].external" . -}}
{{- $namespaces = concat $namespaces .external.namespaces | uniq -}}
{{- $clusterRead = or $clusterRead .external.cluster -}}
{{- range $workload := .found -}}
  {{- $places := .places -}}
  [[! Its roles come from elsewhere, so they are taken to be what the chart would have made. ]]
  {{- if not $places -}}
    {{- $places = without .unknown "" | uniq | default (list .namespace) -}}
    {{- if and .wanted.clusterWide (or (has "" .unknown) (not .unknown)) }}{{ $places = list "" }}{{ end -}}
    {{- if not (or .unknown (has "" $places)) }}{{ $unlisted = append $unlisted "other namespaces" }}{{ end -}}
  {{- end -}}
  {{- $operator := set (pick . "kind" "name" "namespace") "id" .wanted.id -}}
  {{- if has "" $places -}}
    {{- $clusterWrite = true -}}
    {{- $places = list -}}
  {{- else -}}
    {{- $_ := set $operator "namespaces" $places -}}
  {{- end -}}
  {{- $clusterRead = or $clusterRead (hasKey . "clusterBound") -}}
  [[! An operator that Helm keeps goes on serving its objects. ]]
  {{- if eq .as "deleted" }}{{ $operators = append $operators $operator }}{{ end -}}
  {{- $namespaces = concat $namespaces $places (list .namespace) | uniq -}}
{{- end -}}

[[! A Role cannot be made in a namespace that is gone, so other namespaces are reached by the ClusterRole if there is one. ]]
{{- $clusterWrite = or $clusterWrite (and $clusterRead (or (not $operators) (gt (len $namespaces) 1))) -}}
{{- if kindIs "bool" .settings.rbac.clusterWide -}}
  {{- $clusterWrite = .settings.rbac.clusterWide -}}
  {{- $clusterRead = .settings.rbac.clusterWide -}}
{{- end -}}
{{- $_ := dict "operators" $operators "record" $record "lost" $lost "unlisted" (uniq $unlisted) "otherCrds" $otherCrds "ownCarriers" $ownCarriers "namespaces" $namespaces "clusterRead" (or $clusterRead $clusterWrite) "clusterWrite" $clusterWrite | set . "release" -}}
