fullnameOverride: ""
image: docker.io/library/node:22.23.2-bookworm-slim
replicas: 1
tolerations: []

# The release's own Caches.
caches: [sessions, pages]
# Serve a validating webhook that must answer before a Cache is updated or deleted.
webhook: false
# Where the ConfigMaps live that stand for the outside system. Empty means the release's namespace.
backendNamespace: ""
