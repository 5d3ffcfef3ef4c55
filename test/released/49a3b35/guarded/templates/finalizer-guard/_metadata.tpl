{{- /* Written by helm finalizer-guard inject (format=1 checksum=a83e7b94ece80c18) */ -}}
{{- /*
Takes the settings and a place in the guard's sequence, and returns the labels and annotations of a hook object.
Helm sorts equal weights by name, so each place has a weight of its own.
*/ -}}
{{- $guard := index . 0 -}}
labels:
  {{- toYaml $guard.labels | nindent 2 }}
annotations:
  helm.sh/hook: pre-delete
  helm.sh/hook-weight: {{ add $guard.chart.firstWeight (index . 1) | quote }}
  helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- /* No line break follows, so that a caller can add an annotation. */ -}}
