[[! Adds to .harms the objects whose finalizer nothing could run after this upgrade. ]]
{{- $root := .root -}}
{{- $kinds := .earlier.kinds | default dict -}}
{{- $groups := dict -}}
{{- range keys $kinds -}}
  {{- $group := splitList "." . | rest | join "." -}}
  {{- $_ := set (get $groups $group | default dict) (splitList "." . | first) true | set $groups $group -}}
{{- end -}}
{{- $search := dict "guard" . "groups" $groups "reach" dict "workloads" .found "roles" .roles "bindings" .roleBindings -}}
{{- include "[[id]].servers" $search -}}

{{- $removed := dict -}}
{{- range .earlier.objects }}{{ if not (has . $.revision.objects) }}{{ $_ := append (get $removed (dir (dir .)) | default list) . | set $removed (dir (dir .)) }}{{ end }}{{ end -}}
{{- $searched := list -}}
{{- range $resource, $kind := $kinds -}}
  {{- $now := get $search.reach $resource | default list -}}
  {{- $lost := list -}}
  {{- range .reach }}{{ if not (or (has "" $now) (has . $now)) }}{{ $lost = append $lost . }}{{ end }}{{ end -}}
  {{- $unseen := and (hasKey . "reach") (not .reach) (not (hasKey (get $.revision.kinds $resource | default dict) "reach")) -}}
  {{- $served := "" -}}
  {{- if and (or $lost $unseen (and $removed .before)) (not (has $resource $.lostCrds)) }}{{ $served = include "[[id]].served-as" (list $root $resource .kind) }}{{ end -}}
  {{- with splitList " " $served | compact -}}
    {{- $apiVersion := first . -}}
    {{- $name := last . -}}
    {{- $objects := list -}}
    {{- range ternary (list "") $lost (has "" $lost) -}}
      {{- range (lookup $apiVersion $name . "").items }}{{ $objects = append $objects (dict "live" . "lostIn" $lost) }}{{ end -}}
    {{- end -}}

    [[! Its finalizer may need the release's objects of a later kind, if all of those go in the same step. ]]
    {{- $needed := "" -}}
    {{- range $later := $kind.before -}}
      {{- $type := print (splitList "." $later | rest | join ".") "/" (get $kinds $later | default dict).kind -}}
      {{- if and (hasKey $removed $type) (not (contains (print `"` $type "/") (toJson $.revision.objects))) }}{{ $needed = base $type }}{{ end -}}
    {{- end -}}
    {{- range ternary $.earlier.objects list (or $unseen (ne $needed "")) -}}
      {{- $goes := not (has . $.revision.objects) -}}
      {{- if and (hasPrefix (print (dir $apiVersion) "/" $name "/") .) (or $unseen $goes) -}}
        {{- with lookup $apiVersion $name (base (dir .)) (base .) -}}
          {{- if or $unseen (not (hasKey (.metadata.annotations | default dict) "helm.sh/resource-policy")) -}}
            {{- $objects = append $objects (dict "live" . "needs" (ternary "" $needed $unseen) "lostIn" list) -}}
          {{- end -}}
        {{- end -}}
      {{- end -}}
    {{- end -}}

    {{- range $objects -}}
      {{- $namespace := .live.metadata.namespace | default "" -}}
      {{- $finalizers := without (.live.metadata.finalizers | default list) "orphan" "foregroundDeletion" -}}
      {{- $where := ternary "" $namespace (has "" .lostIn) -}}
      {{- if and $finalizers (not .needs) (not (has $where $searched)) (or $where .lostIn) -}}
        {{- $searched = append $searched $where -}}
        {{- include "[[id]].other-servers" (set $search "namespace" $where) -}}
      {{- end -}}
      {{- $now := get $search.reach $resource | default list -}}
      {{- if and $finalizers (or .needs (not (or (has "" $now) (has $namespace $now) (and $now (not $namespace))))) -}}
        {{- $cause := ternary "no operator would be left to run its finalizer" (printf "the %v that it needs is deleted in the same step" .needs) (not .needs) -}}
        {{- $shown := list $namespace .live.metadata.name | compact | join "/" -}}
        {{- $_ := set $.harms (printf "%s %s (finalizer %s) would be stranded: %s" $name $shown (join ", " $finalizers) $cause) true -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
