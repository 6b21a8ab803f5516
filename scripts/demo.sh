#!/usr/bin/env bash
# Builds one example with and without Swell, and compares the two programs.
set -euo pipefail
cd "$(dirname "$0")/.."

build=${1:-build}
example=examples/relax.c
flags=(-O3 -march=native -ffp-contract=off)
show() { echo "\$ $*" && "$@"; }

mkdir -p "$build"/demo
show "${SWELL_CC:-cc}" "${flags[@]}" $example -o "$build"/demo/serial
show "$build"/bin/swellcc "${flags[@]}" --swell-report $example -o "$build"/demo/swell
read -r _ serial_hash serial_seconds _ < <("$build"/demo/serial)
read -r _ swell_hash swell_seconds _ < <("$build"/demo/swell)

printf '\n%-8s hash %s  %s s\n' serial "$serial_hash" "$serial_seconds"
printf '%-8s hash %s  %s s\n' swell "$swell_hash" "$swell_seconds"
if [[ $serial_hash != "$swell_hash" ]]; then
  echo "The results differ." >&2
  exit 1
fi
awk -v a="$serial_seconds" -v b="$swell_seconds" 'BEGIN { printf "Equal results, %.1f times as fast.\n", a / b }'
