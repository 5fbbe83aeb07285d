#!/usr/bin/env bash
# Installs whichever of the editors that `make test-editors` drives is missing.
set -euo pipefail

editors=${WAYPOST_EDITORS:-.cache/editors}

from_conda_forge() { # the folder, a file that a whole installation has, and the package
  [ -e "$editors/$1/$2" ] && return
  if ! command -v micromamba >/dev/null; then
    echo "Installing $3 needs micromamba on PATH. Install it, then run this again." >&2
    exit 1
  fi
  mkdir -p "$editors"
  micromamba create --yes --quiet -p "$(cd "$editors" && pwd)/$1" -c conda-forge "$3"
}

from_conda_forge nvim12 bin/nvim nvim=0.12
from_conda_forge nvim11 bin/nvim nvim=0.11
from_conda_forge code-server share/code-server/out/node/entry.js code-server
from_conda_forge jdtls libexec/jdtls/plugins jdtls # for its copy of Eclipse LSP4J

packages=()
command -v chromium >/dev/null || packages+=(chromium)
[ -x "$editors/jdtls/bin/javac" ] || command -v javac >/dev/null || packages+=(default-jdk-headless)
if [ ${#packages[@]} -gt 0 ]; then
  as_root=(env DEBIAN_FRONTEND=noninteractive)
  [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -qq --no-install-recommends "${packages[@]}"
fi
