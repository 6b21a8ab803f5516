# What the scripts that time the swell command share.
threads=${OMP_NUM_THREADS:-$(nproc)}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

thrice() { "$@" && "$@" && "$@"; }
last_field() { awk '{ print $NF }'; }
most() { sort -g | tail -n 1; }
least() { sort -g | head -n 1; }
# A dash where there is no peer.
ratio() { awk -v a="$1" -v b="$2" -v form="$3" 'BEGIN { if (a + 0 && b + 0) printf form, a / b; else printf "-" }'; }

# Two materials with full scattering matrices, and a source in the middle.
write_problem() {
  awk -v order="$1" -v fixup="$2" 'BEGIN {
    for (k = 0; k < 3; k++) print "mesh." substr("xyz", k + 1, 1) " = { edges = [0, 3.2], cells = 32 }"
    print "quadrature = { type = \"product\", polar = 4, azimuthal = 8 }"
    print "solver = { method = \"source-iteration\", fixup = " (fixup ? "true" : "false") " }"
    for (g = 0; g < 16; g++) ones = ones "1, "
    print "regions = [{ material = \"m1\" },"
    print "  { material = \"m2\", x = [0.8, 2.4], y = [0.8, 2.4], z = [0.8, 2.4], source = [" ones "] }]"
    for (m = 1; m <= 2; m++) {
      printf "[materials.m%d]\ntotal = [", m
      for (g = 0; g < 16; g++) printf "%g, ", m + g / 100
      for (l = 0; l <= order; l++) {
        printf "]\nscatter%s = [", l ? "_p" l : ""
        for (g = 0; g < 256; g++)
          printf "%s%g%s", g % 16 ? "" : "[", m * (g % 17 ? 0.02 : 0.25) * 0.3 ^ l, g % 16 == 15 ? "], " : ", "
      }
      print "]"
    }
  }' >"$work"/problem.toml
}
