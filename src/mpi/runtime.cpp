#include <mpi.h>

#include <cstdlib>
#include <stdexcept>
#include <vector>

#include "mpi/calls.hpp"

namespace swell::mpi {
namespace {

// A pointer in some libraries, and an int in others.
template <class To, class From>
To converted(From from) {
  if constexpr (std::is_pointer_v<To> || std::is_pointer_v<From>) {
    return reinterpret_cast<To>(from);
  } else {
    return static_cast<To>(from);
  }
}

MPI_Comm native(Handle ranks) { return converted<MPI_Comm>(ranks); }

// MPI passes no context to a user's operation.
thread_local void (*current_fold)(const void*, void*);

void fold_elements(void* earlier, void* later, int* count, MPI_Datatype* type) {
  int size = 0;
  MPI_Type_size(*type, &size);
  for (long k = 0; k < *count; ++k)
    current_fold(static_cast<char*>(earlier) + k * size, static_cast<char*>(later) + k * size);
}

}  // namespace

const void* start() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  static const MPI_Comm world = MPI_COMM_WORLD;  // NOLINT(misc-misplaced-const)
  return static_cast<const void*>(&world);
}

void stop() { MPI_Finalize(); }

void abort(Handle ranks, int status) {
  MPI_Abort(native(ranks), status);
  std::_Exit(status);
}

Handle duplicate(const void* ranks) {
  int runs = 0;
  MPI_Initialized(&runs);
  MPI_Comm theirs = *static_cast<const MPI_Comm*>(ranks), own = MPI_COMM_NULL;
  if (!runs || theirs == MPI_COMM_NULL)
    throw std::invalid_argument(runs ? "swell: the communicator is MPI_COMM_NULL" : "swell: MPI has not been started");
  if (MPI_Comm_dup(theirs, &own) != MPI_SUCCESS) throw std::runtime_error("swell: MPI_Comm_dup failed");
  MPI_Comm_set_errhandler(own, MPI_ERRORS_ARE_FATAL);
  return converted<Handle>(own);
}

Handle split_by_node(Handle ranks) {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(native(ranks), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  return converted<Handle>(node);
}

void release(Handle ranks) {
  int has_stopped = 0;
  MPI_Finalized(&has_stopped);
  if (MPI_Comm own = native(ranks); !has_stopped) MPI_Comm_free(&own);
}

int rank_in(Handle ranks) {
  int rank = 0;
  MPI_Comm_rank(native(ranks), &rank);
  return rank;
}

int size_of(Handle ranks) {
  int size = 0;
  MPI_Comm_size(native(ranks), &size);
  return size;
}

bool is_world(Handle ranks) {
  int likeness = MPI_UNEQUAL;
  MPI_Comm_compare(native(ranks), MPI_COMM_WORLD, &likeness);
  return likeness == MPI_CONGRUENT;
}

// MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF.
void at_stop(void (*function)()) {
  const auto call = [](MPI_Comm /*ranks*/, int /*key*/, void* value, void* /*state*/) {
    return reinterpret_cast<void (*)()>(value)(), MPI_SUCCESS;
  };
  int key = 0;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, call, &key, nullptr);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, reinterpret_cast<void*>(function));
}

void gather_all(Handle ranks, const void* own, void* all, int bytes) {
  MPI_Allgather(own, bytes, MPI_BYTE, all, bytes, MPI_BYTE, native(ranks));
}

void broadcast(Handle ranks, void* data, int bytes, int root) { MPI_Bcast(data, bytes, MPI_BYTE, root, native(ranks)); }

void fold(Handle ranks, void* values, int count, int size, void (*fold)(const void*, void*)) {
  MPI_Datatype element = MPI_DATATYPE_NULL;
  MPI_Op operation = MPI_OP_NULL;
  MPI_Type_contiguous(size, MPI_BYTE, &element);
  MPI_Type_commit(&element);
  MPI_Op_create(fold_elements, /*commute=*/0, &operation);
  current_fold = fold;
  MPI_Allreduce(MPI_IN_PLACE, values, count, element, operation, native(ranks));
  MPI_Op_free(&operation);
  MPI_Type_free(&element);
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): the caller waits.
Handle send(Handle ranks, int to, const void* data, int bytes) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Isend(data, bytes, MPI_BYTE, to, 0, native(ranks), &request);
  return converted<Handle>(request);
}

Handle receive(Handle ranks, int from, void* data, int bytes) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(data, bytes, MPI_BYTE, from, 0, native(ranks), &request);
  return converted<Handle>(request);
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

void wait(std::span<const Handle> requests) {
  std::vector<MPI_Request> all;
  for (const Handle request : requests) all.push_back(converted<MPI_Request>(request));
  MPI_Waitall(static_cast<int>(all.size()), all.data(), MPI_STATUSES_IGNORE);
}

}  // namespace swell::mpi
