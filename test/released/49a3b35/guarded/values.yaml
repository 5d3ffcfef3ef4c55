fullnameOverride: ""
image: docker.io/library/node:24.11.1-alpine3.22
replicas: 1
tolerations: []

# The name of the release's own Server. Empty means none.
server: main
dashboards: [latency, errors]
# Where the ConfigMaps live that stand for the outside system. Empty means the release's namespace.
backendNamespace: ""

# BEGIN finalizer-guard
# Before `helm uninstall` removes the operator, a hook deletes its custom resources and waits for their finalizers.
finalizerGuard:
  # -- Run the hook at uninstall.
  enabled: true
  # -- Which custom resources go with the release. `release`: its own. `namespace`: also those with a finalizer in
  # its namespace, and those whose CRD or namespace Helm deletes. `cluster`: also all others that the operator watches.
  scope: release
  # -- Also delete objects in scope that have no finalizer.
  purge: false
  # -- `abort` stops the uninstall if it would leave someone else's object without its operator; `warn` goes on.
  onStrand: abort
  # -- Print what would be deleted, delete nothing, and stop the uninstall.
  dryRun: false
  # -- How long the hook may take. Keep it 30 seconds below Helm's --timeout, which is 5 minutes by default.
  timeoutSeconds: 270
  # -- Of the objects that are not the release's own, delete only those that match this label selector.
  selector: {}
  # -- Keep the operator alive during `kubectl delete namespace` until its finalizers there have run. This adds
  # cluster-wide admission policies, and needs Kubernetes 1.30.
  namespaceGuard: true
  # -- Also drain when Argo CD runs the hook. It does so even for a delete that is meant to keep the resources.
  argocd: false
  # -- Any image with Node 20 or later. It is first pulled at uninstall. `global.imageRegistry` replaces the registry.
  image:
    registry: "registry.example.com"
    repository: "mirror/node"
    tag: "22.11.0"
    digest: ""
    pullPolicy: IfNotPresent
  rbac:
    # -- Give the hook an account and roles of its own, which exist only while it runs.
    create: true
    # -- The account to use when `create` is false.
    serviceAccountName: ""
    # -- `true` for a ClusterRole, `false` for Roles alone, `auto` to follow the operator.
    clusterWide: auto
  networkPolicy:
    # -- Let the hook reach the API server from a namespace that denies egress.
    enabled: false
    egress:
      - ports:
          - port: 443
          - port: 6443
  # -- How long a failed Job stays, with its log.
  ttlSecondsAfterFinished: 3600
  resources:
    requests:
      cpu: 100m
      memory: 128Mi
    limits:
      cpu: "1"
      memory: 128Mi
  # -- Unless set here, `runAsUser` is 65532, or left to OpenShift.
  podSecurityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
  securityContext:
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
    capabilities:
      drop: [ALL]
  # -- Added to the operator's own.
  imagePullSecrets: []
  # -- When empty, the operator's own.
  nodeSelector: {}
  # -- When empty, the operator's own.
  tolerations: []
  affinity: {}
  priorityClassName: ""
  podLabels: {}
  podAnnotations: {}
# END finalizer-guard (format=1 checksum=a05e698cf2d4b3a7 breaks=1)
