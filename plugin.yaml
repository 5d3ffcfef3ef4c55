# The one form that both Helm 3 and Helm 4 load: no apiVersion, no args, no platformHooks.
name: finalizer-guard
version: 0.2.0
usage: let an operator finalize its custom resources before Helm removes it
description: |-
  Helm removes an operator before its custom resources, so their finalizers never run.
  This plugin deletes them first, in order, and waits for them.
platformCommand:
  - command: sh ${HELM_PLUGIN_DIR}/bin/helm-plugin.sh
  # An older Helm 3 takes no entry without an os.
  - os: linux
    command: sh ${HELM_PLUGIN_DIR}/bin/helm-plugin.sh
  - os: darwin
    command: sh ${HELM_PLUGIN_DIR}/bin/helm-plugin.sh
  - os: windows
    command: node ${HELM_PLUGIN_DIR}/bin/finalizer-guard.cjs
hooks:
  install: sh "$HELM_PLUGIN_DIR/bin/helm-plugin.sh" --set-up
  update: sh "$HELM_PLUGIN_DIR/bin/helm-plugin.sh" --set-up
