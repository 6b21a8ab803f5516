#!/usr/bin/env bash
# What SWELL_TRACE adds, in turns, as the best of 21 runs: to the time that a program reports for its sweeps, and to
# that of the whole process, which also writes the file.
set -euo pipefail
cd "$(dirname "$0")/.."
source bench/common.sh

compare() {
  local name=$1 field=$2
  rm -f "$work"/{on,off}
  for _ in {1..21}; do
    for mode in on off; do
      start=$EPOCHREALTIME
      own=$(SWELL_TRACE=$([[ $mode == off ]] || echo "$work"/run.json) "${@:3}" | awk -v k="$field" '{ print $k }')
      awk -v a="$start" -v b="$EPOCHREALTIME" -v own="$own" 'BEGIN { print own, b - a }' >>"$work"/$mode
    done
  done
  best() { cut -d' ' -f"$2" "$work/$1" | least; }
  printf '%-28s %7s %8s\n' "$name" "$(ratio "$(best on 1)" "$(best off 1)" %.3f)" "$(ratio "$(best on 2)" "$(best off 2)" %.3f)"
}

sed 's/SWEEPS = 5/SWEEPS = 60/' examples/relax.c >"$work"/large.c
sed 's/SIDE = 4000, SWEEPS = 5/SIDE = 200, SWEEPS = 15000/' examples/relax.c >"$work"/small.c
for size in large small; do build/bin/swellcc -O3 -march=native "$work"/$size.c -o "$work"/$size; done
printf '%-28s %7s %8s\n' 'traced over untraced' sweeps process
compare '9-point, 4000 x 4000' 3 "$work"/large
compare '9-point, 200 x 200' 3 "$work"/small
compare Minisweep 8 build/bin/swell minisweep --ncell_x 32 --ncell_y 32 --ncell_z 32 --ne 16 --na 32 --niterations 4
compare 'stencil in spaces' 4 build/examples/spaces/spaces stencil 3000
