#pragma once

#include "swell/machine/machine.hpp"
#include "swell/mpi/communicator.hpp"

namespace swell::survey {

/// This node, without its devices. Measuring its rates takes a few seconds.
Machine survey_node(bool measures);
void add_devices(Machine& machine, bool measures);
/// Counts the nodes, and times messages between rank 0 and the last rank. Collective.
void add_cluster(Machine& machine, const Communicator& ranks);

}  // namespace swell::survey
