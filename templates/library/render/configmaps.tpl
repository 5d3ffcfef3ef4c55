{{- $root := .root }}
{{- $policy := pick .settings "scope" "purge" "onStrand" "dryRun" "selector" }}
{{- $_ := set $policy "timeoutSeconds" (int .settings.timeoutSeconds) }}
{{- $_ := set $policy "includeOlder" false }}
{{- $_ := set $policy "olderOnlyWarns" true }}
{{- $plan := set .plan "policy" $policy }}
{{- $_ := set $plan "release" (dict "name" $root.Release.Name "namespace" $root.Release.Namespace) }}
{{- range $key, $value := pick .release "operators" "record" "unlisted" }}{{ $_ := set $plan $key $value }}{{ end }}
{{- $hook := dict "standDown" (print .name "-stand-down") "start" (print .name "-start") "argocd" .settings.argocd "revision" $root.Release.Revision "installing" $root.Release.IsInstall "lostOperator" .release.lost }}
{{- $_ := pick . "namespace" "bindings" "borrowed" | merge $hook | set $plan "hook" }}
{{- if not .release.clusterRead }}{{ $_ := set $plan "visible" .release.namespaces }}{{ end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ quote .name }}
  {{- include "[[id]].metadata" (list . 5 .namespace) | nindent 2 }}
data:
  plan.json: |
    {{- toPrettyJson $plan | nindent 4 }}
  engine.mjs: |
    {{- include "[[id]].engine" . | trim | nindent 4 }}
---
# Helm deletes this again after a rollback and never creates it otherwise. If it exists, the chart was applied as
# plain YAML, where the Job would run at install; the Job then deletes nothing.
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ quote $hook.standDown }}
  namespace: {{ quote .namespace }}
  labels:
    {{- toYaml .labels | nindent 4 }}
    app.kubernetes.io/component: stand-down
  annotations:
    helm.sh/hook: pre-rollback
    helm.sh/hook-weight: "2147483647"
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    {{- include "[[id]].not-for-kustomize" . | nindent 4 | trimSuffix "\n    " }}
data:
  meaning: While this ConfigMap exists, the finalizer-guard Job deletes nothing.
---
{{- $since := ((lookup "v1" "ConfigMap" .namespace $hook.start).data | default dict).since }}
[[! If an install finds it there, its own date is too early. Only then does the render depend on the clock. ]]
{{- if $root.Release.IsInstall }}
{{- $since = ternary "install" (dateInZone "2006-01-02T15:04:05Z" now "UTC") (empty $since) }}
{{- end }}
# The Job may not read Helm's record, so this tells it when the release began. What is older is not the release's.
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ quote $hook.start }}
  namespace: {{ quote .namespace }}
  labels:
    {{- toYaml .labels | nindent 4 }}
    app.kubernetes.io/component: start
data:
  since: {{ $since | default "upgrade" | quote }}
  {{- if eq .namespace $root.Release.Namespace }}
  revision.json: {{ toJson .revision | quote }}
  {{- end }}
