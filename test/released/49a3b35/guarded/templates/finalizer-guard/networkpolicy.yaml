{{- /* Written by helm finalizer-guard inject (format=1 checksum=526f848001e0e3ae) */ -}}
{{- $partial := print .Template.BasePath "/finalizer-guard/_%s.tpl" }}
{{- $guard := include (printf $partial "settings") . | fromJson }}
{{- if and $guard.enabled (eq (toString $guard.networkPolicy.enabled) "true") }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $guard.name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  {{- include (printf $partial "metadata") (list $guard 6) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- toYaml $guard.labels | nindent 6 }}
  policyTypes: [Ingress, Egress]
  egress:
    {{- toYaml $guard.networkPolicy.egress | nindent 4 }}
{{- end }}
