apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: dashboards.grafana-like.example.com
spec:
  group: grafana-like.example.com
  scope: Namespaced
  names:
    kind: Dashboard
    plural: dashboards
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                instanceSelector:
                  description: Selects the Servers that show this dashboard.
                  type: object
                  properties:
                    matchLabels:
                      type: object
                      additionalProperties:
                        type: string
                protected:
                  description: While this is true, the finalizer fails.
                  type: boolean
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
