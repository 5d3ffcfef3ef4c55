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

# The kinds that the hook deletes, in order. Each is gone before the kinds listed under it; a list's name says why.
# With role "own" only the release's own objects are deleted, and with "excluded" none.
[[kinds]]
[[/if]]
[[#if carriers]]
# Other kinds that can get the operator's finalizers. The hook may delete only the release's own objects, by name.
[[carriers]]
[[/if]]

# The hook's RBAC while it runs. It may also list the objects of a CRD that Helm deletes, and delete its own bindings.
rights:
  # Granted wherever the operator has its roles.
[[rights.watchedNamespaces]]
  # Granted, with the reads above, only if the operator has a ClusterRole or the release a CRD or a cluster-scoped kind.
[[rights.cluster]]
  # To report its result as an Event.
[[rights.ownNamespace]]
[[#if unlisted]]
# Kinds that the operator may write, but that the hook may not read and so cannot check.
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
# A copy of the defaults in values.yaml, which "helm upgrade --reuse-values" drops.
[[defaults]]
`) }}
