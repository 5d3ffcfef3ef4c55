{{- $partial := print .Template.BasePath "/finalizer-guard/_%s.tpl" }}
{{- $guard := include (printf $partial "settings") . | fromJson }}
{{- if $guard.enabled }}
{{- $operatorPod := (include (printf $partial "release") (list . $guard) | fromJson).pod }}
{{- $global := .Values.global | default dict }}

{{- $image := $guard.image }}
{{- $pullPolicy := "IfNotPresent" }}
{{- if kindIs "map" $guard.image }}
{{- $pullPolicy = $guard.image.pullPolicy | default $pullPolicy }}
{{- $image = list ($global.imageRegistry | default $guard.image.registry) $guard.image.repository | compact | join "/" }}
{{- with $guard.image.tag }}{{ $image = printf "%s:%v" $image . }}{{ end }}
{{- with $guard.image.digest }}{{ $image = printf "%s@%s" $image . }}{{ end }}
{{- end }}

{{- $pullSecrets := list }}
{{- range concat $guard.imagePullSecrets ($operatorPod.imagePullSecrets | default list) ($global.imagePullSecrets | default list) }}
{{- $pullSecrets = append $pullSecrets (ternary . (dict "name" .) (kindIs "map" .)) | uniq }}
{{- end }}

{{- /* The Node image runs as root. OpenShift assigns a user itself and refuses any other. */}}
{{- $podSecurity := $guard.podSecurityContext }}
{{- if not (or (hasKey $podSecurity "runAsUser") (.Capabilities.APIVersions.Has "security.openshift.io/v1")) }}
{{- $podSecurity = merge $podSecurity (dict "runAsUser" 65532 "runAsGroup" 65532) }}
{{- end }}
{{- if semverCompare "<1.19.0-0" .Capabilities.KubeVersion.Version }}
{{- $podSecurity = omit $podSecurity "seccompProfile" }}
{{- end }}

{{- /* Guards of subcharts all check before any guard drains. The top chart's drains first, so it needs no check. */}}
{{- $jobs := list (dict "name" $guard.name "place" 8) }}
{{- if contains "/charts/" .Template.BasePath }}
{{- $jobs = list (dict "name" (print $guard.name "-check") "place" 7 "check" true) (dict "name" $guard.name "place" 9) }}
{{- end }}
{{- range $jobs }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .name | quote }}
  namespace: {{ $.Release.Namespace | quote }}
  {{- include (printf $partial "metadata") (list $guard .place) | nindent 2 }}
    helm.sh/hook-output-log-policy: hook-succeeded,hook-failed
    {{- if not $guard.dryRun }}
    [[! A second install that is removed at the same time must not leave its objects to this one. ]]
    finalizer-guard/release: {{ $.Release.Name | quote }}
    {{- end }}
spec:
  backoffLimit: 0
  ttlSecondsAfterFinished: {{ int $guard.ttlSecondsAfterFinished }}
  template:
    metadata:
      # A mesh sidecar would keep the pod from ever finishing.
      labels:
        {{- merge dict $guard.labels $guard.podLabels (dict "sidecar.istio.io/inject" "false" "kuma.io/sidecar-injection" "disabled") | toYaml | nindent 8 }}
      annotations:
        {{- merge dict $guard.podAnnotations (dict "linkerd.io/inject" "disabled" "consul.hashicorp.com/connect-inject" "false") | toYaml | nindent 8 }}
    spec:
      restartPolicy: Never
      # On the pod, because the Job's own deadline would delete the pod and its log.
      activeDeadlineSeconds: {{ add $guard.timeoutSeconds 15 }}
      terminationGracePeriodSeconds: 5
      {{- if eq (toString $guard.rbac.create) "false" }}
      serviceAccountName: {{ required "finalizerGuard.rbac.serviceAccountName is needed when rbac.create is false" $guard.rbac.serviceAccountName | quote }}
      {{- else }}
      serviceAccountName: {{ $guard.name | quote }}
      {{- end }}
      automountServiceAccountToken: true
      enableServiceLinks: false
      securityContext:
        {{- toYaml $podSecurity | nindent 8 }}
      nodeSelector:
        {{- merge dict ($guard.nodeSelector | default $operatorPod.nodeSelector | default dict) (dict "kubernetes.io/os" "linux") | toYaml | nindent 8 }}
      {{- with $guard.tolerations | default $operatorPod.tolerations }}
      tolerations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with $guard.affinity }}
      affinity:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with $guard.priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
      {{- with $pullSecrets }}
      imagePullSecrets:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      containers:
        - name: drain
          image: {{ quote $image }}
          imagePullPolicy: {{ quote $pullPolicy }}
          command: [node, --max-semi-space-size=2, /finalizer-guard/engine.mjs]
          args: [{{ quote .name }}{{ if .check }}, --check{{ end }}]
          securityContext:
            {{- toYaml $guard.securityContext | nindent 12 }}
          resources:
            {{- toYaml $guard.resources | nindent 12 }}
          volumeMounts:
            - name: engine
              mountPath: /finalizer-guard
              readOnly: true
      volumes:
        - name: engine
          configMap:
            name: {{ $guard.name | quote }}
{{- end }}
{{- end }}
