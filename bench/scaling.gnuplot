# mpirun -n 2 build/bench/swell-scaling >scaling.txt && gnuplot bench/scaling.gnuplot >docs/scaling.svg
set terminal svg size 640, 360 font "sans,13" background "white"
set title "Minisweep across ranks: predicted, not measured"
set xlabel "ranks"
set ylabel "efficiency, %"
set logscale x
set yrange [0:100]
set grid
set key bottom left
set style data linespoints
plot "scaling.txt" using 1:(100 * $2) title "16 x 16 x 128 cells on each rank", \
  "" using 1:(100 * $3) title "1000^3 cells in all", "" using 1:(100 * $4) title "400^3 cells in all"
