{{- with .Values.server }}
apiVersion: grafana-like.example.com/v1
kind: Server
metadata:
  name: {{ . }}
  labels:
    dashboards: {{ . }}
spec: {}
{{- range $.Values.dashboards }}
---
apiVersion: grafana-like.example.com/v1
kind: Dashboard
metadata:
  name: {{ . }}
spec:
  instanceSelector:
    matchLabels:
      dashboards: {{ $.Values.server }}
{{- end }}
{{- end }}
