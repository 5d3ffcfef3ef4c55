{{- $name := include "strimzi-like.name" . }}
{{- $watched := prepend .Values.watchNamespaces .Release.Namespace }}
{{- range $watched }}
---
# In a watched namespace, the account of the topic operators.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ . }}
{{- end }}
{{- range $namespace := append $watched .Values.backendNamespace | compact | uniq }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  namespace: {{ $namespace }}
rules:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, create, delete]
  {{- if has $namespace $watched }}
  - apiGroups: [strimzi-like.example.com]
    resources: [brokers, topics, topics/status]
    verbs: [get, list, watch, patch]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, create]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
  namespace: {{ $namespace }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ $name }}
subjects:
  {{- range $watched }}
  - kind: ServiceAccount
    name: {{ $name }}
    namespace: {{ . }}
  {{- end }}
{{- end }}
