fullnameOverride: ""
image: docker.io/library/node:22.23.2-bookworm-slim
replicas: 1
tolerations: []

# The name of the release's own Console. Empty means none.
console: main
