#!/usr/bin/env bash
# Times swell minisweep and swell transport on as many ranks as cores against as many threads, taking turns, as the best
# of five runs. MINISWEEP_MPI_4 and MINISWEEP_MPI_16 may name Minisweep's `sweep`, built with MPI for 4 and 16 moments.
set -euo pipefail
build=${1:-$(dirname "$0")/../build}
source "$(dirname "$0")"/common.sh
ranks=(mpirun --allow-run-as-root -n "$threads")

# Prints the best figure of threads, and of ranks.
compare() {
  local best=$1 figure=$2
  shift 2
  for _ in 1 2 3 4 5; do
    "$@" | "$figure" >>"$work"/threads
    "${ranks[@]}" "$@" </dev/null | "$figure" >>"$work"/ranks
  done
  echo "$("$best" <"$work"/threads) $("$best" <"$work"/ranks)"
  rm "$work"/threads "$work"/ranks
}

echo "Minisweep on $threads cores, in GF/s."
printf '%5s%4s%4s%4s%9s%7s%7s%10s%7s\n' side ne na nm threads ranks share original ratio
while read -r side ne na nm iterations; do
  flags=(--ncell_x "$side" --ncell_y "$side" --ncell_z "$side" --ne "$ne" --na "$na")
  read -r one many < <(compare most last_field "$build"/bin/swell minisweep "${flags[@]}" --nm "$nm" --niterations "$iterations")
  peer=MINISWEEP_MPI_$nm original=-
  if [[ -v $peer ]]; then
    original=$(for split in "x --nblock_z 4" "y --nblock_z 8"; do
      "${ranks[@]}" "${!peer}" "${flags[@]}" --nproc_${split%% *} "$threads" ${split#* } </dev/null
    done | last_field | most)
  fi
  printf '%5s%4s%4s%4s%9.0f%7.0f%7s%10s%7s\n' "$side" "$ne" "$na" "$nm" "$one" "$many" "$(ratio "${many}e2" "$one" %.0f%%)" \
    "$(ratio "$original" 1 %.1f)" "$(ratio "$many" "$original" %.1f)"
done <<<$'32 64 32 16 1\n32 64 32 4 2\n32 1 32 16 20\n64 8 32 4 2'

solve_seconds() { awk -F '[":, ]+' '$2 == "seconds" { print $3 }'; }
transport() {
  read -r one many < <(compare least solve_seconds "$build"/bin/swell transport "$2" --json)
  printf '%-16s%9.3f%7.3f%7s\n' "$1" "$one" "$many" "$(ratio "${one}e2" "$many" %.0f%%)"
}

echo
echo "Transport: seconds for the whole solve."
printf '%-16s%9s%7s%7s\n' problem threads ranks share
for order in 0 3; do
  write_problem $order 1
  transport P$order "$work"/problem.toml
done
for name in takeda_rod_in kobayashi; do transport $name "$(dirname "$0")"/../examples/transport/$name.toml; done
