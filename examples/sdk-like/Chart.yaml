apiVersion: v2
name: sdk-like
description: An operator with only Roles that leads by a Lease, with its custom resources beside it.
version: 0.1.0
