#include "swell/plan/windows.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>

namespace swell::detail {
namespace {

using Way = std::array<int, SWELL_MAX_RANK>;

// The least and the greatest place that the body touches on an axis.
Span reach(const Footprint& array, const Shape& shape, int axis) {
  Span offsets = array.written ? Span{0, 0} : Span{array.reads[0][axis], array.reads[0][axis]};
  for (const Way& read : array.reads) {
    offsets = {std::min<long>(offsets.begin, read[axis]), std::max<long>(offsets.end, read[axis])};
  }
  return {offsets.begin, offsets.end + shape.extent[axis] - 1};
}

Span bytes_of(const Footprint& array, const Shape& shape) {
  const long origin = reinterpret_cast<std::intptr_t>(array.origin);
  Span bytes{origin, origin + array.element_size};
  for (int axis = 0; axis < shape.rank; ++axis) {
    const Span places = reach(array, shape, axis);
    bytes.begin += std::min(places.begin * array.strides[axis], places.end * array.strides[axis]);
    bytes.end += std::max(places.begin * array.strides[axis], places.end * array.strides[axis]);
  }
  return bytes;
}

// Different places are different elements if each stride clears all that the smaller strides span.
bool one_to_one(const Footprint& array, const Shape& shape) {
  for (int axis = 0; axis < shape.rank; ++axis) {
    long spanned = array.element_size;
    for (int other = 0; other < shape.rank; ++other) {
      if (other != axis && std::abs(array.strides[other]) <= std::abs(array.strides[axis])) {
        spanned += std::abs(array.strides[other]) * reach(array, shape, other).size();
      }
    }
    if (reach(array, shape, axis).size() > 0 && std::abs(array.strides[axis]) < spanned) return false;
  }
  return true;
}

bool touched(const Footprint& array) { return array.written || !array.reads.empty(); }

const char* obstacle_in(std::span<const Footprint> arrays, const Shape& shape) {
  for (const Footprint& array : arrays) {
    if (!array.written || array.is_partial) continue;
    if (!one_to_one(array, shape)) return "several cells write one element of a view";
    const Span written = bytes_of(array, shape);
    for (const Footprint& other : arrays) {
      if (&other == &array || !touched(other)) continue;
      const Span bytes = bytes_of(other, shape);
      if (bytes.begin < written.end && written.begin < bytes.end) return "a written view overlaps another";
    }
  }
  return nullptr;
}

bool recurs_along_row(const Footprint& array, int rank) {
  return array.written && std::ranges::any_of(array.reads, [&](const Way& read) {
           return read[rank - 1] < 0 && std::count(read.begin(), read.end(), 0) == SWELL_MAX_RANK - 1;
         });
}

int plane_of(const Way& way, int rank) { return Footprint::plane_index(rank > 2 ? way[0] : 0, rank > 3 ? way[1] : 0); }

// Adds the window that holds the array's taps in the plane of `first`.
void add_window(Description& description, Footprint& array, const Way& first, std::span<const Way> ways) {
  const int rank = description.shape.rank, plane = plane_of(first, rank);
  array.window_of_plane[plane] = static_cast<unsigned char>(description.windows.size());
  swell_window window{.origin = array.origin,
                      .stride = {},
                      .element_size = array.element_size,
                      .kind = array.kind,
                      .access = SWELL_READ,
                      .tap_count = 0,
                      .taps = description.taps.data() + description.taps.size(),
                      .rows = nullptr,
                      .period = 0,
                      .sum = 0};
  std::ranges::copy(array.strides, window.stride);
  for (int axis = 0; axis < rank - 2; ++axis) window.origin += first[axis] * array.strides[axis];
  for (const Way& way : ways) {
    if (plane_of(way, rank) != plane) continue;
    description.taps.push_back({way[rank - 2], way[rank - 1], 1});
    ++window.tap_count;
  }
  if (array.written && plane == plane_of({}, rank)) {
    const bool reads_old = std::ranges::any_of(
        array.reads, [&](const Way& read) { return plane_of(read, rank) == plane && read >= Way{}; });
    window.access = reads_old ? SWELL_UPDATE : SWELL_PRODUCE;
  }
  description.windows.push_back(window);
}

bool add_windows(Description& description, std::span<Footprint> arrays) {
  const int rank = description.shape.rank;
  std::size_t most_taps = 0;
  for (const Footprint& array : arrays) most_taps += array.reads.size() + 1;
  description.taps.reserve(most_taps);
  description.windows.reserve(most_taps);
  std::vector<Way> ways;
  for (Footprint& array : arrays) {
    ways = array.reads;
    if (array.written) ways.emplace_back();
    const auto too_far = [](const Way& way) {
      return std::ranges::any_of(way, [](int part) { return std::abs(part) > SWELL_MAX_REACH; });
    };
    if (std::ranges::any_of(ways, too_far)) return false;
    for (auto way = ways.begin(); way != ways.end(); ++way) {
      const auto same_plane = [&](const Way& other) { return plane_of(other, rank) == plane_of(*way, rank); };
      if (std::none_of(ways.begin(), way, same_plane)) add_window(description, array, *way, ways);
    }
  }
  return description.windows.size() <= SWELL_MAX_WINDOWS;
}

}  // namespace

// A cell conflicts with the one that writes what it reads, whichever of them comes first.
std::vector<Distance> distances_in(std::span<const Footprint> arrays) {
  std::vector<Distance> distances;
  distances.reserve(16);
  for (const Footprint& array : arrays) {
    for (const Way& read : array.reads) {
      if (!array.written || read == Way{}) continue;
      distances.push_back(std::max(read, Way{-read[0], -read[1], -read[2], -read[3]}));
    }
  }
  return distances;
}

Description describe(const Shape& shape, std::span<Footprint> footprints) {
  Description description;
  description.shape = shape;
  description.obstacle = obstacle_in(footprints, shape);
  description.distances = distances_in(footprints);
  fit_to_dependences(description.shape, description.distances);
  // Without a recurrence along the row, the compiler vectorises the rows as they lie.
  if (std::ranges::none_of(footprints, [&](const Footprint& array) { return recurs_along_row(array, shape.rank); })) {
    description.shape.order = SWELL_ROW_MAJOR;
    description.shape.latency = 0;
  }
  if (description.shape.order == SWELL_ROW_MAJOR || !add_windows(description, footprints)) description.windows.clear();
  return description;
}

}  // namespace swell::detail
