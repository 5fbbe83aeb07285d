#!/usr/bin/env bash
# Installs Waypost outside the checkout, from the wheel and from git, and runs the demo with each.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"${PYTHON:-python3}" -m venv venv
number=0
for source in "$checkout"/dist/waypost-*.whl "git+file://$checkout"; do
  venv/bin/pip install --quiet "$source"
  venv/bin/waypost demo "demo-$((++number))" >demo.txt
  grep -q 'Dead end: Cache tokens per thread. Leaks across tenants' demo.txt
  grep -q 'NEEDS REVIEW: the code at billing.py::charge has changed' demo.txt
  megabytes=$(du -sm --exclude='pip*' --exclude='setuptools*' --exclude=pkg_resources venv | cut -f1)
  echo "Installed: $megabytes MB"
  ((megabytes <= 150))
  venv/bin/waypost lsp </dev/null
  venv/bin/waypost mcp </dev/null
  venv/bin/pip uninstall --quiet --yes waypost
  echo "Works when installed from $source"
done
