fullnameOverride: ""
image: docker.io/library/node:22.23.2-bookworm-slim
replicas: 1
tolerations: []

# The name of the release's own Broker. Empty means none.
broker: main
topics: [orders, payments]
# Namespaces to watch besides the release's own.
watchNamespaces: []
# Where the ConfigMaps live that stand for the outside system. Empty means the release's namespace.
backendNamespace: ""
