{{- $root := .root }}
{{- $settings := .settings }}
{{- $pullSecrets := list }}
{{- range concat $settings.imagePullSecrets (.pod.imagePullSecrets | default list) (($root.Values.global | default dict).imagePullSecrets | default list) }}
{{- $pullSecrets = append $pullSecrets (ternary . (dict "name" .) (kindIs "map" .)) | uniq }}
{{- end }}
{{- $pullPolicy := "IfNotPresent" }}
{{- if kindIs "map" $settings.image }}{{ $pullPolicy = $settings.image.pullPolicy | default $pullPolicy }}{{ end }}

[[! The Node image runs as root. OpenShift assigns a user and refuses any other, except in its own namespaces and in those ]]
[[! with a run level, which a template cannot tell. Where it assigns one, it sets runAsNonRoot itself. ]]
{{- $podSecurity := $settings.podSecurityContext }}
{{- if not (hasKey $podSecurity "runAsUser") }}
{{- if or (not ($root.Capabilities.APIVersions.Has "security.openshift.io/v1")) (has .namespace (list "default" "kube-system" "kube-public" "openshift" "openshift-infra" "openshift-node")) }}
{{- $podSecurity = merge $podSecurity (dict "runAsUser" 65532 "runAsGroup" 65532) }}
{{- else if not (hasKey (.given.podSecurityContext | default dict) "runAsNonRoot") }}
{{- $podSecurity = omit $podSecurity "runAsNonRoot" }}
{{- end }}
{{- end }}
{{- if semverCompare "<1.19.0-0" $root.Capabilities.KubeVersion.Version }}{{ $podSecurity = omit $podSecurity "seccompProfile" }}{{ end }}

[[! Guards of subcharts all check before any guard drains. The top chart's drains first, so it needs no check. ]]
{{- $jobs := list (dict "name" .name "place" 8) }}
{{- if contains "/charts/" $root.Template.BasePath }}
{{- $jobs = list (dict "name" (print .name "-check") "place" 7 "check" true) (dict "name" .name "place" 9) }}
{{- end }}
{{- range $jobs }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ quote .name }}
  {{- include "[[id]].metadata" (list $ .place $.namespace) | nindent 2 }}
    [[! This crashes Flux's helm-controller. Programs that embed Helm are built without its commit. ]]
    {{- if $root.Capabilities.HelmVersion.GitCommit }}
    helm.sh/hook-output-log-policy: hook-succeeded,hook-failed
    {{- end }}
    {{- if not $settings.dryRun }}
    [[! A second install that is removed at the same time must not leave its objects to this one. ]]
    finalizer-guard/release: {{ quote $root.Release.Name }}
    {{- end }}
spec:
  backoffLimit: 0
  ttlSecondsAfterFinished: {{ int $settings.ttlSecondsAfterFinished }}
  {{- if $.borrowed }}
  # This account outlives the hook, so a pod that is late must not start at all.
  activeDeadlineSeconds: {{ add $settings.timeoutSeconds 25 }}
  {{- end }}
  template:
    metadata:
      # A mesh sidecar would keep the pod from ever finishing.
      labels:
        {{- merge dict $.ownLabels $settings.podLabels (dict "sidecar.istio.io/inject" "false" "kuma.io/sidecar-injection" "disabled") $.labels | toYaml | nindent 8 }}
      annotations:
        {{- merge dict $settings.podAnnotations (dict "linkerd.io/inject" "disabled" "consul.hashicorp.com/connect-inject" "false") | toYaml | nindent 8 }}
    spec:
      restartPolicy: Never
      # On the pod, because the Job's own deadline would delete the pod and its log.
      activeDeadlineSeconds: {{ add $settings.timeoutSeconds 15 }}
      terminationGracePeriodSeconds: 5
      serviceAccountName: {{ quote $.account }}
      automountServiceAccountToken: true
      enableServiceLinks: false
      securityContext:
        {{- toYaml $podSecurity | nindent 8 }}
      nodeSelector:
        {{- merge dict ($settings.nodeSelector | default $.pod.nodeSelector | default dict) (dict "kubernetes.io/os" "linux") | toYaml | nindent 8 }}
      {{- with $settings.tolerations | default $.pod.tolerations }}
      tolerations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with $settings.affinity }}
      affinity:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with $settings.priorityClassName | default $.pod.priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
      {{- with $pullSecrets }}
      imagePullSecrets:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      containers:
        - name: drain
          image: {{ quote $.image }}
          imagePullPolicy: {{ quote $pullPolicy }}
          command: [node, --max-semi-space-size=2, /finalizer-guard/engine.mjs]
          args: [{{ quote .name }}{{ if .check }}, --check{{ end }}]
          env:
            - {name: JOB_NAME, valueFrom: {fieldRef: {fieldPath: "metadata.labels['job-name']"}}}
            - {name: POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            {{- toYaml $settings.securityContext | nindent 12 }}
          resources:
            {{- toYaml $settings.resources | nindent 12 }}
          volumeMounts:
            - {name: engine, mountPath: /finalizer-guard, readOnly: true}
            {{- if $.borrowed }}
            - {name: stand-down, mountPath: /finalizer-guard-stand-down, readOnly: true}
            {{- end }}
      volumes:
        - {name: engine, configMap: {name: {{ quote $.name }}}}
        {{- if $.borrowed }}
        - {name: stand-down, configMap: {name: {{ print $.name "-stand-down" | quote }}, optional: true}}
        {{- end }}
{{- end }}
