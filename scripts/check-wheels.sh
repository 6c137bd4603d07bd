#!/usr/bin/env bash
# Checks that the pins, and the ranges in pyproject.toml, install without a compiler on every
# system and Python that the README names. It needs uv and the package index.
set -euo pipefail
cd "$(dirname "$0")/.."

empty=$(mktemp -d)
trap 'rm -r "$empty"' EXIT

check() {
  local platform=$1 python
  for python in "${@:2}"; do
    echo "$platform, Python $python"
    for requirements in requirements.txt pyproject.toml; do
      uv pip install --quiet --dry-run --only-binary :all: --target "$empty" \
        --python-platform "$platform" --python-version "$python" --requirements "$requirements"
    done
  done
}

check x86_64-apple-darwin 3.{11..13}
check aarch64-apple-darwin 3.{11..15}
check x86_64-pc-windows-msvc 3.{11..15}
check x86_64-manylinux_2_28 3.{11..15}
check aarch64-manylinux_2_28 3.{11..15}
