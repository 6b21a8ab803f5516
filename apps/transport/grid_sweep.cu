#include "transport/grid_kernel.hpp"

namespace swell::transport {

template <int N>
void sweep_grid_device(const Cuda& cuda, const Problem& problem, const Grid<N>& grid, const GridSweep<N>& data) {
  sweep_grid_on(cuda, problem, grid, data);
}

template void sweep_grid_device(const Cuda&, const Problem&, const Grid<2>&, const GridSweep<2>&);
template void sweep_grid_device(const Cuda&, const Problem&, const Grid<3>&, const GridSweep<3>&);

}  // namespace swell::transport
