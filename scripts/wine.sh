#!/usr/bin/env bash
# Installs our wheel into Windows Python under Wine, and runs tests/windows against it.
# Arguments go to pytest. Windows Python and its compiled kernels are kept in $CIGAR_WINE.
set -euo pipefail
cd "$(dirname "$0")/.."

need() { command -v "$1" >/dev/null || { echo "$1 is missing. $2" >&2; exit 1; }; }
need wine "On Debian: apt-get install wine wine64"
need x86_64-w64-mingw32-ld "On Debian: apt-get install binutils-mingw-w64-x86-64"
need micromamba "It fetches Windows Python from conda-forge."
need uv "Run this script through: make test-windows"

CIGAR_WINE=$(realpath --canonicalize-missing "${CIGAR_WINE:-.wine}")
export CIGAR_WINE WINEPREFIX=$CIGAR_WINE/prefix WINEDEBUG=-all
# No Mono, Gecko or crash dialog, and Microsoft's C runtime in place of Wine's.
export WINEDLLOVERRIDES="mscoree=;mshtml=;winedbg.exe=d;ucrtbase=n,b"
python=$CIGAR_WINE/python
version=3.12

if [ ! -e "$python/bcryptprimitives.dll" ]; then
  rm -rf "$python"
  mkdir -p "$CIGAR_WINE"
  wine winecfg -v win10 </dev/null
  micromamba create --yes --quiet --prefix "$python" --platform win-64 --channel conda-forge \
    "python=$version"
  # Wine 8 lacks what this module calls, and the DLL from which Rust extensions draw random bytes.
  rm "$python/DLLs/_wmi.pyd"
  printf 'EXPORTS\nProcessPrng=advapi32.SystemFunction036\n' >"$CIGAR_WINE/random.def"
  x86_64-w64-mingw32-ld --shared -e 0 "$CIGAR_WINE/random.def" -o "$python/bcryptprimitives.dll"
fi

hatchling build --clean --target wheel --directory "$CIGAR_WINE/dist"
uv pip install --quiet --only-binary :all: --python-platform windows --python-version "$version" \
  --target "$python/Lib/site-packages" --constraints requirements.txt \
  --reinstall-package cigar "$CIGAR_WINE"/dist/*.whl

exec pytest tests/windows "$@" </dev/null
