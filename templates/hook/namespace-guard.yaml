{{- /* Keeps the operator alive during `kubectl delete namespace`, which runs no hook. */}}
{{- $partial := print .Template.BasePath "/finalizer-guard/_%s.tpl" }}
{{- $guard := include (printf $partial "settings") . | fromJson }}
{{- if and $guard.enabled $guard.namespaceGuard }}
{{- $notice := include (printf $partial "notes") . | trim }}
{{- $operators := (include (printf $partial "release") (list . $guard) | fromJson).operators }}
{{- $watched := list }}
{{- $everywhere := false }}
{{- $names := list }}
{{- $homes := list }}
{{- range $operators }}
{{- $names = append $names .name }}
{{- $homes = concat $homes (list .namespace) (.namespaces | default list) | uniq }}
{{- $watched = concat $watched (.namespaces | default list) | uniq }}
{{- $everywhere = or $everywhere (not .namespaces) }}
{{- end }}
{{- if $notice }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ print $guard.name "-notice" | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- toYaml $guard.labels | nindent 4 }}
data:
  notice: {{ quote $notice }}
{{- else if $operators }}
{{- range $guard.chart.policies.kinds }}
{{- $name := printf "%s-%s" $guard.name (sha256sum .resource | trunc 8) }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ quote $name }}
  labels:
    {{- toYaml $guard.labels | nindent 4 }}
spec:
  variables:
    {{- append .variables (dict "name" "guard" "expression" (quote $guard.name)) | toYaml | nindent 4 }}
    {{- if not .paramKind }}
    - {name: operators, expression: {{ toJson $names | quote }}}
    - {name: homes, expression: {{ toJson $homes | quote }}}
    {{- end }}
  {{- merge (dict "matchConstraints" (pick . "excludeResourceRules")) (pick . "paramKind") (.spec | default dict) $guard.chart.policies.shared | toYaml | nindent 2 }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ quote $name }}
  labels:
    {{- toYaml $guard.labels | nindent 4 }}
spec:
  policyName: {{ quote $name }}
  validationActions: [Deny]
  {{- if .paramKind }}
  [[! With no namespace here, the objects are looked for in the namespace that is being deleted. ]]
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
  {{- end }}
  {{- if not $everywhere }}
  matchResources:
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: In
          values: {{ toJson $watched }}
  {{- end }}
{{- end }}
{{- end }}
{{- end }}
