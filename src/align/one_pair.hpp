/// The alignment of one pair, in memory that grows with its length alone.
#pragma once

#include "align/box_sweep.hpp"

namespace swell::align::detail {

Box box_of(const Pair& pair, const Options& options);

Alignment align_box(const BoxSweeper& sweeper, Box box, bool traces);

}  // namespace swell::align::detail
