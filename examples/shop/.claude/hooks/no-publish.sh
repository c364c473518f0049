#!/bin/sh
if grep -q "npm publish"; then
  echo "Blocked: releases are published from CI." >&2
  exit 1
fi
