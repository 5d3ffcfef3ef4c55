apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: topics.strimzi-like.example.com
spec:
  group: strimzi-like.example.com
  scope: Namespaced
  names:
    kind: Topic
    plural: topics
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
