/// Scores on a GPU, in the graph form. A node is a tile of one pair, which a thread takes in strips.
#pragma once

#include "swell/align/engine.hpp"
#include "swell/cuda/graph_plan.hpp"

namespace swell::align {

struct Tile {
  long query, target;  ///< The places of its first letters.
  /// The places of its faces. Its row of tiles has a corner, and then one for each letter; its column has the latter.
  long row_faces, column_faces;
  int first_row, first_column, rows, columns;
  bool ends_query, ends_target;
};

/// All pointers are the device's.
struct Tiles {
  const Tile* tiles;
  const Scoring* scoring;
  const char* letters;
  void* faces;
  long* bests;  ///< By tile, of the cells at which a path may end.
  Mode mode;
  bool is_table;
  bool is_wide;  ///< Scores need 64 bits.
};

void sweep_tiles(const Cuda& cuda, const ResidentPlan& plan, const Tiles& tiles);

class DeviceSearch {
 public:
  /// Plans, and copies the pairs to the device. It knows no band.
  DeviceSearch(const Cuda& cuda, std::span<const Pair> pairs, const Options& options);

  void sweep() const { sweep_tiles(cuda_, *plan_, view_); }
  [[nodiscard]] std::vector<Alignment> results() const;
  [[nodiscard]] std::vector<Alignment> run() const { return sweep(), results(); }

 private:
  Cuda cuda_;
  std::vector<Alignment> on_borders_;  // The best end that lies in no tile.
  std::vector<int> pair_of_;
  DeviceBuffer tiles_, scoring_, letters_, faces_, bests_;
  std::optional<ResidentPlan> plan_;
  Tiles view_{};
};

}  // namespace swell::align
