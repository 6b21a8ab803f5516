#!/usr/bin/env bash
# The four kernels under the directive and the library, on tiny, odd and thin grids, with each compiler and vector
# width. It prints the least speed-up over the serial loop at each size: directive / library.
set -euo pipefail
cd "$(dirname "$0")/.."
source bench/common.sh
sizes=(${SIZES:-5 33 97 331 1023 4x300000 300000x4 19x60000 60000x19 3001x777})

printf '%-22s' '' && printf '%12s' "${sizes[@]}" && echo
for host in gcc:g++ clang-19:clang++-19; do
  export SWELL_CC=${host%:*} SWELL_CXX=${host#*:}
  for target in native x86-64-v3 x86-64; do
    flags=(-O3 -march=$target -ffp-contract=off -falign-functions=64 -falign-loops=32 -fopenmp -w)
    for file in batches ordered; do build/bin/swellcc "${flags[@]}" -c bench/$file.c -o "$work"/$file.o; done
    build/bin/swellcc "${flags[@]}" -DKERNELS=directive_kernels -c bench/loops.c -o "$work"/directive.o
    $SWELL_CC "${flags[@]}" -DKERNELS=serial_kernels -c bench/loops.c -o "$work"/serial.o
    printf '%s\n' library main problem tiled | xargs -P "$threads" -I{} \
      build/bin/swellc++ -std=c++20 "${flags[@]}" -c bench/{}.cpp -o "$work"/{}.o
    build/bin/swellc++ "$work"/*.o -fopenmp -lfmt -o "$work"/bench
    printf '%-22s' "$SWELL_CC $target"
    SWELL_VECTOR_BYTES=$([[ $target == x86-64-v3 ]] && echo 32 || echo 64) \
      "$work"/bench --swell-only --seconds 0.1 "${sizes[@]}" | tee -a "${LOG:-/dev/null}" | awk '
        $2 == "geometric" { printf "%12s", sprintf("%.2f/%.2f", directive, library); directive = library = 0 }
        $10 == "|" && $3 + 0 {
          if (!directive || $3 / $6 < directive) directive = $3 / $6
          if (!library || $3 / $7 < library) library = $3 / $7
        }
        END { print "" }'
  done
done
