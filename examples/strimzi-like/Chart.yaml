apiVersion: v2
name: strimzi-like
description: Topics whose finalizer is served by a pod that belongs to their Broker. The operator has only Roles.
version: 0.1.0
