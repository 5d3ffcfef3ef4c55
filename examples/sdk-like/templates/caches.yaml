{{- range .Values.caches }}
---
apiVersion: sdk-like.example.com/v1
kind: Cache
metadata:
  name: {{ . }}
spec: {}
{{- end }}
