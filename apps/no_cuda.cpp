// In place of the applications' kernels, where Swell is built without CUDA. Asking for the device throws.
#include "align/device.hpp"
#include "machine/probes.hpp"
#include "minisweep/sweep.hpp"
#include "transport/grid_sweep.hpp"
#include "transport/mesh_sweep.hpp"

namespace swell {

void align::sweep_tiles(const Cuda& cuda, const ResidentPlan& /*plan*/, const Tiles& /*tiles*/) { cuda.wait(); }

void survey::measure_device(const Cuda& cuda, Machine& /*machine*/) { cuda.wait(); }

void minisweep::sweep_device(const Cuda& cuda, const Problem& /*problem*/, const Fields& /*fields*/) { cuda.wait(); }

namespace transport {

template <int N>
void sweep_grid_device(const Cuda& cuda, const Problem& /*problem*/, const Grid<N>& /*grid*/,
                       const GridSweep<N>& /*data*/) {
  cuda.wait();
}

template void sweep_grid_device(const Cuda&, const Problem&, const Grid<2>&, const GridSweep<2>&);
template void sweep_grid_device(const Cuda&, const Problem&, const Grid<3>&, const GridSweep<3>&);

void sweep_mesh_device(const Cuda& cuda, const ResidentPlan& /*plan*/, const MeshSweep& /*data*/) { cuda.wait(); }

}  // namespace transport
}  // namespace swell
