#!/usr/bin/env bash
# `swell tune` against a search of every configuration. Times are the commands' own. The
# ten best configurations then run five times more, in turns with the tuned and the untuned one.
set -euo pipefail
cd "$(dirname "$0")/.."
source bench/common.sh
swell=$PWD/build/bin/swell

# A configuration is: ranks, threads, and a mapping or -.
time_of() {
  local launch=()
  (($1 == 1)) || launch=(mpirun --allow-run-as-root --bind-to core -n "$1")
  SWELL_MAPPING=${3#-} OMP_NUM_THREADS=$2 "${launch[@]}" "${command[@]}" --json 2>/dev/null |
    grep -oE "\"$key\": ?[0-9.e-]+" | tail -n 1 | sed 's/.*: *//'
}

compare() {
  local name=$1 most_ranks=$2 strips=$3 tiles=$4 prefix=()
  key=$5 command=("$swell" "${@:6}")
  for ((ranks = 1; ranks <= most_ranks; ranks *= 2)); do
    for ((team = 1; team * ranks <= threads; team *= 2)); do
      for strip in $strips; do
        for tile in $tiles; do
          printf 'version = 1\nsweeps."*" = { strip = %d, tile = %d }\n' "$strip" "$tile" >"$work/$strip-$tile"
          echo "$(time_of $ranks $team "$work/$strip-$tile") $ranks $team $work/$strip-$tile"
        done
      done
    done
  done | sort -g >"$work"/all
  ((most_ranks == 1)) || prefix=(mpirun --allow-run-as-root --bind-to none -n '{ranks}')
  "$swell" tune --json -o "$work"/tuned -- "${prefix[@]}" "${command[@]}" >"$work"/pick 2>/dev/null
  field() { grep -o "\"$1\":[0-9]*" "$work"/pick | head -n 1 | cut -d: -f2; }
  { echo "$(field ranks) $(field threads) $work/tuned"; echo "1 $threads -"; head -n 10 "$work"/all | cut -d' ' -f2-; } >"$work"/finalists
  for _ in 1 2 3 4 5; do
    while read -r -u 3 configuration; do echo "$(time_of $configuration) $configuration"; done 3<"$work"/finalists
  done | sort -g >"$work"/final
  best=$(awk 'NR == 1 { print $1 }' "$work"/final)
  over_best() { ratio "$(awk -v file="$1" '$4 == file { print $1; exit }' "$work"/final)" "$best" %.2f; }
  printf '%-22s %14d %6s %5d %6s %8s\n' "$name" "$(wc -l <"$work"/all)" \
    "$(ratio "$(awk 'END { print $1 }' "$work"/all)" "$best" %.1f)" "$(field runs)" "$(over_best "$work/tuned")" "$(over_best -)"
}

printf '%-22s %14s %6s %5s %6s %8s\n' 'times over the best' configurations worst runs tuned untuned
powers="1 2 4 8 16 32"
compare minisweep "$threads" "$powers" "$powers" seconds minisweep --ncell_x 32 --ncell_y 32 --ncell_z 32 --ne 2 --na 32 --nm 4 --niterations 12
compare transport "$threads" "$powers" "$powers" seconds transport examples/transport/takeda_rod_in.toml
compare 'Wavebench Gauss-Seidel' 1 "1 2 4 8 16 32 64" "4 8 16 32 64 128 256 512" cpu wavebench --alg 2 --ncell_x 600 --ncell_y 600
