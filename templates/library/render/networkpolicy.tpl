{{- if eq (toString .settings.networkPolicy.enabled) "true" }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ quote .name }}
  {{- include "[[id]].metadata" (list . 6 .namespace) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- toYaml .ownLabels | nindent 6 }}
  policyTypes: [Ingress, Egress]
  egress:
    {{- toYaml .settings.networkPolicy.egress | nindent 4 }}
{{- end }}
