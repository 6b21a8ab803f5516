/// Swell across the ranks of MPI. Link Swell::mpi.
#pragma once

#include <mpi.h>

#include "swell/mpi/cells.hpp"
#include "swell/mpi/faces.hpp"
#include "swell/mpi/graph.hpp"

namespace swell {

/// A duplicate of the caller's communicator, so Swell's messages never meet the caller's. Collective.
inline Communicator communicator(MPI_Comm ranks) { return Communicator::duplicate(static_cast<const void*>(&ranks)); }

}  // namespace swell
