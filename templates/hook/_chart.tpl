{{- /* What `helm finalizer-guard inject` found in this chart. To change it, edit .finalizer-guard.yaml and inject again. */ -}}
[[facts]]
{{- /* Every guard defines this name and the outermost chart's definition wins: the subcharts that its guard covers. */ -}}
{{- define "finalizer-guard.covered" }}[[covered]]{{ end -}}
