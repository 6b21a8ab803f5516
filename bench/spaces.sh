#!/usr/bin/env bash
# The five programs of examples/spaces against bench/by_hand.cpp, in turns, as the best of nine runs.
set -euo pipefail
cd "$(dirname "$0")/.."
source bench/common.sh

printf '%-16s %28s %28s\n' '' 'threads: Swell, by hand' 'ranks: Swell, by hand'
for problem in "product 1800" "lu 3000" "cg 1000000" "stencil 3000" "area 2000"; do
  printf '%-16s' "$problem"
  for launch in "" "mpirun --allow-run-as-root -n $threads"; do
    rm -f "$work"/{ours,theirs}
    for _ in {1..9}; do
      $launch build/examples/spaces/spaces $problem | awk '{ print $4 }' >>"$work"/ours
      $launch build/bench/swell-by-hand $problem | awk '{ print $4 }' >>"$work"/theirs
    done
    ours=$(least <"$work"/ours) theirs=$(least <"$work"/theirs)
    printf ' %12s %8s %6s' "$ours" "$theirs" "$(ratio "$ours" "$theirs" %.2f)"
  done
  echo
done
