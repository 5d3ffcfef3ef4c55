[[! kustomize would apply a hook as a plain object, and leaves out what has this annotation. Where Helm installs, it must ]]
[[! be absent, since a post-renderer may be kustomize too. ]]
{{- if not (or .knowsKinds .settings.argocd) -}}
config.kubernetes.io/local-config: "true"
{{- end -}}
