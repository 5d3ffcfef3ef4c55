apiVersion: v2
name: kiali-like
description: An operator and its custom resource in one release. The finalizer removes a cluster-wide object.
version: 0.1.0
