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
{{- range $key, $value := pick $release "operators" "kinds" "record" "unlisted" }}{{ $_ := set $plan $key $value }}{{ end }}
{{- $_ := set $plan "hook" (dict "standDown" (print $guard.name "-stand-down") "start" (print $guard.name "-start") "argocd" $guard.argocd "revision" .Release.Revision "installing" .Release.IsInstall "lostOperator" $release.lost) }}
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
---
{{- $since := ((lookup "v1" "ConfigMap" .Release.Namespace $plan.hook.start).data | default dict).since }}
[[! If an install finds it there, its own date is too early. Only then does the render depend on the clock. ]]
{{- if .Release.IsInstall }}
{{- $since = ternary "install" (dateInZone "2006-01-02T15:04:05Z" now "UTC") (empty $since) }}
{{- end }}
# The Job may not read Helm's record, so this tells it when the release began. What is older is not the release's.
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $plan.hook.start | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- toYaml $guard.labels | nindent 4 }}
    app.kubernetes.io/component: start
data:
  since: {{ $since | default "upgrade" | quote }}
{{- else if and (contains "/charts/" .Template.BasePath) (not $guard.covered) }}
[[! Helm stores no file of a subchart, so only this tells the client. guard/stored-choices.ts reads it. ]]
# finalizer-guard is off. Its choices: {{ dict "plan" (pick $guard.chart.plan "kinds" "carriers") "defaults" (pick $guard "scope" "dryRun" "selector") | toJson }}
{{- end }}
