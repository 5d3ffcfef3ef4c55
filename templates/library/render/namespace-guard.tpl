[[! Keeps the operator alive during `kubectl delete namespace`, which runs no hook. ]]
{{- if .settings.namespaceGuard }}
{{- $version := .root.Capabilities.KubeVersion.Version }}
{{- $watched := list }}
{{- $everywhere := false }}
{{- $names := list }}
{{- $homes := list }}
{{- range .release.operators }}
{{- $names = append $names .name }}
{{- $homes = concat $homes (list .namespace) (.namespaces | default list) | uniq }}
{{- $watched = concat $watched (.namespaces | default list) | uniq }}
{{- $everywhere = or $everywhere (not .namespaces) }}
{{- end }}
{{- if semverCompare "<1.30.0-0" $version }}
{{- $notice := printf "finalizer-guard: the namespace guard is off, because it needs Kubernetes 1.30 and this is %s. Uninstall the release before deleting its namespace." $version }}
[[! Helm renders deeper files first, so NOTES.txt finds this. ]]
{{- $_ := set .root "FinalizerGuardNotice" (print "\n" $notice) }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ print .name "-notice" | quote }}
  namespace: {{ quote .namespace }}
  labels:
    {{- toYaml .labels | nindent 4 }}
data:
  notice: {{ quote $notice }}
{{- else if $names }}
{{- include "[[id]].policies" . }}
{{- range .policies }}
{{- $name := printf "%s-%s" $.name (sha256sum .resource | trunc 8) }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ quote $name }}
  labels:
    {{- toYaml $.labels | nindent 4 }}
spec:
  variables:
    {{- append .variables (dict "name" "guard" "expression" (quote $.name)) | toYaml | nindent 4 }}
    {{- if not .spec.paramKind }}
    - {name: operators, expression: {{ toJson $names | quote }}}
    - {name: homes, expression: {{ toJson $homes | quote }}}
    {{- end }}
  {{- toYaml .spec | nindent 2 }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ quote $name }}
  labels:
    {{- toYaml $.labels | nindent 4 }}
spec:
  policyName: {{ quote $name }}
  validationActions: [Deny]
  {{- if .spec.paramKind }}
  [[! With no namespace here, the objects are looked for in the namespace that is being deleted. ]]
  paramRef: {selector: {}, parameterNotFoundAction: Allow}
  {{- end }}
  {{- if not $everywhere }}
  matchResources:
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: In, values: {{ toJson $watched }}}
  {{- end }}
{{- end }}
{{- end }}
{{- end }}
