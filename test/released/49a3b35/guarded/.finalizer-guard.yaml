# Written by helm finalizer-guard inject (format=1 checksum=01ee9d64fd90059c)
# What finalizer-guard cannot read from the chart. Edit freely, then run `helm finalizer-guard inject` again.
version: 1
scope: release
image: registry.example.com/mirror/node:22.11.0
namespaceGuard: true
render:
  set:
    - dashboards={latency}
  kubeVersion: 1.33.0

# kinds:
#   add: [widgets.example.com]      # the operator's, although the chart does not show it
#   exclude: [backups.example.com]  # never deleted
# order:                            # in each list, a kind is gone before the next is deleted
#   - [topics.example.com, clusters.example.com]
