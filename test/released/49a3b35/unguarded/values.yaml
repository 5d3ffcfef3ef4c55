fullnameOverride: ""
image: docker.io/library/node:24.11.1-alpine3.22
replicas: 1
tolerations: []

# The name of the release's own Server. Empty means none.
server: main
dashboards: [latency, errors]
# Where the ConfigMaps live that stand for the outside system. Empty means the release's namespace.
backendNamespace: ""
