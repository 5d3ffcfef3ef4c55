[[! Takes the guard, an object's place in its sequence and its namespace, and prints the labels and annotations of a hook. ]]
{{- $guard := index . 0 -}}
{{- $namespace := index . 2 -}}
{{- $argocd := $guard.settings.argocd -}}
{{- with $namespace -}}
namespace: {{ quote . }}
{{ end -}}
labels:
  {{- toYaml $guard.labels | nindent 2 }}
[[! Argo CD 3.3 never finds a cluster-scoped hook again, and then cannot delete the Application. So where it is to run ]]
[[! the hook, such objects are ordinary ones, and where it is not, they are hooks for Helm alone. ]]
{{- if or $namespace (not $argocd) }}
annotations:
  {{- if and (not $argocd) (or (not $namespace) (and $guard.knowsKinds (not $guard.seesCluster))) }}
  # A pre-delete hook to Helm, which ignores case. Argo CD does not, and leaves this out.
  helm.sh/hook: Pre-Delete
  {{- else }}
  helm.sh/hook: pre-delete
  {{- end }}
  [[! Helm sorts equal weights by name, so each place has a weight of its own. ]]
  helm.sh/hook-weight: {{ add ($guard.chart.firstWeight | default [[usualFirstWeight]]) (index . 1) | quote }}
  helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
  {{- include "[[id]].not-for-kustomize" $guard | nindent 2 | trimSuffix "\n  " }}
{{- end }}
