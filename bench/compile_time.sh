#!/usr/bin/env bash
# Times swellcc beside the host compiler, on a C file with four directives and on the same file without them.
set -euo pipefail
cd "$(dirname "$0")"
swellcc=${1:-../build/bin/swellcc}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
grep -v '#pragma acc' loops.c >"$scratch/plain.c"
echo 'int main(void) { return 0; }' >"$scratch/tiny.c"

microseconds() {
  local start=${EPOCHREALTIME/[.,]/}
  "$@" -O3 -I. -DKERNELS=kernels -c -o "$scratch/out.o"
  echo $((${EPOCHREALTIME/[.,]/} - start))
}

compare() {
  local title=$1 rounds=$2 host=999999999 swell=999999999 time
  shift 2
  for ((round = 0; round < rounds; round++)); do
    time=$(microseconds "${SWELL_CC:-cc}" "$@") && ((time < host)) && host=$time
    time=$(microseconds "$swellcc" "$@") && ((time < swell)) && swell=$time
  done
  printf '%-44s%8.1f%9.1f\n' "$title" "${host}e-3" "${swell}e-3"
}

printf '\n%-44s%8s%9s\n' 'ms to compile, best of several' host swellcc
compare 'one line, no directive' 40 "$scratch/tiny.c"
compare 'four kernels, no directive' 20 "$scratch/plain.c"
compare 'four directives, -march=native' 5 loops.c -march=native
compare 'four directives, for every vector width' 5 loops.c
