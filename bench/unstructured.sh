#!/usr/bin/env bash
# Times the graph form: triangular solves, sweeps on tetrahedra, and the directive on a sparse Gauss-Seidel loop.
# Configure with -DSWELL_MKL=PREFIX to have MKL as the peer of the first.
set -euo pipefail
here=$(dirname "$0")
build=${1:-$here/../build}
source "$here"/common.sh

# Gmsh takes a while, so the meshes are kept.
for size in 0.02 0.042; do
  mesh=$build/bench/part-$size.msh
  [[ -f $mesh ]] || { gmsh -3 "$here"/part.geo -clmax $size -bin -v 0 -o "$work"/part.msh && mv "$work"/part.msh "$mesh"; }
done
"$build"/bench/swell-sparse "$build"/bench/part-0.02.msh
"$build"/bench/swell-mesh-sweep "$build"/bench/part-0.042.msh

echo "Twenty symmetric sweeps under the directive, inspection included, in seconds."
printf '%5s%7s%8s%10s%7s\n' side points serial directive ratio
seconds() { thrice "$@" 2>&1 >/dev/null | awk '{ print $1 }' | least; }
while read -r side points; do
  serial=$(seconds "$build"/examples/gauss_seidel_serial "$side" "$points")
  directive=$(seconds "$build"/examples/gauss_seidel "$side" "$points")
  printf '%5s%7s%8s%10s%7s\n' "$side" "$points" "$serial" "$directive" "$(ratio "$serial" "$directive" %.2f)"
done <<<$'160 7\n104 27\n48 27'
