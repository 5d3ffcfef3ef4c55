[[! Takes a workload, the roles, the bindings and the plan's API groups, and notes on the workload what it may do. ]]
[[! This is detect/operators/rbac.ts once more, since the hook's own roles have to be rendered. A test holds the two together. ]]
{{- $workload := .workload -}}
{{- $pod := $workload.whole.spec.template.spec -}}
{{- $account := coalesce $pod.serviceAccountName $pod.serviceAccount "default" | toString -}}
{{- $user := printf "system:serviceaccount:%s:%s" $workload.namespace $account -}}
{{- $exact := list -}}
{{- $byName := list -}}
{{- range $binding := .bindings -}}
  {{- range .whole.subjects | default list | compact -}}
    {{- $subject := ternary .name (printf "system:serviceaccount:%v:%v" (.namespace | default $binding.namespace) .name) (has .kind (list "User" "Group")) -}}
    {{- if has $subject (list $user (print "system:serviceaccounts:" $workload.namespace)) }}{{ $exact = append $exact $binding }}{{ end -}}
    {{- if and (eq (toString .name) $account) (ne $account "default") }}{{ $byName = append $byName $binding }}{{ end -}}
  {{- end -}}
{{- end -}}

{{- $watches := dict -}}
{{- $writes := dict -}}
{{- $places := list -}}
{{- $unknown := list -}}
{{- range $binding := $exact | default (ternary list $byName (hasKey . "live")) -}}
  {{- $place := ternary "" .namespace (eq .kind "ClusterRoleBinding") -}}
  {{- if not $place }}{{ $_ := set $workload "clusterBound" true }}{{ end -}}
  {{- $ref := .whole.roleRef | default dict -}}
  {{- $role := get $.roles (printf "%v/%v" (ternary .namespace "" (eq (toString $ref.kind) "Role")) $ref.name) -}}
  {{- if not $role -}}
    {{- $role = dict -}}
    {{- $levels := get (dict "admin" "admin edit view" "edit" "edit view" "view" "view") (toString $ref.name) -}}
    {{- if eq (toString $ref.name) "cluster-admin" -}}
      {{- $role = dict "rules" (list (dict "apiGroups" (list "*") "resources" (list "*") "verbs" (list "*"))) -}}
    {{- else if $levels -}}
      {{- $selectors := list -}}
      {{- range splitList " " $levels -}}
        {{- $selectors = append $selectors (dict "matchLabels" (dict (print "rbac.authorization.k8s.io/aggregate-to-" .) "true")) -}}
      {{- end -}}
      {{- $role = dict "aggregationRule" (dict "clusterRoleSelectors" $selectors) -}}
    {{- end -}}
    {{- if not (regexMatch "^(system:|extension-apiserver-)" (toString $ref.name)) }}{{ $unknown = append $unknown $place }}{{ end -}}
  {{- end -}}

  {{- $rules := list -}}
  {{- $parts := list $role -}}
  {{- range until 4 -}}
    {{- $next := list -}}
    {{- range $parts -}}
      {{- $rules = concat $rules (.rules | default list) -}}
      {{- range $selector := (.aggregationRule | default dict).clusterRoleSelectors -}}
        {{- range $key, $other := $.roles -}}
          {{- $labels := $other.metadata.labels | default dict -}}
          {{- $fits := hasPrefix "/" $key -}}
          {{- range $label, $value := $selector.matchLabels -}}
            {{- $fits = and $fits (eq (toString (get $labels $label)) (toString $value)) -}}
          {{- end -}}
          {{- range $selector.matchExpressions -}}
            {{- $met := ternary (has (get $labels .key) (.values | default list)) (hasKey $labels .key) (hasSuffix "In" .operator) -}}
            {{- $fits = and $fits (eq $met (has .operator (list "In" "Exists"))) -}}
          {{- end -}}
          {{- if $fits }}{{ $next = append $next $other }}{{ end -}}
        {{- end -}}
      {{- end -}}
    {{- end -}}
    {{- $parts = uniq $next -}}
  {{- end -}}

  {{- range $rule := compact $rules -}}
    {{- $verbs := toJson .verbs -}}
    {{- $groups := .apiGroups | default list -}}
    {{- $resources := .resources | default list -}}
    {{- range $group, $plurals := ternary dict $.groups (not (empty .resourceNames)) -}}
      {{- range $plural, $managed := ternary $plurals dict (or (has $group $groups) (has "*" $groups)) -}}
        {{- if or (has $plural $resources) (has "*" $resources) -}}
          {{- if regexMatch `"(list|watch|\*)"` $verbs -}}
            {{- $_ := set $watches (print $plural "." $group) $managed -}}
            {{- if $managed }}{{ $places = append $places $place | uniq }}{{ end -}}
          {{- end -}}
          {{- if and $managed (or (contains `"update"` $verbs) (contains `"patch"` $verbs) (contains `"*"` $verbs)) -}}
            {{- $_ := append (get $writes (print $plural "." $group) | default list) $place | set $writes (print $plural "." $group) -}}
            {{- if has $group $groups }}{{ $_ := set $workload "updates" true }}{{ end -}}
          {{- end -}}
        {{- end -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- $_ := set $workload "account" $account -}}
{{- $_ := set $workload "watches" $watches -}}
{{- $_ := set $workload "writes" $writes -}}
{{- $_ := set $workload "places" $places -}}
{{- $_ := set $workload "unknown" $unknown -}}
