apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: caches.sdk-like.example.com
spec:
  group: sdk-like.example.com
  scope: Namespaced
  names:
    kind: Cache
    plural: caches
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
                protected:
                  description: While this is true, the finalizer fails.
                  type: boolean
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
