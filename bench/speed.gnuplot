# build/bench/swell-bench >speed.txt && gnuplot bench/speed.gnuplot >docs/speed.svg
set terminal svg size 640, 300 font "sans,13" background "white"
set title "Speed-up over the serial loop: geometric mean of four kernels, two cores"
set xlabel "side of the grid"
set logscale x 2
set yrange [0:*]
set grid
set key top left Left reverse
set style data linespoints
means = "< grep geometric speed.txt"
plot means using 1:5 title "the directive" linewidth 2 pointtype 7 linecolor "#0072b2", \
  means using 1:($5 / $7) title "the library" pointtype 6 linecolor "#009e73", \
  means using 1:($5 / $6) title "hand-tiled OpenMP" pointtype 5 linecolor "#d55e00"
