apiVersion: v2
name: grafana-like
description: Dashboards whose finalizer needs an instance that has none.
version: 0.1.0
