# What finalizer-guard cannot read from the chart. Inject again after an edit.
---
[[choices]]
# kinds: {add: [widgets.example.com], exclude: [backups.example.com]}
# order:
#   - [topics.example.com, clusters.example.com]
