{{- /*
[[#if partial]]
Helm deletes a release's objects all at once, and waits for no finalizer. This pre-delete hook deletes them in order,
and refuses if the uninstall would harm any other. The library makes its Job and RBAC from the facts below.
[[else]]
Helm removes an operator before its custom resources, so their finalizers never run and they hang. This pre-delete
hook deletes them first, and waits. The library makes its Job and RBAC from the facts below.
[[/if]]
To change them, edit .finalizer-guard.yaml or values.yaml, and run `helm finalizer-guard inject` again.
*/ -}}
[[#if covered]]
{{- /* This guard replaces those of these subcharts. */ -}}
{{- define "finalizer-guard.covered" }}[[covered]]{{ end -}}
[[/if]]
{{- include [[library]] (list . `
[[format]]
[[#if kinds]]

# The kinds that are drained, from first to last. Each is gone before those in its lists, whose names give the reason.
# With role "own" only the release's own objects are deleted, and with "excluded" none.
[[kinds]]
[[/if]]
[[#if carriers]]
# Other kinds that bear the operator's finalizers, or may. The hook may delete the release's own, by name.
[[carriers]]
[[/if]]

# What the hook may do while it runs. Besides, it may list the objects of a CRD that Helm deletes, and unbind itself.
rights:
  # Granted wherever the operator has its roles.
[[rights.watchedNamespaces]]
  # Granted, with the reads above, only if the operator has a ClusterRole or the release a CRD or a cluster-scoped kind.
[[rights.cluster]]
  # To report its verdict.
[[rights.ownNamespace]]
[[#if unlisted]]
# The operator may write these, and the hook may not read them.
[[unlisted]]
[[/if]]

# The hook renders these templates once more, to learn what a release holds and where its operator runs.
[[templates]]
[[#if operators]]
[[operators]]
[[/if]]
[[#if follows]]
# The chart's own values that name a mirror, or switch its RBAC off. The hook obeys them.
[[follows]]
[[/if]]
[[#if namespaceGuard]]
# What finalizerGuard.namespaceGuard waits for, beside the kinds above.
[[namespaceGuard]]
[[/if]]
# As in values.yaml, whose defaults "helm upgrade --reuse-values" drops.
[[defaults]]
`) }}
