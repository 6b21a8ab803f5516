#pragma once

#include "mpi/calls.hpp"

namespace swell::mpi {

/// If these are all the ranks of the job, their events go to rank 0 when MPI stops. `ranks` is a duplicate of `handle`.
/// Collective.
void share_timeline(const void* handle, Handle ranks);

}  // namespace swell::mpi
