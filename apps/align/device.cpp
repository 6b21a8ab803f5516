#include "align/device.hpp"

#include <climits>
#include <cmath>
#include <map>
#include <numeric>

#include "common/memory.hpp"

namespace swell::align {
namespace {

using detail::kHeld;

// Small enough to give every thread several tiles, and a long pair a wide front.
long side_of(std::span<const Pair> pairs, const Cuda& cuda) {
  const double threads = 16.0 * kFrontThreads * properties_of(cuda).multiprocessors;
  double cells = 0;
  for (const auto [query, target] : pairs)
    cells += static_cast<double>(query.size()) * static_cast<double>(target.size());
  return round_up(std::lround(std::clamp(std::sqrt(cells / threads), 64.0, 512.0)), kHeld);
}

struct Layout {
  std::vector<Tile> tiles;
  std::vector<int> starts = {0}, needs;
  std::string letters;
  long faces = 0;

  // A sequence that many pairs have is copied once.
  long place_of(std::string_view sequence) {
    const auto [known, is_new] = places.try_emplace({sequence.data(), sequence.size()}, std::ssize(letters));
    if (is_new) letters += sequence;
    return known->second;
  }

  void add(const Pair& pair, long side) {
    const long rows = std::ssize(pair.query), columns = std::ssize(pair.target), across = divide_up(columns, side);
    const long query = place_of(pair.query), target = place_of(pair.target), column_faces = faces;
    faces += round_up(columns, kHeld);
    if (std::ssize(tiles) + divide_up(rows, side) * across > INT_MAX / 2)
      throw std::runtime_error("the pairs are too long for a GPU's plan");
    for (long i = 0; i < rows; i += side) {
      const long height = std::min(side, rows - i);
      for (long j = 0; j < columns; j += side) {
        if (i > 0) needs.push_back(static_cast<int>(std::ssize(tiles) - across));
        if (j > 0) needs.push_back(static_cast<int>(std::ssize(tiles) - 1));
        starts.push_back(static_cast<int>(needs.size()));
        tiles.push_back({query + i, target + j, faces, column_faces + j, static_cast<int>(i), static_cast<int>(j),
                         static_cast<int>(height), static_cast<int>(std::min(side, columns - j)), i + side >= rows,
                         j + side >= columns});
      }
      faces += height + 1;
    }
  }

  std::map<std::pair<const char*, std::size_t>, long> places;
};

template <class T>
DeviceBuffer copy_of(const Cuda& cuda, const T* values, std::size_t count) {
  DeviceBuffer buffer(cuda, static_cast<long>(count * sizeof(T)));
  buffer.upload(values);
  return buffer;
}

}  // namespace

DeviceSearch::DeviceSearch(const Cuda& cuda, std::span<const Pair> pairs, const Options& options)
    : cuda_(cuda), on_borders_(pairs.size()) {
  const Mode mode = options.mode;
  const long side = side_of(pairs, cuda);
  // Neighbouring threads should take equally long.
  std::vector<int> order(pairs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(),
                    [&](int k) { return std::pair(pairs[k].query.size(), pairs[k].target.size()); });
  Layout layout;
  bool is_wide = false;
  for (const int k : order) {
    const detail::Box box{pairs[k].query, pairs[k].target, {mode}, {mode}};
    const long rows = box.rows(), columns = box.columns();
    on_borders_[k].score = mode != Mode::kGlobal || columns == 0 ? box.border(options.scoring, rows, 0)
                           : rows == 0                           ? box.border(options.scoring, 0, columns)
                                                                 : detail::kNever;
    const Scoring& scoring = options.scoring;
    is_wide |= 3 * scoring.open + (rows + columns + 2 * kHeld) *
                                      std::max({scoring.extend, scoring.letters.highest(), -scoring.letters.lowest()}) >
               INT_MAX / 2;
    layout.add(pairs[k], side);
    pair_of_.resize(layout.tiles.size(), k);
  }
  const long face_bytes = layout.faces * (is_wide ? 16 : 8), best_bytes = std::ssize(layout.tiles) * 8;
  app::require_device(
      static_cast<double>(face_bytes + best_bytes + layout.letters.size() + layout.tiles.size() * sizeof(Tile)), cuda);
  tiles_ = copy_of(cuda, layout.tiles.data(), layout.tiles.size()), scoring_ = copy_of(cuda, &options.scoring, 1);
  letters_ = copy_of(cuda, layout.letters.data(), layout.letters.size());
  faces_ = DeviceBuffer(cuda, face_bytes), bests_ = DeviceBuffer(cuda, best_bytes);
  plan_.emplace(cuda, make_plan(Graph({layout.starts, layout.needs}, Rows::kLower),
                                options_for(cuda, {.node_cycles = static_cast<int>(side * side)})));
  view_ = {reinterpret_cast<const Tile*>(tiles_.data()),
           reinterpret_cast<const Scoring*>(scoring_.data()),
           reinterpret_cast<const char*>(letters_.data()),
           faces_.data(),
           reinterpret_cast<long*>(bests_.data()),
           mode,
           options.scoring.letters.is_table(),
           is_wide};
}

std::vector<Alignment> DeviceSearch::results() const {
  std::vector<long> bests(pair_of_.size());
  bests_.download(bests.data());
  std::vector<Alignment> results = on_borders_;
  for (std::size_t k = 0; k < bests.size(); ++k)
    results[pair_of_[k]].score = std::max(results[pair_of_[k]].score, bests[k]);
  return results;
}

}  // namespace swell::align
