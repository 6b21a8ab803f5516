#include "swell/swell.hpp"
#include "transport/mesh_kernel.hpp"

namespace swell::transport {

struct TetOnDevice {
  MeshSweep data;

  SWELL_ANYWHERE void operator()(int graph, int cell) const {
    for (int lane = 0; lane < data.block; ++lane) TetSolve<double, 0>(data, graph, cell, lane).run();
  }
};

void sweep_mesh_device(const Cuda& cuda, const ResidentPlan& plan, const MeshSweep& data) {
  sweep(cuda, plan, TetOnDevice{data});
}

}  // namespace swell::transport
