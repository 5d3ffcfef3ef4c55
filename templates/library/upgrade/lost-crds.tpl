[[! Adds to .harms the objects whose CRD this upgrade deletes, and sets .lostCrds. ]]
{{- $release := .root.Release -}}
{{- $lost := list -}}
[[! Without word of the last revision, only a user who deploys CRDs is sure to be allowed to read those of the chart. ]]
{{- $unrecorded := and (not .earlier) (not (empty .revision.crds)) -}}
[[! Helm prints this variable's name if the user may not read the CRD. ]]
{{- range $ifForbiddenUpgradeWithThePlugin := ternary (keys .revision.kinds | sortAlpha) (.earlier.crds | default list) $unrecorded -}}
  {{- if not (has . $.revision.crds) -}}
    {{- with $crd := lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" $ifForbiddenUpgradeWithThePlugin -}}
      {{- $notes := .metadata.annotations | default dict -}}
      {{- $ours := eq (print (get $notes "meta.helm.sh/release-namespace") "/" (get $notes "meta.helm.sh/release-name")) (print $release.Namespace "/" $release.Name) -}}
      [[! At an upgrade Helm goes by the live annotation. Listing the stored version needs no conversion webhook. ]]
      {{- $version := "" -}}
      {{- range .spec.versions }}{{ if and .served (or .storage (not $version)) }}{{ $version = .name }}{{ end }}{{ end -}}
      {{- if and $version (or $ours (not $unrecorded)) (ne (get $notes "helm.sh/resource-policy") "keep") -}}
        {{- range (lookup (print .spec.group "/" $version) .spec.names.kind "" "").items -}}
          {{- $lost = append $lost $crd.metadata.name | uniq -}}
          {{- $name := list .metadata.namespace .metadata.name | compact | join "/" -}}
          {{- $_ := set $.harms (printf "%s %s would be destroyed: Helm would delete its CRD, which the chart's templates no longer render" .kind $name) true -}}
        {{- end -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- $_ := set . "lostCrds" $lost -}}
