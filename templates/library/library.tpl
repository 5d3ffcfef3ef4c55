{{- /*
The library of finalizer-guard, a Helm plugin: the pre-delete Job, its RBAC, and the minified program that it runs.
Licence:  SPDX-License-Identifier: Apache-2.0
Source:   templates/library and src/hook of helm-finalizer-guard, at the version named above.
          There `npm ci && npm run build` gives this very file, as dist/_library.tpl.
Checksum: the SHA-256 of all below the line that names it: awk 'below; /checksum=/ {below=1}' _library.tpl | sha256sum
It is the same in every chart, so check it and do not edit it. `helm finalizer-guard lint` checks it too.
*/ -}}
[[! A chart includes this file by its path, with its root context and its facts. Names given with `define` are shared by ]]
[[! all charts of a release, so they hold a hash of this text, and guards of different versions never meet. ]]
{{- $guard := dict "root" (index . 0) "chart" (index . 1 | fromYaml) -}}
{{- if ne (toString $guard.chart.format) "[[format]]" -}}
  {{- fail (printf "%s is damaged, or not for this version of finalizer-guard's library. Run: helm finalizer-guard inject CHART" $guard.root.Template.Name) -}}
{{- end -}}
{{- include "[[id]].kinds" $guard -}}
{{- include "[[id]].settings" $guard -}}
[[! The line break ends a licence header that the chart's tools put on top. ]]
{{- "\n" -}}
{{- if $guard.settings.enabled -}}
  {{- include "[[id]].release" $guard -}}
  {{- include "[[id]].home" $guard -}}
  {{- include "[[id]].account" $guard -}}
  {{- include "[[id]].revision" $guard -}}
  {{- if and $guard.root.Release.IsUpgrade $guard.seesCluster }}{{ include "[[id]].upgrade-check" $guard }}{{ end -}}
  {{- include "[[id]].namespace-guard" $guard -}}
  {{- include "[[id]].revision-apart" $guard -}}
{{- end -}}
{{- if $guard.account -}}
  {{- include "[[id]].rbac" $guard -}}
  {{- include "[[id]].configmaps" $guard -}}
  {{- include "[[id]].networkpolicy" $guard -}}
  {{- include "[[id]].job" $guard -}}
{{- else if and (contains "/charts/" $guard.root.Template.BasePath) (not $guard.covered) }}
---
[[! Helm stores no file of a subchart, so only this tells the client. guard/stored-choices.ts reads it. ]]
# finalizer-guard is off. Its choices: {{ dict "plan" (pick $guard.plan "kinds" "carriers") "defaults" (pick $guard.settings "scope" "dryRun" "selector") | toJson }}
{{- end -}}
[[! An empty definition never replaces another, so this stands only where no chart names subcharts that its guard covers. ]]
{{- define "finalizer-guard.covered" }}{{ end -}}
[[! The plugin's `upgrade` defines this in its copy of the chart, since it has looked already and sees more. ]]
{{- define "finalizer-guard.checked" }}{{ end -}}
[[definitions]]
