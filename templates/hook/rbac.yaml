{{- $partial := print .Template.BasePath "/finalizer-guard/_%s.tpl" }}
{{- $guard := include (printf $partial "settings") . | fromJson }}
{{- if and $guard.enabled (ne (toString $guard.rbac.create) "false") }}
{{- $release := include (printf $partial "release") (list . $guard) | fromJson }}
{{- $metadata := printf $partial "metadata" }}
{{- $rules := $guard.chart.rules }}
{{- $delete := concat $rules.delete $release.ownCarriers }}
{{- $subject := dict "kind" "ServiceAccount" "name" $guard.name "namespace" .Release.Namespace }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $guard.name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  {{- include $metadata (list $guard 0) | nindent 2 }}
{{- range $namespace := ternary (list .Release.Namespace) $release.namespaces $release.clusterWrite }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $guard.name | quote }}
  namespace: {{ $namespace | quote }}
  {{- include $metadata (list $guard 1) | nindent 2 }}
rules:
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
  {{- if not $release.clusterWrite }}
  {{- toYaml (concat $rules.read $delete) | nindent 2 }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $guard.name | quote }}
  namespace: {{ $namespace | quote }}
  {{- include $metadata (list $guard 2) | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ $guard.name | quote }}
subjects:
  {{- toYaml (list $subject) | nindent 2 }}
{{- end }}
{{- if $release.clusterRead }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $guard.name | quote }}
  {{- include $metadata (list $guard 3) | nindent 2 }}
rules:
  # To say why an object is stuck.
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    verbs: [list]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list]
  {{- toYaml (concat $rules.read $rules.clusterRead $release.otherCrds $rules.clusterDelete (ternary $delete list $release.clusterWrite)) | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $guard.name | quote }}
  {{- include $metadata (list $guard 4) | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ $guard.name | quote }}
subjects:
  {{- toYaml (list $subject) | nindent 2 }}
{{- end }}
{{- end }}
