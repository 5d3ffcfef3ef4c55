{{- /*
Takes the root context and the settings, and returns as JSON what these values make of the chart:
its operators, where their roles are bound, and so how far the guard's own roles reach.
*/ -}}
{{- $root := index . 0 -}}
{{- $guard := index . 1 -}}
{{- $chart := $guard.chart -}}
{{- $releaseNamespace := $root.Release.Namespace -}}
{{- $objects := include (print $root.Template.BasePath "/finalizer-guard/_objects.tpl") (list $root $chart) | fromJsonArray -}}

{{- $grants := dict -}}
{{- $unmarked := list -}}
{{- $clusterRead := false -}}
{{- range $object := $objects -}}
  {{- if has .kind (list "Role" "ClusterRole") -}}
    {{- $key := printf "%v/%v" (ternary (.metadata.namespace | default $releaseNamespace) "" (eq .kind "Role")) .metadata.name -}}
    {{- $granted := or (get $grants $key) .aggregationRule -}}
    {{- range $rule := .rules -}}
      {{- range .apiGroups -}}
        {{- if and (has . (append $chart.groups "*")) (regexMatch "\\b(list|watch)\\b|\\*" (toJson $rule.verbs)) }}{{ $granted = true }}{{ end -}}
      {{- end -}}
    {{- end -}}
    {{- $_ := set $grants $key (not (empty $granted)) -}}
  {{- else if eq .kind "CustomResourceDefinition" -}}
    [[! Deleting a CRD deletes its objects in every namespace, so the guard has to see them all. ]]
    {{- if has .file $chart.crdFiles }}{{ $clusterRead = true }}{{ end -}}
  {{- else if and (hasKey (.metadata.annotations | default dict) "helm.sh/hook") (has (dir (toString .apiVersion)) $chart.groups) -}}
    {{- $unmarked = append $unmarked (dict "kind" .kind "name" .metadata.name "namespace" (.metadata.namespace | default $releaseNamespace)) -}}
  {{- end -}}
{{- end -}}

{{- $operators := list -}}
{{- $namespaces := list $releaseNamespace -}}
{{- $clusterWrite := false -}}
{{- $pod := dict -}}
{{- range $wanted := $chart.operators -}}
  {{- $workloads := list -}}
  {{- $found := list -}}
  {{- range $object := $objects -}}
    {{- if and (eq .file $wanted.file) (has .kind (list "Deployment" "StatefulSet" "DaemonSet")) (not $wanted.subscription) -}}
      {{- $workloads = append $workloads . -}}
      {{- range .spec.template.spec.containers -}}
        {{- if or (not $wanted.container) (eq .name (toString $wanted.container)) }}{{ $found = append $found $object | uniq }}{{ end -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
  [[! Among several workloads in one file it is known by its container, or else by its place. ]]
  {{- if and (ne (len $found) 1) (eq (len $workloads) (int $wanted.of)) -}}
    {{- $found = list (index $workloads (int $wanted.place)) -}}
  {{- end -}}

[[subscriptions]]

  {{- range $workload := $found -}}
    {{- $spec := .spec.template.spec -}}
    {{- $namespace := .metadata.namespace | default $releaseNamespace | toString -}}
    {{- $account := coalesce $spec.serviceAccountName $spec.serviceAccount "default" -}}
    {{- $bound := list -}}
    {{- $everywhere := false -}}
    {{- $pullSecrets := $spec.imagePullSecrets | default list -}}
    {{- range $object := $objects -}}
      {{- if and (eq .kind "ServiceAccount") (eq (toString .metadata.name) $account) -}}
        {{- $pullSecrets = concat $pullSecrets (.imagePullSecrets | default list) -}}
      {{- end -}}
      {{- range .subjects -}}
        {{- if eq (toString .name) $account -}}
          {{- $role := printf "%v/%v" (ternary ($object.metadata.namespace | default $releaseNamespace) "" (eq $object.roleRef.kind "Role")) $object.roleRef.name -}}
          {{- $forCluster := eq $object.kind "ClusterRoleBinding" -}}
          {{- $assumed := and (or $wanted.clusterWide (not $forCluster)) (not (regexMatch "/(system:|extension-apiserver-)" $role)) -}}
          {{- $granted := ternary (get $grants $role) $assumed (hasKey $grants $role) -}}
          {{- if $forCluster -}}
            {{- $clusterRead = true -}}
            {{- $everywhere = or $everywhere $granted -}}
          {{- else if $granted -}}
            {{- $bound = append $bound ($object.metadata.namespace | default $releaseNamespace | toString) -}}
          {{- end -}}
        {{- end -}}
      {{- end -}}
    {{- end -}}
    [[! Its roles come from elsewhere, so they are taken to be what the chart would have made. ]]
    {{- if not (or $everywhere $bound) -}}
      {{- $everywhere = $wanted.clusterWide -}}
      {{- $bound = list $namespace -}}
    {{- end -}}
    {{- $operator := dict "id" $wanted.id "kind" .kind "name" .metadata.name "namespace" $namespace -}}
    {{- if $everywhere -}}
      {{- $clusterWrite = true -}}
      {{- $bound = list -}}
    {{- else -}}
      {{- $_ := set $operator "namespaces" (uniq $bound) -}}
    {{- end -}}
    [[! An operator that Helm keeps goes on serving its objects. ]]
    {{- if not (hasKey (.metadata.annotations | default dict) "helm.sh/resource-policy") -}}
      {{- $operators = append $operators $operator -}}
    {{- end -}}
    {{- $namespaces = concat $namespaces $bound (list $namespace) | uniq -}}
    {{- if not $pod -}}
      {{- $pod = pick $spec "tolerations" "nodeSelector" -}}
      {{- $_ := set $pod "imagePullSecrets" (ternary $pullSecrets list (eq $namespace $releaseNamespace)) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

[[! A Role cannot be made in a namespace that is gone, so other namespaces are reached by the ClusterRole if there is one. ]]
{{- $clusterWrite = or $clusterWrite (and $clusterRead (or (not $operators) (gt (len $namespaces) 1))) -}}
{{- if kindIs "bool" $guard.rbac.clusterWide -}}
  {{- $clusterWrite = $guard.rbac.clusterWide -}}
  {{- $clusterRead = $guard.rbac.clusterWide -}}
{{- end -}}
{{- dict "operators" $operators "namespaces" $namespaces "clusterRead" (or $clusterRead $clusterWrite) "clusterWrite" $clusterWrite "pod" $pod "unmarked" $unmarked | toJson -}}
