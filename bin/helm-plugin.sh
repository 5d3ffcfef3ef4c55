#!/bin/sh
# Helm starts this and not Node, so that a missing Node gets a useful message.
if ! command -v node >/dev/null 2>&1; then
  echo "Error: finalizer-guard needs Node.js 20.5 or later, and there is no node on PATH." >&2
  echo "Install it from https://nodejs.org and run this again." >&2
  exit 1
fi
exec node "${0%/*}/finalizer-guard.cjs" "$@"
