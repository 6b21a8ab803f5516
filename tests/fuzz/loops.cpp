#include "fuzz/loops.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace swell::fuzz {
namespace {

constexpr int kShapes = 5;

// The planes of a deeper nest stay large enough for a few strips and chunks.
int longest_axis(int rank, int axis) {
  if (rank <= 2) return rank == 1 ? 5000 : 157;
  if (axis >= rank - 2) return rank == 3 ? 71 : 41;
  return rank == 3 ? 7 : 5;
}

int random_length(Random& random, int longest, bool tiny) {
  if (tiny) return std::min(longest, random.pick({0, 1, 1, 2, 2, 3, 5, 7}));
  const int length = random.pick({13, 16, 17, 31, 32, 33, 47, 63, 64, 65, 67, 97, 127, 128, 129, 149});
  return length <= longest && random.percent(50) ? length : random.between(longest / 3 + 1, longest);
}

std::string increment(Random& random, const Loop& loop) {
  const char sign = loop.step > 0 ? '+' : '-';
  const int stride = std::abs(loop.step);
  switch (random.between(stride == 1 ? 0 : 4, 6)) {
    case 0:
    case 1: return fmt::format("{0}{1}{1}", loop.index.text, sign);
    case 2:
    case 3: return fmt::format("{1}{1}{0}", loop.index.text, sign);
    case 4: return fmt::format("{0} = {0} {1} {2}", loop.index.text, sign, stride);
    default: return fmt::format("{} {}= {}", loop.index.text, sign, stride);
  }
}

std::string header(Random& random, const Loop& loop, const Type& size_type) {
  const std::string& index = loop.index.text;
  const std::string start = loop.declared_outside ? index : fmt::format("{} {}", loop.index.type.name, index);
  const std::string end = plus(loop.size, -loop.high_margin), last = plus(loop.size, -loop.high_margin - 1);
  const int low = loop.low_margin, stride = std::abs(loop.step);
  const bool may_pass_low = low >= stride || (!loop.index.type.is_unsigned() && !size_type.is_unsigned());
  if (loop.step < 0 && (!may_pass_low || (stride == 1 && random.percent(3))))
    return fmt::format("for ({} = {}; {}-- > {};)", start, end, index, low);
  const int form = random.between(0, 9);
  std::string test;
  if (loop.step > 0) {
    test = form < 3 && may_pass_low   ? fmt::format("{} <= {}", index, last)
           : form == 3 && stride == 1 ? fmt::format("{} != {}", index, end)
           : form == 4                ? fmt::format("{} > {}", end, index)
                                      : fmt::format("{} < {}", index, end);
  } else {
    test = form < 3                   ? fmt::format("{} > {}", index, low - 1)
           : form == 3 && stride == 1 ? fmt::format("{} != {}", index, low - 1)
                                      : fmt::format("{} >= {}", index, low);
  }
  const std::string first = loop.step > 0 ? std::to_string(low) : last;
  return fmt::format("for ({} = {}; {}; {})", start, first, test, increment(random, loop));
}

}  // namespace

std::string plus(const std::string& text, int offset) {
  return offset == 0 ? text : fmt::format("{} {} {}", text, offset < 0 ? '-' : '+', std::abs(offset));
}

Loops random_loops(Random& random) {
  Loops loops{.axes = {},
              .size_type = random.pick({kInt, kInt, kInt, kLong, kUnsigned, kSize}),
              .reach = random.pick({1, 1, 1, 2, 2, 3, 4, 5}),
              .shapes = std::vector<std::vector<int>>(kShapes)};
  const int rank = random.pick({1, 2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4});
  const bool has_margins = random.percent(65), outside = random.percent(25), mixed = random.percent(30);
  for (int axis = 0; axis < rank; ++axis) {
    const Type type =
        mixed ? random.pick({kInt, kLong, kUnsigned, kSize, kShort, rank > 1 ? kUnsignedChar : kInt}) : loops.size_type;
    Loop loop{.index = {std::string(1, "ijkl"[axis]), type, {}}, .size = fmt::format("n{}", axis)};
    loop.low_margin = has_margins ? loops.reach : random.pick({0, 0, 1});
    loop.high_margin = has_margins ? loops.reach : random.pick({0, 0, 1});
    loop.step = random.pick({1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, 2, -2, 3, -3});
    // An unsigned index cannot step below zero, except in the form `i-- > 0`, which Swell keeps serial.
    const bool is_unsigned = type.is_unsigned() || loops.size_type.is_unsigned();
    if (is_unsigned && (loop.step < -1 || random.percent(90))) loop.low_margin = std::max(loop.low_margin, -loop.step);
    loop.declared_outside = outside && random.percent(80);
    for (int shape = 0; shape < kShapes; ++shape) {
      const bool tiny = shape >= 2 && random.percent(45);
      const int size = random_length(random, longest_axis(rank, axis), tiny) + loop.low_margin + loop.high_margin;
      loops.shapes[shape].push_back(size);
      loop.largest_size = std::max(loop.largest_size, size);
    }
    loop.index.range = {0, static_cast<long double>(loop.largest_size)};
    loop.header = header(random, loop, loops.size_type);
    loops.axes.push_back(loop);
  }
  loops.constant = random.percent(10);
  if (loops.constant) loops.shapes = {2, loops.shapes[random.between(0, kShapes - 1)]};
  return loops;
}

}  // namespace swell::fuzz
