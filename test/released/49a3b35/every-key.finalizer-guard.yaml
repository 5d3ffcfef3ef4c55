version: 1
scope: cluster
image: registry.example.com/mirror/node:20.19.0
namespaceGuard: true
kinds:
  add: [folders.grafana-like.example.com]
  exclude: [servers.grafana-like.example.com]
operators:
  add: [templates/agent.yaml]
  exclude: [webhook]
order:
  - [dashboards.grafana-like.example.com, folders.grafana-like.example.com]
carriers:
  - resource: ingresses.networking.k8s.io
    finalizers: [lb.example.org/]
render:
  valueFiles: [ci/values.yaml]
  set: [replicas=3]
  setString: [backendNamespace=007]
  releaseName: saved
  kubeVersion: "1.31.0"
  apiVersions: [probe.example.com/v1]
lint:
  ignore:
    - rule: unguarded-operator
      reason: The agent sets no finalizers.
      only: templates/agent.yaml
