#!/usr/bin/env bash
# real_dems.sh COMMAND...: runs a test program's [real] test on the models in THALWEG_DEMS. Status 77 means skipped.
set -euo pipefail
[[ -n ${THALWEG_DEMS:-} ]] || exit 77
raw=$(mktemp -d)
trap 'rm -rf "$raw"' EXIT
/usr/bin/python3 "$(dirname "$0")/export_dems.py" "$THALWEG_DEMS" "$raw"
THALWEG_RAW_DEMS=$raw "$@" '[real]'
