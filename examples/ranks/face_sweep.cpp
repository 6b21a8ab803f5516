// Particles stream into an absorbing cube, by the step scheme. docs/ranks.md walks through it.
#include <cstdio>
#include <swell/mpi.hpp>

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const swell::Grid<3> grid{{30, 40, 50}, swell::all_directions(3)};
  const swell::Faces<double> faces{.groups = 16};
  const swell::Mpi mpi{swell::Partition<3>(swell::communicator(MPI_COMM_WORLD), grid, faces)};
  const swell::Share<3> share = mpi.partition.share();

  swell::Array<double> flux(faces, share.cells());
  const auto body = [flux = flux.field()](const auto& cell) {
    cell.sum(flux, cell.index, [](const auto& point) {
      const auto psi = (point.face(0) + point.face(1) + point.face(2)) / (3 + 0.01 * (1 + point.group()));
      point.face(0) = point.face(1) = point.face(2) = psi;
      return psi / 8;
    });
  };
  sweep(mpi, grid, faces, body, swell::Boundary{[](const auto& point, int axis) { point.face(axis) = 1.0; }});

  if (const swell::Place<3> centre{15, 20, 25}; share.contains(centre))
    std::printf("flux at the centre %.15f\n", flux(share.index_of(centre), 0));
  MPI_Finalize();
}
