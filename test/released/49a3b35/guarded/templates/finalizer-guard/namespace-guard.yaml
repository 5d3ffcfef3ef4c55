{{- /* Written by helm finalizer-guard inject (format=1 checksum=a46870485271ce82) */ -}}
{{- /*
`kubectl delete namespace` runs no hook. While a custom resource there has a finalizer, these policies deny the
namespace controller, and no one else, the deletion of what that finalizer needs.
*/}}
{{- $partial := print .Template.BasePath "/finalizer-guard/_%s.tpl" }}
{{- $guard := include (printf $partial "settings") . | fromJson }}
{{- if and $guard.enabled $guard.namespaceGuard }}
{{- $notice := include (printf $partial "notes") . | trim }}
{{- $operators := (include (printf $partial "release") (list . $guard) | fromJson).operators }}
{{- $watched := list }}
{{- $everywhere := false }}
{{- range $operators }}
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
  paramKind:
    {{- toYaml .paramKind | nindent 4 }}
  variables:
    {{- append .variables (dict "name" "guard" "expression" (quote $guard.name)) | toYaml | nindent 4 }}
  {{- merge (dict "matchConstraints" (pick . "excludeResourceRules")) $guard.chart.policies.shared | toYaml | nindent 2 }}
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
  # With no namespace here, the objects are looked for in the namespace that is being deleted.
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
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
