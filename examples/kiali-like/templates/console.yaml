{{- with .Values.console }}
apiVersion: kiali-like.example.com/v1
kind: Console
metadata:
  name: {{ . }}
spec: {}
{{- end }}
