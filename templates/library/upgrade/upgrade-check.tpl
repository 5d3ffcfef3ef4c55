[[! Fails the render of an upgrade that would destroy or strand objects. The release then stays as it is. ]]
[[! commands/upgrade/ does the same from the client, where it can see more. ]]
{{- $root := .root -}}
{{- $release := $root.Release -}}
{{- if not (or (include "finalizer-guard.checked" $root) (has (toString .settings.allowHarmfulUpgrade) (list "true" (toString $release.Revision)))) -}}
  {{- $stored := "" -}}
  {{- range list "-start" "-revision" -}}
    {{- if not $stored }}{{ $stored = get ((lookup "v1" "ConfigMap" $release.Namespace (print $.name .)).data | default dict) "revision.json" }}{{ end -}}
  {{- end -}}
  {{- $earlier := $stored | default "{}" | fromJson -}}
  {{- $_ := set (set . "earlier" (ternary $earlier dict (eq (toString $earlier.version) "1"))) "harms" dict -}}
  {{- include "[[id]].lost-crds" . -}}
  {{- include "[[id]].lost-extensions" . -}}
  {{- if and .earlier.kinds (not (or .release.lost .subscribed)) }}{{ include "[[id]].stranded" . }}{{ end -}}

  [[! k3s marks an interrupted upgrade as failed and tries it again. If that fails too, it uninstalls the release. ]]
  {{- $fires := not (empty .harms) -}}
  {{- range ternary (list "ConfigMap" "Secret") list (and $fires ($root.Capabilities.APIVersions.Has "helm.cattle.io/v1")) -}}
    {{- with lookup "v1" . $release.Namespace (printf "sh.helm.release.v1.%s.v%d" $release.Name (sub $release.Revision 1)) -}}
      {{- $fires = eq (toString .metadata.labels.status) "deployed" -}}
    {{- end -}}
  {{- end -}}
  {{- if $fires -}}
    {{- $harms := keys .harms | sortAlpha -}}
    {{- if gt (len $harms) 10 }}{{ $harms = append (slice $harms 0 10) (printf "... and %d more" (sub (len $harms) 10)) }}{{ end -}}
    {{- $value := splitList "/charts/" (dir $root.Template.BasePath) | rest -}}
    {{- $value = append $value "finalizerGuard.allowHarmfulUpgrade" | join "." -}}
    {{- $ways := list "if they are not needed, delete them while the operator runs, or let the plugin do that: helm finalizer-guard upgrade --drain, with the same arguments" -}}
    {{- with .lostCrds -}}
      {{- $ways = prepend $ways (printf "to keep them, keep their CRDs, and upgrade again: kubectl annotate crd %s helm.sh/resource-policy=keep --overwrite" (join " " .)) -}}
    {{- end -}}
    {{- with .lostExtensions -}}
      {{- $ways = prepend $ways (printf "to keep them, keep the extension, and upgrade again: kubectl annotate clusterextension %s helm.sh/resource-policy=keep --overwrite" (join " " .)) -}}
    {{- end -}}
    {{- $ways = append $ways (printf "to go ahead anyway, this once, add: --set %s=%d" $value $release.Revision) -}}
    {{- fail (printf "finalizer-guard refuses this upgrade, and nothing was changed:\n%s\n- %s" (join "\n" $harms) (join "\n- " $ways)) -}}
  {{- end -}}
{{- end -}}
