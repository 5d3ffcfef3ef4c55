[[! The next upgrade may have no operator to show the hook's namespace, so it looks in the release's. Only Helm's own ]]
[[! program is sure to have made that. ]]
{{- $root := .root }}
{{- if and (or (not .account) (ne .namespace $root.Release.Namespace)) (or .seesCluster $root.Capabilities.HelmVersion.GitCommit) }}
---
# What this revision holds, so that the next upgrade can tell what it would take away.
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ print .name "-revision" | quote }}
  namespace: {{ quote $root.Release.Namespace }}
  labels:
    {{- toYaml .labels | nindent 4 }}
    app.kubernetes.io/component: revision
data:
  revision.json: {{ toJson .revision | quote }}
{{ end }}
