{{- /* Written by helm finalizer-guard inject (format=1 checksum=6873162984cf9adb) */ -}}
{{- $partial := print .Template.BasePath "/finalizer-guard/_%s.tpl" }}
{{- $guard := include (printf $partial "settings") . | fromJson }}
{{- if $guard.enabled }}
{{- $release := include (printf $partial "release") (list . $guard) | fromJson }}
{{- $policy := pick $guard "scope" "purge" "onStrand" "dryRun" "selector" }}
{{- $_ := set $policy "timeoutSeconds" (int $guard.timeoutSeconds) }}
{{- $_ := set $policy "includeOlder" false }}
{{- $_ := set $policy "olderOnlyWarns" true }}
{{- $plan := $guard.chart.plan }}
{{- $_ := set $plan "policy" $policy }}
{{- $_ := set $plan "release" (dict "name" .Release.Name "namespace" .Release.Namespace) }}
{{- $_ := set $plan "operators" $release.operators }}
{{- $_ := set $plan "unmarked" $release.unmarked }}
{{- $_ := set $plan "hook" (dict "standDown" (print $guard.name "-stand-down") "argocd" $guard.argocd "revision" .Release.Revision) }}
{{- if not $release.clusterRead }}
{{- $_ := set $plan "visible" $release.namespaces }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $guard.name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  {{- include (printf $partial "metadata") (list $guard 5) | nindent 2 }}
data:
  plan.json: |
    {{- toPrettyJson $plan | nindent 4 }}
  engine.mjs: |
    {{- include (printf $partial "engine") . | trim | nindent 4 }}
---
# Helm deletes this again after a rollback and never creates it otherwise. If it exists, the chart was applied as
# plain YAML, where the Job would run at install; the Job then deletes nothing.
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ print $guard.name "-stand-down" | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- toYaml $guard.labels | nindent 4 }}
    app.kubernetes.io/component: stand-down
  annotations:
    helm.sh/hook: pre-rollback
    helm.sh/hook-weight: "2147483647"
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
data:
  meaning: While this ConfigMap exists, the finalizer-guard Job deletes nothing.
{{- end }}
