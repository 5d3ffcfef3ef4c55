[[! Adds to .reach what outlives the upgrade in one namespace, or for "" in the cluster: a second install of the operator, ]]
[[! and rights that someone else gives the release's. It is asked only where the upgrade would otherwise be refused. ]]
{{- $guard := .guard -}}
{{- $release := $guard.root.Release -}}
{{- $staying := dict -}}
{{- $kinds := concat (list "Role" "RoleBinding" "Deployment" "StatefulSet") (ternary list (list "ClusterRole" "ClusterRoleBinding") (ne .namespace "")) -}}
{{- range $kind := $kinds -}}
  {{- $objects := list -}}
  {{- range (lookup (ternary "rbac.authorization.k8s.io/v1" "apps/v1" (contains "Role" .)) . $.namespace "").items -}}
    {{- $notes := .metadata.annotations | default dict -}}
    {{- $ours := eq (print (get $notes "meta.helm.sh/release-namespace") "/" (get $notes "meta.helm.sh/release-name")) (print $release.Namespace "/" $release.Name) -}}
    [[! What an operator made for its object is no successor of it. ]]
    {{- $isPart := false -}}
    {{- range .metadata.ownerReferences }}{{ $isPart = or $isPart (hasKey $.groups (dir .apiVersion)) }}{{ end -}}
    {{- if and (not $isPart) (or (not $ours) (eq (get $notes "helm.sh/resource-policy") "keep")) -}}
      {{- $objects = append $objects (dict "kind" $kind "name" .metadata.name "namespace" (.metadata.namespace | default "") "whole" .) -}}
    {{- end -}}
  {{- end -}}
  {{- $_ := set $staying $kind $objects -}}
{{- end -}}

{{- $roles := merge dict $guard.roles -}}
{{- $naming := list -}}
{{- range concat $staying.Role ($staying.ClusterRole | default list) -}}
  {{- $key := print .namespace "/" .name -}}
  {{- if not (hasKey $roles $key) }}{{ $_ := set $roles $key .whole }}{{ end -}}
{{- end -}}
[[! Leave to do anything, as a deployer or a backup agent has it, makes no operator. Nor does a role that people are given. ]]
{{- range $key, $role := omit $roles "/admin" "/edit" -}}
  {{- range keys $.groups }}{{ if contains (quote .) (toJson $role.rules) }}{{ $naming = append $naming $key }}{{ end }}{{ end -}}
{{- end -}}
{{- $all := concat $guard.roleBindings $staying.RoleBinding ($staying.ClusterRoleBinding | default list) -}}
{{- $meant := list -}}
{{- range $all -}}
  {{- $ref := .whole.roleRef | default dict -}}
  {{- if has (print (ternary .namespace "" (eq (toString $ref.kind) "Role")) "/" $ref.name) $naming }}{{ $meant = append $meant . }}{{ end -}}
{{- end -}}
{{- $others := list -}}
{{- range concat $staying.Deployment $staying.StatefulSet -}}
  {{- if and (.whole.status | default dict).readyReplicas (not (regexMatch [[helperNames]] .name)) }}{{ $others = append $others . }}{{ end -}}
{{- end -}}
{{- $search := set (set (pick . "guard" "groups" "reach") "roles" $roles) "live" true -}}
{{- include "[[id]].servers" (set (set $search "bindings" $all) "workloads" $guard.found) -}}
{{- include "[[id]].servers" (set (set $search "bindings" $meant) "workloads" $others) -}}
