name: finalizer-guard lint
description: Finds Helm charts whose uninstall would hang on finalizers. Needs Helm and Node 20 or later on the runner.
branding:
  icon: shield
  color: blue
inputs:
  charts:
    description: Charts, folders of charts or globs, one on each line
    default: .
  exclude:
    description: Folder names, paths or globs of charts to skip, one on each line
    default: ""
  dependency-update:
    description: Fetch the dependencies that a chart lacks
    default: "false"
  ci-values:
    description: Lint each chart with its ci/*-values.yaml too
    default: "true"
  values:
    description: Values files to render with in place of those in ci/, one on each line
    default: ""
  strict:
    description: Fail on warnings too
    default: "false"
  output:
    description: github, text, json or sarif
    default: github
  output-file:
    description: Write the output to this file and not to the log
    default: ""
runs:
  using: composite
  steps:
    - shell: bash
      # Inputs go through the environment, so that they are never read as shell code.
      env:
        CHARTS: ${{ inputs.charts }}
        EXCLUDE: ${{ inputs.exclude }}
        DEPENDENCY_UPDATE: ${{ inputs.dependency-update }}
        CI_VALUES: ${{ inputs.ci-values }}
        VALUES: ${{ inputs.values }}
        STRICT: ${{ inputs.strict }}
        OUTPUT: ${{ inputs.output }}
        OUTPUT_FILE: ${{ inputs.output-file }}
      run: |
        args=(lint --output "$OUTPUT")
        if [ "$STRICT" = true ]; then args+=(--strict); fi
        if [ "$DEPENDENCY_UPDATE" = true ]; then args+=(--dependency-update); fi
        if [ "$CI_VALUES" = false ]; then args+=(--no-ci-values); fi
        while read -r pattern; do if [ -n "$pattern" ]; then args+=(--exclude "$pattern"); fi; done <<<"$EXCLUDE"
        while read -r file; do if [ -n "$file" ]; then args+=(--values "$file"); fi; done <<<"$VALUES"
        args+=(--)
        while read -r chart; do if [ -n "$chart" ]; then args+=("$chart"); fi; done <<<"$CHARTS"
        if [ -n "$OUTPUT_FILE" ]; then exec >"$OUTPUT_FILE"; fi
        node "$GITHUB_ACTION_PATH/bin/finalizer-guard.cjs" "${args[@]}"
