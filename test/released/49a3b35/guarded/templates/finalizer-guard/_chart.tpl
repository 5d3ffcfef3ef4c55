{{- /* Written by helm finalizer-guard inject (format=1 checksum=b855b088196c7775) */ -}}
{{- /* What `helm finalizer-guard inject` found in this chart. To change it, edit .finalizer-guard.yaml and inject again. */ -}}
plan:
  version: 1
  kinds:
    - resource: dashboards.grafana-like.example.com
      role: managed
      operators:
        - operator-1
      storedVersion: v1
      crd: stays
    - resource: servers.grafana-like.example.com
      role: managed
      operators:
        - operator-1
      storedVersion: v1
      crd: stays
  carriers: []
operators:
  - id: operator-1
    file: templates/operator.yaml
    clusterWide: true
    place: 0
    of: 1
groups:
  - grafana-like.example.com
files:
  - templates/operator.yaml
  - templates/rbac.yaml
crdFiles: []
firstWeight: -100000
rules:
  read:
    - apiGroups:
        - grafana-like.example.com
      resources:
        - dashboards
        - servers
      verbs:
        - get
        - list
    - apiGroups:
        - apps
      resources:
        - deployments
      verbs:
        - get
        - list
  delete:
    - apiGroups:
        - grafana-like.example.com
      resources:
        - dashboards
        - servers
      verbs:
        - delete
  clusterRead:
    - apiGroups:
        - apiextensions.k8s.io
      resources:
        - customresourcedefinitions
      resourceNames:
        - dashboards.grafana-like.example.com
        - servers.grafana-like.example.com
      verbs:
        - get
  clusterDelete: []
policies:
  shared:
    failurePolicy: Ignore
    matchConstraints:
      resourceRules:
        - apiGroups:
            - ""
          apiVersions:
            - "*"
          operations:
            - DELETE
          resources:
            - pods
            - serviceaccounts
            - configmaps
            - secrets
            - services
            - persistentvolumeclaims
            - endpoints
        - apiGroups:
            - discovery.k8s.io
          apiVersions:
            - "*"
          operations:
            - DELETE
          resources:
            - endpointslices
        - apiGroups:
            - apps
          apiVersions:
            - "*"
          operations:
            - DELETE
          resources:
            - deployments
            - replicasets
            - statefulsets
            - daemonsets
        - apiGroups:
            - rbac.authorization.k8s.io
          apiVersions:
            - "*"
          operations:
            - DELETE
          resources:
            - roles
            - rolebindings
        - apiGroups:
            - coordination.k8s.io
          apiVersions:
            - "*"
          operations:
            - DELETE
          resources:
            - leases
        - apiGroups:
            - networking.k8s.io
          apiVersions:
            - "*"
          operations:
            - DELETE
          resources:
            - networkpolicies
        - apiGroups:
            - operators.coreos.com
          apiVersions:
            - "*"
          operations:
            - DELETE
          resources:
            - clusterserviceversions
            - subscriptions
            - operatorgroups
        - apiGroups:
            - grafana-like.example.com
          apiVersions:
            - "*"
          operations:
            - DELETE
          resources:
            - dashboards
            - servers
    matchConditions:
      - name: namespace-controller
        expression: request.userInfo.username in ["system:serviceaccount:kube-system:namespace-controller","system:kube-controller-manager"]
    validations:
      - expression: '!has(params.metadata.finalizers) || params.metadata.finalizers.all(name, name in ["foregroundDeletion","orphan"]) || (request.resource.resource + "." + request.resource.group in ["dashboards.grafana-like.example.com","servers.grafana-like.example.com"] && !(request.resource.resource + "." + request.resource.group in variables.later) && has(oldObject.metadata.finalizers) && (!(has(params.metadata.labels) && params.metadata.labels.exists(key, key.contains(variables.domain) && params.metadata.labels[key] == oldObject.metadata.name)) || (has(oldObject.metadata.labels) && oldObject.metadata.labels.exists(key, key.contains(variables.domain) && oldObject.metadata.labels[key] == params.metadata.name))))'
        messageExpression: 'string(params.kind) + " " + string(params.metadata.name) + " still has the finalizer " + string(params.metadata.finalizers[0]) + ". To lift this guard: kubectl delete validatingadmissionpolicybindings -l app.kubernetes.io/instance=" + string(variables.guard)'
  kinds:
    - resource: dashboards.grafana-like.example.com
      paramKind:
        apiVersion: grafana-like.example.com/v1
        kind: Dashboard
      excludeResourceRules:
        - apiGroups:
            - grafana-like.example.com
          apiVersions:
            - "*"
          operations:
            - DELETE
          resources:
            - dashboards
      variables:
        - name: later
          expression: "[]"
        - name: domain
          expression: '"grafana-like.example.com"'
    - resource: servers.grafana-like.example.com
      paramKind:
        apiVersion: grafana-like.example.com/v1
        kind: Server
      excludeResourceRules:
        - apiGroups:
            - grafana-like.example.com
          apiVersions:
            - "*"
          operations:
            - DELETE
          resources:
            - servers
      variables:
        - name: later
          expression: "[]"
        - name: domain
          expression: '"grafana-like.example.com"'
preludes: []
defaults:
  enabled: true
  scope: release
  purge: false
  onStrand: abort
  dryRun: false
  timeoutSeconds: 270
  selector: {}
  namespaceGuard: true
  argocd: false
  image:
    registry: registry.example.com
    repository: mirror/node
    tag: 22.11.0
    digest: ""
    pullPolicy: IfNotPresent
  rbac:
    create: true
    serviceAccountName: ""
    clusterWide: auto
  networkPolicy:
    enabled: false
    egress:
      - ports:
          - port: 443
          - port: 6443
  ttlSecondsAfterFinished: 3600
  resources:
    requests:
      cpu: 100m
      memory: 128Mi
    limits:
      cpu: "1"
      memory: 128Mi
  podSecurityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
  securityContext:
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
    capabilities:
      drop:
        - ALL
  imagePullSecrets: []
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  podLabels: {}
  podAnnotations: {}
{{- /* Every guard defines this name and the outermost chart's definition wins: the subcharts that its guard covers. */ -}}
{{- define "finalizer-guard.covered" }}[]{{ end -}}
