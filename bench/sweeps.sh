#!/usr/bin/env bash
# Times swell minisweep and swell transport, as the best of three runs. Peers are programs that you have built:
#
#   PEAK          prints the FMA rate of all cores, in GF/s
#   MINISWEEP_4   Minisweep's `sweep` with OpenMP threads, built for 4 moments; MINISWEEP_16 likewise
#   SNAP          SNAP with OpenMP
set -euo pipefail
build=${1:-$(dirname "$0")/../build}
source "$(dirname "$0")"/common.sh

peak=-
if [[ -v PEAK ]]; then peak=$("$PEAK"); fi
echo "Minisweep at 32 x 32 x 32, in GF/s. The peak is $peak."
printf '%4s%4s%4s%11s%9s%12s%10s%8s\n' ne na nm "face form" "of peak" directives original ratio
while read -r ne na nm iterations; do
  flags=(--ncell_x 32 --ncell_y 32 --ncell_z 32 --ne "$ne" --na "$na")
  own=$(thrice "$build"/bin/swell minisweep "${flags[@]}" --nm "$nm" --niterations "$iterations" | last_field | most)
  directives=$(thrice "$build"/examples/minisweep_directives 32 32 32 "$ne" "$na" "$nm" | last_field | most)
  peer=MINISWEEP_$nm original=-
  if [[ -v $peer ]]; then
    original=$(for split in e octant; do "${!peer}" "${flags[@]}" --nthread_$split "$threads" || true; done | last_field | most)
  fi
  printf '%4s%4s%4s%11.0f%9s%12.0f%10s%8s\n' "$ne" "$na" "$nm" "$own" "$(ratio "${own}e2" "$peak" %.0f%%)" \
    "$directives" "$(ratio "$original" 1 %.1f)" "$(ratio "$own" "$original" %.1f)"
done <<<$'64 32 16 1\n64 32 4 2\n30 33 16 2\n30 33 4 4\n1 32 16 20\n1 33 16 20\n1 32 4 40\n1 33 4 40'

# Nanoseconds for each unknown swept: in the sweeps alone, and in the whole solve.
time_transport() {
  "$build"/bin/swell transport "$work"/problem.toml --json | awk -F '[":, ]+' '{ value[$2] = $3 } END {
    count = value["cells"] * value["groups"] * value["angles"] * value["sweeps"] / 1e9
    printf "%.3f %.3f\n", value["seconds"] / count, value["sweep_seconds"] / count }'
}

time_snap() {
  echo "&invar npey=1 npez=1 ichunk=32 nthreads=$threads nnested=1 ndimen=3 nx=32 lx=3.2 ny=32 ly=3.2 nz=32 lz=3.2
    nmom=$(($1 + 1)) nang=32 ng=16 epsi=1e-8 iitm=4 oitm=2 timedep=0 mat_opt=1 src_opt=1 fixup=$2 soloutp=0 /" >"$work"/snap.in
  (cd "$work" && "$SNAP" snap.in snap.out >/dev/null && grep '^ *Grind Time' snap.out | last_field)
}

echo
echo "Transport at 32 x 32 x 32, with 32 angles an octant and 16 groups, in ns for each unknown swept."
printf '%6s%8s%8s%8s%8s%8s\n' order fix-up sweeps solve SNAP ratio
for order in 0 3; do
  for fixup in 0 1; do
    write_problem $order $fixup
    read -r solve sweeps < <(thrice time_transport | least)
    snap=-
    if [[ -v SNAP ]]; then snap=$(time_snap $order $fixup); fi
    printf '%6s%8s%8s%8s%8s%8s\n' P$order $fixup "$sweeps" "$solve" "$(ratio "$snap" 1 %.2f)" "$(ratio "$snap" "$solve" %.1f)"
  done
done
