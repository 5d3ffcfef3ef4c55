fullnameOverride: ""
image: docker.io/library/node:24.11.1-alpine3.22
replicas: 1
tolerations: []

# The name of the release's own Console. Empty means none.
console: main
