[[! Sets .lostExtensions to the ClusterExtensions that this upgrade deletes, and adds to .harms the objects of their CRDs. ]]
{{- $lost := list -}}
{{- range ternary .earlier.extensions list (and (hasKey .earlier "extensions") (.root.Capabilities.APIVersions.Has "olm.operatorframework.io/v1/ClusterExtension")) -}}
  {{- if not (has . ($.revision.extensions | default list)) -}}
    {{- with (lookup "olm.operatorframework.io/v1" "ClusterExtension" "" .).metadata -}}
      {{- if ne (get (.annotations | default dict) "helm.sh/resource-policy") "keep" }}{{ $lost = append $lost .name }}{{ end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- if $lost -}}
  {{- range $crd := (lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" "").items -}}
    {{- $extension := get (.metadata.labels | default dict) "olm.operatorframework.io/owner-name" -}}
    {{- $version := "" -}}
    {{- range .spec.versions }}{{ if and .served (or .storage (not $version)) }}{{ $version = .name }}{{ end }}{{ end -}}
    {{- if and $version (has $extension $lost) -}}
      {{- range (lookup (print .spec.group "/" $version) .spec.names.kind "" "").items -}}
        [[! A CRD without an owner stays, and only its operator goes. ]]
        {{- if or $crd.metadata.ownerReferences (without (.metadata.finalizers | default list) "orphan" "foregroundDeletion") -}}
          {{- $harm := ternary "stranded: its operator" "destroyed: its CRD" (empty $crd.metadata.ownerReferences) -}}
          {{- $_ := set $.harms (printf "%s %s would be %s goes with ClusterExtension %s" .kind (list .metadata.namespace .metadata.name | compact | join "/") $harm $extension) true -}}
        {{- end -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- $_ := set . "lostExtensions" $lost -}}
