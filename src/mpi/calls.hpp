/// All that Swell asks of MPI. runtime.cpp has these, and absent.cpp refuses them.
#pragma once

#include <cstdint>
#include <span>

namespace swell::mpi {

/// The bytes of an MPI_Comm or an MPI_Request.
using Handle = std::uintptr_t;

/// Returns MPI_COMM_WORLD.
const void* start();
void stop();
[[noreturn]] void abort(Handle ranks, int status);

Handle duplicate(const void* ranks);
/// The ranks that share memory with this one.
Handle split_by_node(Handle ranks);
void release(Handle ranks);
int rank_in(Handle ranks);
int size_of(Handle ranks);
/// Whether they are all of the job, in its order.
bool is_world(Handle ranks);
/// Has the function called when MPI is stopped, while messages can still be sent.
void at_stop(void (*function)());

void gather_all(Handle ranks, const void* own, void* all, int bytes);
void broadcast(Handle ranks, void* data, int bytes, int root);
void fold(Handle ranks, void* values, int count, int size, void (*fold)(const void*, void*));

Handle send(Handle ranks, int to, const void* data, int bytes);
Handle receive(Handle ranks, int from, void* data, int bytes);
void wait(std::span<const Handle> requests);

}  // namespace swell::mpi
