#pragma once

#include <functional>

#include "tune/run.hpp"

namespace swell::tune {

struct Search {
  std::function<Run(const Setting&)> run;
  int processors;
  bool varies_ranks;
  Mapping start;
};

struct Result {
  std::vector<Run> layouts;  ///< Of ranks and threads, with the tiles that the search began with.
  Run untuned, tuned;        ///< Both with the best of those.
  int runs = 0;
};

/// First the ranks and threads, and then, for all sweeps at once, their strips and tiles. It makes at most 17 runs
/// besides one for each layout.
Result search(const Search& search);

/// The part of a run that tuning can change: from its first event to its last, if it has sweeps.
double seconds_of(const Run& run);

}  // namespace swell::tune
