#include "cpu/inspection.hpp"

#include <bit>
#include <climits>
#include <functional>
#include <numeric>
#include <utility>

#include "cpu/choices.hpp"

struct swell_notes {
  std::function<void(std::span<const long>)> take;
  swell::cpu::IndexCopy* indices;
};

void swell_take_notes(swell_notes* notes, const long* first, const long* end) { notes->take({first, end}); }

void swell_take_indices(swell_notes* notes, int site, long first, long end) {
  if (notes->indices && first < end) notes->indices->add(site, {first, end});
}

namespace swell::cpu {
namespace {

constexpr const char* kWritesIndices = "it writes what its indices or its branches depend on";

long part_iterations(const swell_inspected& what) {
  return settings().stress ? 7 : std::clamp(what.iterations / 32, 1024L, 1L << 17);
}

Span bytes_in(long note) {
  const long address = note & ((1L << SWELL_SIZE_SHIFT) - 1);
  return {address, address + (note >> SWELL_SIZE_SHIFT)};
}

bool run_slice(swell_slice slice, const swell_inspected& what, swell_bytes* written, Span iterations,
               swell_notes notes) {
  long room[1024];
  return slice(what.inputs, written, {room, room, std::end(room), &notes}, iterations.begin, iterations.end) != 0;
}

}  // namespace

inline Span Writers::grains_of(long note) const {
  for (const Region& region : regions_) {
    const Span bytes = shifted(overlap(bytes_in(note), region.bytes), -region.bytes.begin);
    if (bytes.size() > 0)
      return shifted({bytes.begin >> grain_bits_, ((bytes.end - 1) >> grain_bits_) + 1}, region.first_grain);
  }
  return {};
}

void Writers::take(std::span<const long> notes) {
  Stores last = stores_.empty() ? Stores{0, 0, -2, 0} : stores_.back();
  if (!stores_.empty()) stores_.pop_back();
  int iteration = iterations_;
  for (const long note : notes) {
    if (note == SWELL_ITERATION_END) {
      ++iteration;
    } else if (iteration == last.first + last.count &&
               (last.count == 1 || note == last.note + last.count * last.stride)) {
      if (last.count++ == 1) last.stride = note - last.note;
    } else {
      if (last.count > 0) stores_.push_back(last);
      last = {note, 0, iteration, 1};
    }
  }
  if (last.count > 0) stores_.push_back(last);
  iterations_ = iteration;
}

bool Writers::build(std::vector<Span> hulls) {
  // No access is wider than this, so none reaches two regions.
  constexpr long kWidest = 64;
  long edges = kWidest, grains = 0, count = 0;
  for (const Stores& run : stores_) {
    for (const Span bytes : {bytes_in(run.note), bytes_in(run.note + run.stride)}) edges |= bytes.begin | bytes.end;
    count += run.count;
  }
  grain_bits_ = std::countr_zero<unsigned long>(edges);
  std::erase_if(hulls, [](Span bytes) { return bytes.size() <= 0; });
  std::ranges::sort(hulls, {}, &Span::begin);
  for (const Span bytes : hulls) {
    if (regions_.empty() || bytes.begin > regions_.back().bytes.end + kWidest) regions_.push_back({bytes, grains});
    regions_.back().bytes = hull(regions_.back().bytes, bytes);
    grains = regions_.back().first_grain + (regions_.back().bytes.size() >> grain_bits_);
  }
  if (grains > 64 * count + 100'000 || std::max(grains, count) >= INT_MAX / kWidest) return false;

  const auto for_each_store = [&, stores = std::exchange(stores_, {})](const auto& visit) {
    for (const Stores& run : stores) {
      for (int k = 0; k < run.count; ++k) {
        for (Span own = grains_of(run.note + k * run.stride); own.size() > 0; ++own.begin)
          visit(own.begin, run.first + k);
      }
    }
  };
  bool is_shared = false;
  writers_.reserve(grains);
  prefer_huge_pages(writers_.data(), grains * static_cast<long>(sizeof(int)));
  writers_.assign(grains, -1);
  for_each_store([&](long grain, int iteration) {
    is_shared |= writers_[grain] >= 0 && writers_[grain] != iteration, writers_[grain] = iteration;
  });
  if (!is_shared) return true;
  starts_.resize(grains + 2);
  for_each_store([&](long grain, int /*iteration*/) { ++starts_[grain + 2]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  writers_.resize(starts_.back());
  for_each_store([&](long grain, int iteration) { writers_[starts_[grain + 1]++] = iteration; });
  return true;
}

inline bool Writers::are_written_by(const long* notes, std::span<const int> writers, int later) const {
  if (!starts_.empty() || regions_.size() != 1) return false;
  const long first = regions_[0].bytes.begin | 1L << (grain_bits_ + SWELL_SIZE_SHIFT);
  for (const int writer : writers) {
    const unsigned long grain = std::rotr<unsigned long>(*notes++ - first, grain_bits_);
    if (grain >= writers_.size() || writers_[grain] != writer + later) return false;
  }
  return true;
}

bool Writers::add_conflicts(std::span<const long> notes, int iteration, std::vector<int>& conflicts) const {
  for (const long note : notes) {
    const Span grains = grains_of(note);
    if (grains.size() == 0) return false;
    for (long grain = grains.begin; grain < grains.end; ++grain) {
      if (starts_.empty()) {
        conflicts.push_back(writers_[grain]);
        continue;
      }
      const std::span all(writers_.data() + starts_[grain], writers_.data() + starts_[grain + 1]);
      const auto own = std::ranges::equal_range(all, iteration);
      if (own.begin() != all.begin()) conflicts.push_back(own.begin()[-1]);
      if (own.end() != all.end()) conflicts.push_back(*own.end());
    }
  }
  return true;
}

// Along a chain, the k-th conflict of an iteration tends to follow the k-th of the one before. Such runs are kept
// whole.
class Inspection::Chainer {
 public:
  Chainer(Part& part, const Writers& writers, int first) : part_(part), writers_(writers), iteration_(first) {}

  void take(std::span<const long> notes) {
    for (;;) {
      // Most iterations only shift the one before.
      for (const std::size_t count = before_.size();
           follows_ && now_.empty() && notes.size() > count && notes[count] == SWELL_ITERATION_END && has_room() &&
           writers_.are_written_by(notes.data(), before_, repeats_ + 1);
           notes = notes.subspan(count + 1)) {
        ++repeats_, count_iteration();
      }
      const auto end = std::ranges::find(notes, SWELL_ITERATION_END);
      is_known &= writers_.add_conflicts({notes.begin(), end}, iteration_, now_);
      if (end == notes.end()) return;
      end_iteration();
      notes = {end + 1, notes.end()};
    }
  }

  void end_chain() {
    end_runs();
    if (!part_.chains.empty()) part_.chains.back().end = part_.conflicts.size();
  }

  bool is_known = true;

 private:
  [[nodiscard]] bool has_room() const { return iteration_ - part_.chains.back().first < longest_; }

  void count_iteration() {
    constexpr int kOwnCycles = 12, kCyclesEach = 2;
    part_.chains.back().cycles +=
        kOwnCycles + kCyclesEach * static_cast<int>(std::min<std::size_t>(before_.size(), 1 << 20));
    ++iteration_;
  }

  void end_runs() {
    // Where nothing writes, the writer is -1.
    for (const int first : before_) {
      if (first + repeats_ >= 0) part_.conflicts.emplace_back(std::max(first, 0), first + repeats_);
    }
    before_.clear(), repeats_ = 0;
  }

  void end_iteration() {
    follows_ = std::ranges::count(now_, iteration_ - 1) > 0;
    if (!follows_ || part_.chains.empty() || !has_room()) end_chain(), part_.chains.push_back({iteration_, 0, 0});
    if (std::ranges::equal(before_, now_, [&](int first, int other) { return other == first + repeats_ + 1; })) {
      ++repeats_;
    } else {
      end_runs(), before_.swap(now_);
    }
    now_.clear(), count_iteration();
  }

  Part& part_;
  const Writers& writers_;
  int iteration_, longest_ = settings().stress ? 3 : 256;
  std::vector<int> now_, before_;  // The latter begin runs that have gone on for `repeats_` further iterations.
  int repeats_ = 0;
  bool follows_ = false;  // The last iteration needed the one before it.
};

const char* Inspection::find_stores(const swell_inspected& what) {
  written_.assign(what.store_count, {kNothing.begin, kNothing.end});
  written_.insert(written_.end(), what.variables + what.read_count,
                  what.variables + what.read_count + what.assigned_count);
  const auto take = [&](std::span<const long> notes) { writers_.take(notes); };
  if (!run_slice(what.stores, what, written_.data(), {0, what.iterations}, {take, nullptr})) return kWritesIndices;
  for (const auto [first, end] : std::span(what.variables, what.read_count + what.assigned_count)) {
    if (swell_is_written(written_.data(), what.store_count, first, end - first))
      return "a store may reach a variable that it uses";
  }
  std::vector<Span> hulls(what.store_count);
  for (int k = 0; k < what.store_count; ++k) hulls[k] = {written_[k].first, written_[k].end};
  if (!writers_.build(hulls)) return "its stores are too scattered";
  parts_.resize(divide_up(what.iterations, part_iterations(what)));
  return nullptr;
}

const char* Inspection::find_conflicts(const swell_inspected& what, long number, int workers) {
  Part& part = parts_[number];
  const long size = part_iterations(what), first = number * size;
  Chainer chainer(part, writers_, static_cast<int>(first));
  const auto take = [&](std::span<const long> notes) { chainer.take(notes); };
  if (!run_slice(what.touches, what, written_.data(), {first, std::min(first + size, what.iterations)},
                 {take, &part.indices}))
    return kWritesIndices;
  chainer.end_chain();
  part.indices.take_copy();
  // Checking rows that lie apart takes about as long as sweeping them.
  if (workers <= 2 && part.indices.pieces() > size / 2 && !settings().stress)
    return "its indices lie in too many pieces for two threads to gain";
  return chainer.is_known ? nullptr : "a load may reach a variable that it assigns";
}

const char* Inspection::make_plan(const swell_inspected& what, int workers) {
  std::vector<int> firsts, cycles, starts = {0}, conflicts;
  for (const Part& part : parts_) {
    for (const Part::Chain& chain : part.chains) firsts.push_back(chain.first), cycles.push_back(chain.cycles);
  }
  firsts.push_back(static_cast<int>(what.iterations));
  const Buffer buffer(what.iterations * static_cast<long>(sizeof(int)));
  int* const chain_of = reinterpret_cast<int*>(buffer.data());
  for (int chain = 0; chain < std::ssize(cycles); ++chain)
    std::fill(chain_of + firsts[chain], chain_of + firsts[chain + 1], chain);

  std::vector<std::size_t> seen_by(cycles.size());
  for (Part& part : parts_) {
    const auto runs = std::exchange(part.conflicts, {});
    for (std::size_t k = 0; const Part::Chain& chain : std::exchange(part.chains, {})) {
      for (; k < chain.end; ++k) {
        for (int other = chain_of[runs[k].first]; other <= chain_of[runs[k].second]; ++other) {
          if (std::exchange(seen_by[other], starts.size()) != starts.size()) conflicts.push_back(other);
        }
      }
      if (conflicts.size() >= INT_MAX) return "it has too many dependences";
      starts.push_back(static_cast<int>(conflicts.size()));
    }
  }
  writers_ = {};
  plan_ =
      swell::make_plan(Graph({starts, conflicts}, Rows::kForward), {.workers = workers,
                                                                    .entry_cycles = 0,
                                                                    .task_cycles = settings().stress ? 400 : 128'000,
                                                                    .lanes = 1,
                                                                    .cycles = cycles});
  if (plan_.workers == 1) return "too few of its iterations are independent";
  // Rows that take turns would hide each other's latency, but defeat the prefetchers.
  for (int task = 0; task < plan_.task_count(); ++task) {
    std::vector<int> chains(plan_.names_of(task).begin(), plan_.names_of(task).end()), &bounds = bounds_.emplace_back();
    std::ranges::sort(chains);
    for (const int chain : chains) {
      !bounds.empty() && bounds.back() == firsts[chain] ? bounds.pop_back() : bounds.push_back(firsts[chain]);
      bounds.push_back(firsts[chain + 1]);
    }
  }
  return nullptr;
}

}  // namespace swell::cpu
