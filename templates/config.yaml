# What finalizer-guard cannot read from the chart. Edit freely, then run `helm finalizer-guard inject` again.
[[choices]]
# kinds:
#   add: [widgets.example.com]      # the operator's, although the chart does not show it
#   exclude: [backups.example.com]  # never deleted
# order:                            # in each list, a kind is gone before the next is deleted
#   - [topics.example.com, clusters.example.com]
