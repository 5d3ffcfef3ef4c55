# finalizer-guard backup, format 1. Restore it with: kubectl apply -f THIS-FILE
---
apiVersion: grafana-like.example.com/v1
kind: Server
metadata:
  name: main
  namespace: grafana-like
  labels:
    app.kubernetes.io/managed-by: Helm
    dashboards: main
  annotations:
    meta.helm.sh/release-name: rel
    meta.helm.sh/release-namespace: grafana-like
spec: {}
---
apiVersion: grafana-like.example.com/v1
kind: Dashboard
metadata:
  name: latency
  namespace: grafana-like
  labels:
    app.kubernetes.io/managed-by: Helm
  annotations:
    meta.helm.sh/release-name: rel
    meta.helm.sh/release-namespace: grafana-like
spec:
  instanceSelector:
    matchLabels:
      dashboards: main
---
apiVersion: grafana-like.example.com/v1
kind: Dashboard
metadata:
  name: errors
  namespace: grafana-like
  labels:
    app.kubernetes.io/managed-by: Helm
  annotations:
    meta.helm.sh/release-name: rel
    meta.helm.sh/release-namespace: grafana-like
spec:
  instanceSelector:
    matchLabels:
      dashboards: main
---
apiVersion: grafana-like.example.com/v1
kind: Dashboard
metadata:
  name: earlier
  namespace: grafana-like
  labels:
    grafana-like.example.com/cluster: main
spec:
  answer: 'yes'
  count: 3
  instanceSelector:
    matchLabels:
      dashboards: main
  text: |-
    two
    lines
