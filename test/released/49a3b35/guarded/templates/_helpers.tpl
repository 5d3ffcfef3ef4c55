{{- define "grafana-like.name" -}}
{{- .Values.fullnameOverride | default (printf "%s-operator" .Release.Name) | trunc 63 -}}
{{- end -}}
