[[annotations]]finalizerGuard:
  # -- At uninstall, delete custom resources first, so that finalizers run.
  enabled: [[enabled]]
  # -- Which to delete: those of the `release`, `namespace` or `cluster`.
  scope: [[scope]]
[[#if namespaceGuard]]
  namespaceGuard: true
[[/if]]
  # -- Any image with Node 20 or later. It is first pulled at uninstall.
  image:
    registry: [[image.registry]]
    repository: [[image.repository]]
    tag: [[image.tag]]
[[#if image.digest]]
    digest: [[image.digest]]
[[/if]]
