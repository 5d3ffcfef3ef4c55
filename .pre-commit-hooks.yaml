- id: finalizer-guard
  name: finalizer-guard lint
  description: Finds Helm charts whose uninstall would hang on finalizers. Needs Helm and Node 20 or later.
  entry: bin/finalizer-guard.cjs lint
  language: script
  # A chart is linted whole, so `args` names charts, folders of charts or globs.
  args: [.]
  pass_filenames: false
  files: \.(ya?ml|tpl|tgz|json)$
