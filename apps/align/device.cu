#include "align/device.hpp"
#include "swell/swell.hpp"

namespace swell::align {

using detail::Face;
using detail::kHeld;

template <bool kIsTable>
struct StripLetters {
  const Letters* letters;
  const char* query;
  int match, mismatch, codes[kHeld];

  SWELL_ANYWHERE int operator()(int k, long at) const {
    const int code = letters->query_code(query[at]);
    return kIsTable ? letters->row(code)[codes[k]] : code == codes[k] ? match : mismatch;
  }
};

template <class T, bool kIsTable>
struct TileOnDevice {
  Tiles all;

  SWELL_ANYWHERE void operator()(int node) const {
    const Tile tile = all.tiles[node];
    const Scoring& scoring = *all.scoring;
    const detail::Costs<T> costs{T(scoring.open + scoring.extend), T(scoring.extend),
                                 all.mode == Mode::kLocal ? 0 : std::numeric_limits<T>::min()};
    const detail::Box box{{}, {}, {all.mode}, {all.mode}};
    Face<T>*const row = static_cast<Face<T>*>(all.faces) + tile.row_faces, *const held =
                                                                               static_cast<Face<T>*>(all.faces) +
                                                                               tile.column_faces;
    const auto border = [&](long i, long j) {
      const auto score = static_cast<T>(box.border(scoring, i, j));
      return Face<T>{score, score - costs.first};
    };
    for (int i = 0; tile.first_column == 0 && i <= tile.rows; ++i) row[i] = border(tile.first_row + i, 0);
    detail::Best<T> watch{0};
    StripLetters<kIsTable> letters{
        &scoring.letters, all.letters + tile.query, int(scoring.letters.highest()), int(scoring.letters.lowest()), {}};
    for (int j = 0; j < tile.columns; j += kHeld) {
      SWELL_UNROLL
      for (int k = 0; k < kHeld; ++k) {
        letters.codes[k] = j + k < tile.columns ? scoring.letters.target_code(all.letters[tile.target + j + k])
                                                : int{Letters::kTargetPadding};
        if (tile.first_row == 0) held[j + k] = border(0, tile.first_column + j + k + 1L);
      }
      const T corner = row[0].score;
      row[0].score = held[j + kHeld - 1].score;
      detail::run_strip(costs, held + j, corner, row + 1, tile.rows, letters, watch);
    }
    long best = all.mode == Mode::kLocal ? watch.best : detail::kNever;
    const int first_end = all.mode == Mode::kSemiGlobal ? 0 : tile.columns - tile.ends_target;
    for (int j = first_end; tile.ends_query && j < tile.columns; ++j) best = swell::max(best, held[j].score);
    all.bests[node] = best;
  }
};

template <class T>
void sweep_in(const Cuda& cuda, const ResidentPlan& plan, const Tiles& tiles) {
  tiles.is_table ? sweep(cuda, plan, TileOnDevice<T, true>{tiles}) : sweep(cuda, plan, TileOnDevice<T, false>{tiles});
}

void sweep_tiles(const Cuda& cuda, const ResidentPlan& plan, const Tiles& tiles) {
  tiles.is_wide ? sweep_in<long>(cuda, plan, tiles) : sweep_in<int>(cuda, plan, tiles);
}

}  // namespace swell::align
