{{- /* Written by helm finalizer-guard inject (format=1 checksum=115d3797c063fbf5) */ -}}
{{- /* Why the namespace guard is off although it was asked for, if it is. */ -}}
{{- $guard := include (print .Template.BasePath "/finalizer-guard/_settings.tpl") . | fromJson -}}
{{- if and $guard.enabled $guard.namespaceGuard (semverCompare "<1.30.0-0" .Capabilities.KubeVersion.Version) }}
finalizer-guard: the namespace guard is off, because it needs Kubernetes 1.30 and this is {{ .Capabilities.KubeVersion.Version }}. Uninstall the release before deleting its namespace.
{{- end -}}
