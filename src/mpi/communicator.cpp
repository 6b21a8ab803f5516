#include "swell/mpi/communicator.hpp"

#include <omp.h>
#include <sched.h>

#include <cmath>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include "cpu/choices.hpp"
#include "mpi/timeline.hpp"
#include "swell/core/buffer.hpp"
#include "swell/core/text.hpp"
#include "swell/machine/mapping.hpp"
#include "swell/trace/trace.hpp"

namespace swell {
namespace {

// MPI counts in ints.
constexpr long kMostBytes = 1L << 30;

struct Neighbour {
  int rank;
  cpu_set_t processors;
};

// Without a launcher, starting MPI takes longer than most small problems do.
bool has_fellow_ranks() {
  const auto number = [](const char* variable) { return std::getenv(variable) ? std::atol(std::getenv(variable)) : 0; };
  for (const char* size : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (number(size) > 0) return number(size) > 1;
  }
  return std::getenv("PMIX_RANK") || std::getenv("PMI_RANK");
}

int process_threads() {
  const int processors = detected_machine().processors;
  return this_mapping().threads > 0 ? std::min(processors, this_mapping().threads) : processors;
}

// Each rank plans for itself, and a launcher does not pass every variable on to other nodes.
void require_same_settings(const Communicator& ranks) {
  const Units& network = this_machine()[Level::kCluster];
  const auto digest = static_cast<unsigned>(std::hash<std::string>()(
      text_of(to_toml(this_mapping()), network.latency, ' ', network.bandwidth, ' ', trace::is_on)));
  if (ranks.maximum(digest) != -ranks.maximum(-static_cast<double>(digest)))
    throw std::runtime_error(
        "the ranks differ in SWELL_MAPPING, SWELL_MACHINE or SWELL_TRACE; with mpirun, pass them by -x");
}

std::string words_of(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "an exception of an unknown type";
  }
}

}  // namespace

struct Communicator::State {
  std::optional<mpi::Handle> handle;
  int rank = 0, rank_on_node = 0, ranks_on_node = 1;
  std::vector<int> nodes = {0};
  int most_threads = process_threads(), least_threads = 0;
  std::optional<int> failed_rank;
  Buffer scratch;
  long scratch_bytes = 0;

  ~State() {
    if (handle) mpi::release(*handle);
  }

  // Returns the first rank of the node.
  int meet_neighbours(mpi::Handle node) {
    rank_on_node = mpi::rank_in(node), ranks_on_node = mpi::size_of(node);
    Neighbour own{rank, {}};
    sched_getaffinity(0, sizeof own.processors, &own.processors);
    std::vector<Neighbour> all(ranks_on_node);
    mpi::gather_all(node, &own, all.data(), sizeof own);
    int sharers = 0;
    for (Neighbour& other : all) {
      CPU_AND(&other.processors, &other.processors, &own.processors);
      sharers += CPU_COUNT(&other.processors) > 0;
    }
    if (!std::getenv("OMP_NUM_THREADS"))
      most_threads = std::clamp(detected_machine().processors / std::max(sharers, 1), 1, most_threads);
    return all[0].rank;
  }
};

Communicator::Communicator() : state_(std::make_shared<State>()) { state_->least_threads = threads(); }

Communicator Communicator::duplicate(const void* handle) {
  Communicator made;
  State& state = *made.state_;
  const mpi::Handle own = state.handle.emplace(mpi::duplicate(handle)), node = mpi::split_by_node(own);
  state.rank = mpi::rank_in(own);
  const int first = state.meet_neighbours(node);
  mpi::release(node);
  state.nodes.resize(mpi::size_of(own));
  mpi::gather_all(own, &first, state.nodes.data(), sizeof first);
  state.least_threads = static_cast<int>(-made.maximum(-made.threads()));
  require_same_settings(made);
  if (trace::is_on) mpi::share_timeline(handle, own);
  return made;
}

int Communicator::rank() const { return state_->rank; }
int Communicator::size() const { return static_cast<int>(state_->nodes.size()); }
std::span<const int> Communicator::nodes() const { return state_->nodes; }
int Communicator::rank_on_node() const { return state_->rank_on_node; }
int Communicator::ranks_on_node() const { return state_->ranks_on_node; }
int Communicator::threads() const { return std::min(omp_get_max_threads(), state_->most_threads); }
int Communicator::least_threads() const { return state_->least_threads; }
std::optional<int> Communicator::failed_rank() const { return state_->failed_rank; }

void Communicator::fold_bytes(void* values, long count, int size, void (*pair)(const void*, void*)) const {
  for (long first = 0, most = divide_up(kMostBytes, size); first < count && state_->handle; first += most) {
    const trace::Scope event("message", "fold", {"bytes", count * size});
    mpi::fold(*state_->handle, static_cast<char*>(values) + first * size,
              static_cast<int>(std::min(count - first, most)), size, pair);
  }
}

double Communicator::sum(ReproducibleSum own) const { return sum(std::vector{own})[0]; }

std::vector<double> Communicator::sum(std::vector<ReproducibleSum> own) const {
  fold(std::span(own), std::plus());
  std::vector<double> totals(own.size());
  std::ranges::transform(own, totals.begin(), &ReproducibleSum::value);
  return totals;
}

double Communicator::maximum(double own) const {
  fold(std::span(&own, 1), [](double a, double b) { return a >= b || std::isnan(a) ? a : b; });
  return own;
}

void Communicator::together(const std::function<void()>& work) const {
  std::exception_ptr failure;
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
  }
  state_->failed_rank.reset();
  const auto first = static_cast<int>(-maximum(failure ? -rank() : -size()));
  if (first == size()) return;
  state_->failed_rank = first;
  std::array<char, 1024> words{};
  if (failure) words_of(failure).copy(words.data(), words.size() - 1);
  if (state_->handle) mpi::broadcast(*state_->handle, words.data(), words.size(), first);
  if (failure) std::rethrow_exception(failure);
  throw std::runtime_error(std::string("rank ").append(std::to_string(first)).append(": ").append(words.data()));
}

void Communicator::abort(int status) const {
  if (state_->handle) mpi::abort(*state_->handle, status);
  std::exit(status);
}

std::byte* Communicator::scratch(long bytes) const {
  if (bytes > state_->scratch_bytes) {
    state_->scratch = Buffer(bytes), state_->scratch_bytes = bytes;
    std::memset(state_->scratch.data(), 0, bytes);
  }
  return state_->scratch.data();
}

void Messages::send(const Communicator& ranks, int to, std::span<const std::byte> bytes) {
  const trace::Scope event("message", "send", {"to", to}, {"bytes", std::ssize(bytes)});
  for (long first = 0; first < std::ssize(bytes); first += kMostBytes) {
    const auto count = static_cast<int>(std::min(std::ssize(bytes) - first, kMostBytes));
    requests_.push_back(mpi::send(ranks.state_->handle.value_or(0), to, &bytes[first], count));
  }
}

void Messages::receive(const Communicator& ranks, int from, std::span<std::byte> bytes) {
  for (long first = 0; first < std::ssize(bytes); first += kMostBytes) {
    const auto count = static_cast<int>(std::min(std::ssize(bytes) - first, kMostBytes));
    requests_.push_back(mpi::receive(ranks.state_->handle.value_or(0), from, &bytes[first], count));
  }
}

void Messages::wait() {
  if (requests_.empty()) return;
  const trace::Scope event("message", "wait", {"messages", std::ssize(requests_)});
  mpi::wait(requests_);
  requests_.clear();
}

World::World() {
  if (has_fellow_ranks()) {
    const void* const world = mpi::start();
    has_started_ = true;
    ranks_ = Communicator::duplicate(world);
  }
  if (has_started_ || !cpu::settings().stress) omp_set_num_threads(ranks_.threads());
}

World::~World() {
  // With an exception under way the other ranks may be waiting for this one, and only its exit ends the job.
  if (has_started_ && std::uncaught_exceptions() == 0) mpi::stop();
}

}  // namespace swell
