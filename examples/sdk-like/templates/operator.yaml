{{- $name := include "sdk-like.name" . }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}
data:
  {{- (.Files.Glob "files/*").AsConfig | nindent 2 }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      app.kubernetes.io/name: sdk-like
      app.kubernetes.io/instance: {{ .Release.Name }}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: sdk-like
        app.kubernetes.io/instance: {{ .Release.Name }}
    spec:
      serviceAccountName: {{ $name }}
      tolerations: {{ toJson .Values.tolerations }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: sdk-like
          image: {{ .Values.image }}
          command: [node, /operator/operator.mjs]
          env:
            - name: WATCH_NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: POD_NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: LEASE_NAME
              value: {{ $name }}
            - name: BACKEND_NAMESPACE
              value: {{ .Values.backendNamespace | default .Release.Namespace }}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: scripts
              mountPath: /operator
            {{- if .Values.webhook }}
            - name: tls
              mountPath: /tls
            {{- end }}
      volumes:
        {{- if .Values.webhook }}
        - name: tls
          secret:
            secretName: {{ $name }}
        {{- end }}
        - name: scripts
          configMap:
            name: {{ $name }}
