#include "common/ranks.hpp"

#include <fmt/core.h>
#include "swell/io/error.hpp"

namespace swell::app {

Sizes RankOptions::fixed(const Communicator& ranks, int axes) const {
  Sizes along{1, 1, 1, 1};
  if (ranks.size() == 1) return along;
  if (axes == 2 && y > 1) throw io::InputError("--nproc_y: a problem in two dimensions is split only along x");
  const long along_y = axes == 2 ? 1 : y, taken = std::max<long>(x, 1) * std::max(along_y, 1L);
  if (x > 0 && along_y > 0 ? taken != ranks.size() : ranks.size() % taken != 0)
    throw io::InputError(
        fmt::format("--nproc_x times --nproc_y must be the number of ranks, which is {}", ranks.size()));
  along[axes - 2] = along_y, along[axes - 1] = x;
  return along;
}

Kba RankOptions::kba(long cost, bool is_on_device) const {
  // Two vectors of eight in each cycle of 3 GHz.
  constexpr double kOperationSeconds = 1 / (16 * 3e9);
  return {.slabs = slabs,
          .overlaps = overlaps != 0,
          .costs = is_on_device ? KbaCosts::of_device()
                                : KbaCosts{.point_seconds = static_cast<double>(cost) * kOperationSeconds}};
}

void RootStream::flush(const Spans& cells) {
  constexpr long kMostValues = 1 << 20;
  const Communicator& ranks = decomposition_.communicator();
  const long thickness = divide_up(kMostValues, cell_count(cells) / cells[0].size());
  for (Spans slab = cells; slab[0].begin < cells[0].end; slab[0].begin = slab[0].end) {
    slab[0].end = std::min(slab[0].begin + thickness, cells[0].end);
    layers_.resize(ranks.rank() == 0 ? cell_count(slab) : 0);
    routes_.copy(Storage::of(own_.data(), overlap(cells, decomposition_.own())), Storage::of(layers_.data(), slab),
                 slab);
    on_root(ranks, [&] { write_(layers_); });
  }
}

void RootStream::flush(std::span<const long> places, long count) {
  // Adding -0 changes no number.
  layers_.assign(count, -0.0);
  for (std::size_t k = 0; k < places.size(); ++k) layers_[places[k]] = own_[k];
  decomposition_.communicator().fold(std::span(layers_), std::plus());
  on_root(decomposition_.communicator(), [&] { write_(layers_); });
}

void as_one_process(const Communicator& ranks, const std::function<void()>& work) {
  on_root(ranks, [&] {
    if (ranks.size() > 1) throw io::InputError("this command runs on the threads of one process, not on ranks");
    work();
  });
}

void on_root(const Communicator& ranks, const std::function<void()>& work) {
  ranks.together([&] {
    if (ranks.rank() == 0) work();
  });
}

}  // namespace swell::app
