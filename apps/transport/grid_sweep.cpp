#include "transport/grid_sweep.hpp"

#include "transport/grid_kernel.hpp"

namespace swell::transport {

template <int kBytes, int N>
void sweep_grid_variant(const Problem& problem, const Grid<N>& grid, const GridSweep<N>& data) {
  sweep_grid_on(Cpu{.cost = cost_of(data.moments)}, problem, grid, data);
}

template void sweep_grid_variant<kVectorBytes>(const Problem&, const Grid<2>&, const GridSweep<2>&);
template void sweep_grid_variant<kVectorBytes>(const Problem&, const Grid<3>&, const GridSweep<3>&);

}  // namespace swell::transport
