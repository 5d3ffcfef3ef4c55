[[! Sets .account to the ServiceAccount that the Job runs as, unless there is none, and says whether it is .own or .borrowed. ]]
{{- $rbac := .settings.rbac -}}
{{- $operator := .operator -}}
{{- $follows := .chart.follows | default dict -}}
{{- $off := and (hasKey $follows "rbac") (not (empty $operator)) -}}
{{- range .objects }}{{ $off = and $off (or (eq .as "hook") (ne .group "rbac.authorization.k8s.io")) }}{{ end -}}
{{- range $follows.rbac }}{{ $off = or $off (eq (include "[[id]].value" (list $.root .)) "false") }}{{ end -}}
{{- if hasKey $rbac "create" }}{{ $off = eq (toString $rbac.create) "false" }}{{ end -}}

{{- if not $off -}}
  {{- $_ := set (set . "account" .name) "own" true -}}
{{- else if $rbac.serviceAccountName -}}
  {{- $_ := set . "account" $rbac.serviceAccountName -}}
{{- else if $operator -}}
  {{- $_ := set (set (set . "account" $operator.account) "borrowed" true) "namespace" $operator.namespace -}}
  [[! A Job whose account is missing never gets a pod, and the uninstall would wait for it in vain. ]]
  {{- if and .seesCluster (not $operator.accountRendered) (ne .account "default") -}}
    {{- if not (lookup "v1" "ServiceAccount" .namespace .account) }}{{ $_ := set . "account" "default" }}{{ end -}}
  {{- end -}}
{{- else if hasKey $rbac "create" -}}
  {{- fail "finalizerGuard.rbac.serviceAccountName is needed when finalizerGuard.rbac.create is false" -}}
{{- else }}
# finalizer-guard has no hook here, because the chart creates no RBAC. Name an account in finalizerGuard.rbac.serviceAccountName.
{{ "" -}}
{{- end -}}
[[! Pull secrets and the quotas on priority classes belong to one namespace. ]]
{{- if ne .namespace ($operator.namespace | default .namespace) }}{{ $_ := set . "pod" (omit .pod "imagePullSecrets" "priorityClassName") }}{{ end -}}
