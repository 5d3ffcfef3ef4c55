[[annotations]]finalizerGuard:
  # -- At uninstall, finalize custom resources before the operator is removed.
  enabled: [[enabled]]
  # -- How far that reaches: `release` (its own), `namespace` or `cluster`.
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
