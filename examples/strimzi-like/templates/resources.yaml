{{- with .Values.broker }}
apiVersion: strimzi-like.example.com/v1
kind: Broker
metadata:
  name: {{ . }}
spec: {}
{{- range $.Values.topics }}
---
apiVersion: strimzi-like.example.com/v1
kind: Topic
metadata:
  name: {{ . }}
  labels:
    strimzi-like.example.com/cluster: {{ $.Values.broker }}
spec: {}
{{- end }}
{{- end }}
