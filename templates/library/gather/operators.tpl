[[! Sets .found to the workloads that are operators with these values. ]]
{{- $chart := .chart -}}
{{- $helperNames := [[helperNames]] -}}
{{- $roles := dict -}}
{{- $bindings := list -}}
{{- $workloads := list -}}
{{- range .objects -}}
  {{- if eq .group "rbac.authorization.k8s.io" -}}
    {{- if hasSuffix "Binding" .kind -}}
      {{- $bindings = append $bindings . -}}
    {{- else -}}
      {{- $_ := set $roles (print (ternary .namespace "" (eq .kind "Role")) "/" .name) .whole -}}
    {{- end -}}
  {{- else if and (eq .group "apps") (has .kind (list "Deployment" "StatefulSet" "DaemonSet")) (ne .as "hook") -}}
    {{- $names := list -}}
    {{- range (((.whole.spec | default dict).template | default dict).spec | default dict).containers }}{{ $names = append $names .name }}{{ end -}}
    {{- if $names -}}
      {{- $_ := set . "known" (has (print .file " " (first $names)) ($chart.otherWorkloads | default list)) -}}
      {{- $workloads = append $workloads (set . "containers" $names) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- $all := list -}}
{{- range $wanted := $chart.operators -}}
  {{- $inFile := list -}}
  {{- $found := list -}}
  {{- range ternary list $workloads (hasKey $wanted "subscription") -}}
    {{- if eq .file $wanted.file -}}
      {{- $inFile = append $inFile . -}}
      {{- if or (not $wanted.shared) (has $wanted.container .containers) }}{{ $found = append $found . }}{{ end -}}
    {{- end -}}
  {{- end -}}
  [[! Among several workloads in one file it is known by its container, or else by its place. ]]
  {{- if and (ne (len $found) 1) (eq (len $inFile) (int ($wanted.of | default 1))) -}}
    {{- $found = list (index $inFile (int $wanted.place)) -}}
  {{- end -}}
  {{- range $found }}{{ if not .wanted }}{{ $all = append $all (set . "wanted" $wanted) }}{{ end }}{{ end -}}
  {{- $_ := set $wanted "missing" (not $found) -}}
{{- end -}}

[[! An operator with no kind of its own reaches as far as its rights on its carriers. ]]
{{- $carriers := dict -}}
{{- $managing := false -}}
{{- range .plan.kinds }}{{ $managing = or $managing (eq .role "managed") }}{{ end -}}
{{- range ternary list $chart.carriers $managing -}}
  {{- $parts := splitList "." .resource -}}
  {{- $group := rest $parts | join "." -}}
  {{- $_ := set (get $carriers $group | default dict) (first $parts) true | set $carriers $group -}}
{{- end -}}

{{- $served := dict -}}
{{- range $workloads -}}
  {{- if or .wanted (not .known) -}}
    {{- include "[[id]].rights" (dict "workload" . "roles" $roles "bindings" $bindings "groups" (and .wanted $carriers | default $.groups)) -}}
  {{- end -}}
  {{- if .wanted }}{{ range keys .watches }}{{ $_ := set $served . true }}{{ end }}{{ end -}}
{{- end -}}

[[! A workload that inject did not see is an operator if its rights say so, or if it has the container of one that is missing. ]]
{{- range $index, $workload := $workloads -}}
  {{- if not (or .wanted .known) -}}
    {{- $serves := and .places .updates (not (regexMatch $helperNames .name)) -}}
    {{- range $resource, $managed := .watches }}{{ $serves = or $serves (and $managed (not (hasKey $served $resource))) }}{{ end -}}
    {{- range $chart.operators -}}
      [[! A container that is named after its workload has another name in each release. ]]
      {{- $namesake := and (eq (dir .file) (dir $workload.file)) (has $workload.name $workload.containers) (not (regexMatch $helperNames $workload.name)) -}}
      {{- if and .missing (or $namesake (has .container $workload.containers)) (not $workload.watches) }}{{ $_ := set $workload "wanted" . }}{{ end -}}
    {{- end -}}
    {{- if $serves -}}
      {{- $id := print "workload-" $index -}}
      {{- $_ := set . "wanted" (dict "id" $id) -}}
      {{- range $.plan.kinds -}}
        {{- if hasKey $workload.watches .resource }}{{ $_ := set . "operators" (append .operators $id) }}{{ end -}}
      {{- end -}}
    {{- end -}}
    {{- if .wanted }}{{ $all = append $all . }}{{ end -}}
  {{- end -}}
{{- end -}}
{{- $_ := set (set (set . "found" $all) "roles" $roles) "roleBindings" $bindings -}}
