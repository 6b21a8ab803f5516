// In place of runtime.cpp, where Swell is built without MPI.
#include <stdexcept>

#include "mpi/calls.hpp"

namespace swell::mpi {
namespace {

[[noreturn]] void refuse() {
  throw std::runtime_error("this build of Swell has no MPI back end, so it runs as one process");
}

}  // namespace

const void* start() { refuse(); }
void stop() {}
void abort(Handle /*ranks*/, int /*status*/) { refuse(); }
Handle duplicate(const void* /*ranks*/) { refuse(); }
Handle split_by_node(Handle /*ranks*/) { refuse(); }
void release(Handle /*ranks*/) {}
int rank_in(Handle /*ranks*/) { refuse(); }
int size_of(Handle /*ranks*/) { refuse(); }
bool is_world(Handle /*ranks*/) { refuse(); }
void at_stop(void (* /*function*/)()) { refuse(); }
void gather_all(Handle /*ranks*/, const void* /*own*/, void* /*all*/, int /*bytes*/) { refuse(); }
void broadcast(Handle /*ranks*/, void* /*data*/, int /*bytes*/, int /*root*/) { refuse(); }
void fold(Handle /*ranks*/, void* /*values*/, int /*count*/, int /*size*/, void (* /*fold*/)(const void*, void*)) {
  refuse();
}
Handle send(Handle /*ranks*/, int /*to*/, const void* /*data*/, int /*bytes*/) { refuse(); }
Handle receive(Handle /*ranks*/, int /*from*/, void* /*data*/, int /*bytes*/) { refuse(); }
void wait(std::span<const Handle> /*requests*/) { refuse(); }

}  // namespace swell::mpi
