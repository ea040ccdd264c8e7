#!/usr/bin/env bash
# Installs qcaliper into a clean environment outside the checkout, makes it read-only, and uses it.
# Usage: scripts/check_install.sh [REQUIREMENT], such as git+file://$PWD. By default, a fresh wheel.
# Set UV_PYTHON to choose the interpreter.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
cd "$scratch"
uv() { python -m uv "$@"; }

if [ $# -eq 0 ]; then
    uv build --quiet --out-dir dist "$checkout"
    set -- dist/*.whl
fi
uv venv --quiet environment
uv pip install --quiet --link-mode copy --python environment "$1"
chmod -R a-w environment
bound=(env)
if [ "$(id -u)" -eq 0 ]; then  # Permissions bind root only once it gives up overriding them.
    bound=(setpriv --bounding-set -dac_override --inh-caps -dac_override)
fi
XDG_CACHE_HOME="$scratch/cache" "${bound[@]}" environment/bin/python "$checkout/scripts/smoke_test.py"
