name: finalizer-guard lint
description: Finds Helm charts whose uninstall would hang on finalizers. Needs Helm and Node 20 or later on the runner.
branding:
  icon: shield
  color: blue
inputs:
  charts:
    description: Charts or folders of charts, one on each line
    default: .
  values:
    description: Values files to render with, one on each line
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
        VALUES: ${{ inputs.values }}
        STRICT: ${{ inputs.strict }}
        OUTPUT: ${{ inputs.output }}
        OUTPUT_FILE: ${{ inputs.output-file }}
      run: |
        args=(lint --output "$OUTPUT")
        if [ "$STRICT" = true ]; then args+=(--strict); fi
        while read -r file; do if [ -n "$file" ]; then args+=(--values "$file"); fi; done <<<"$VALUES"
        args+=(--)
        while read -r chart; do if [ -n "$chart" ]; then args+=("$chart"); fi; done <<<"$CHARTS"
        if [ -n "$OUTPUT_FILE" ]; then exec >"$OUTPUT_FILE"; fi
        node "$GITHUB_ACTION_PATH/bin/finalizer-guard.cjs" "${args[@]}"
