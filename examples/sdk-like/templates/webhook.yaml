{{- if .Values.webhook }}
{{- $name := include "sdk-like.name" . }}
{{- $host := printf "%s.%s.svc" $name .Release.Namespace }}
{{- $certificate := genSelfSignedCertWithKey $host nil (list $host) 365 (genPrivateKey "ecdsa") }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
data:
  tls.crt: {{ b64enc $certificate.Cert }}
  tls.key: {{ b64enc $certificate.Key }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
spec:
  selector:
    app.kubernetes.io/name: sdk-like
    app.kubernetes.io/instance: {{ .Release.Name }}
  ports:
    - port: 443
      targetPort: 9443
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ .Release.Namespace }}-{{ $name }}
webhooks:
  - name: caches.sdk-like.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      caBundle: {{ b64enc $certificate.Cert }}
      service:
        name: {{ $name }}
        namespace: {{ .Release.Namespace }}
    rules:
      - apiGroups: [sdk-like.example.com]
        apiVersions: [v1]
        operations: [UPDATE, DELETE]
        resources: [caches]
{{- end }}
