# Each case is one `finalizerGuard` block. Together they set every value, in every form that it takes.
defaults: {}
off: {enabled: false}
policy:
  scope: cluster
  purge: true
  onStrand: warn
  dryRun: true
  timeoutSeconds: 100
  selector:
    matchLabels: {team: a}
    matchExpressions: [{key: tier, operator: NotIn, values: [gold]}]
  argocd: true
no-namespace-guard: {namespaceGuard: false}
no-namespace-guard-as-map: {namespaceGuard: {enabled: false}}
image-as-map:
  image:
    registry: other.example.com
    repository: tools/node
    tag: 24
    digest: sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
    pullPolicy: Always
image-as-string: {image: "other.example.com/node:22"}
own-account: {rbac: {create: false, serviceAccountName: mine}}
only-roles: {rbac: {clusterWide: false}}
network-policy:
  networkPolicy: {enabled: true, egress: [{ports: [{port: 8443}]}]}
pod:
  ttlSecondsAfterFinished: 60
  resources: {requests: {cpu: 50m, memory: 256Mi}, limits: {cpu: "2", memory: 256Mi}}
  podSecurityContext: {runAsUser: 1000, fsGroup: 1000}
  securityContext: {readOnlyRootFilesystem: false}
  imagePullSecrets: [by-name, {name: by-reference}]
  nodeSelector: {pool: ops}
  tolerations: [{key: ops, operator: Exists}]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: Exists}]}]
  priorityClassName: high
  podLabels: {team: a, sidecar.istio.io/inject: "true"}
  podAnnotations: {note: b}
