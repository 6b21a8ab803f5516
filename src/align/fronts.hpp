/// The global score of two sequences that differ little, by the diagonal transitions of Ukkonen and Myers with the
/// affine gaps of Marco-Sola and others. For each cost in turn it finds how far a path gets on each diagonal, and runs
/// of equal letters cost nothing. So the time grows with the square of the differences.
#pragma once

#include "swell/align/box.hpp"

namespace swell::align::detail {

/// Empty under a table, or as soon as it seems that more than `most_steps` would be needed. A step takes about as long
/// as one cell alone. The box is global, with no band and no open gap.
std::optional<long> score_by_fronts(const Box& box, const Scoring& scoring, double most_steps);

}  // namespace swell::align::detail
