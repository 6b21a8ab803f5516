#include "swell/mpi/routes.hpp"

#include <cstring>
#include <utility>

namespace swell {
namespace {

Spans moved(Spans box, const Sizes& by) {
  for (int axis = 0; axis < SWELL_MAX_RANK; ++axis) box[axis] = shifted(box[axis], by[axis]);
  return box;
}

// The cells of a box within a storage. Axes of one cell are dropped, and the others come last.
struct Walk {
  std::byte* first;
  Sizes counts{1, 1, 1, 1}, strides{};

  Walk(const Storage& storage, const Spans& box) : first(storage.data) {
    long stride = storage.element_bytes;
    for (int axis = SWELL_MAX_RANK - 1, kept = axis; axis >= 0; stride *= storage.box[axis--].size()) {
      first += (box[axis].begin - storage.box[axis].begin) * stride;
      if (box[axis].size() > 1) counts[kept] = box[axis].size(), strides[kept--] = stride;
    }
  }
  [[nodiscard]] std::byte* row(long i, long j, long k) const {
    return first + i * strides[0] + j * strides[1] + k * strides[2];
  }
};

void copy_row(const std::byte* from, long from_stride, std::byte* to, long to_stride, long count, long size) {
  const auto one_by_one = [&](auto bytes) {
    for (long k = 0; k < count; ++k) std::memcpy(to + k * to_stride, from + k * from_stride, bytes);
  };
  if (from_stride == size && to_stride == size) {
    std::memcpy(to, from, count * size);
  } else if (size == sizeof(double)) {
    one_by_one(std::integral_constant<std::size_t, sizeof(double)>());
  } else {
    one_by_one(size);
  }
}

void copy_box(const Storage& from, const Storage& to, const Spans& box) {
  const Walk source(from, box), target(to, box);
  for (long i = 0; i < source.counts[0]; ++i) {
    for (long j = 0; j < source.counts[1]; ++j) {
      for (long k = 0; k < source.counts[2]; ++k) {
        copy_row(source.row(i, j, k), source.strides[3], target.row(i, j, k), target.strides[3], source.counts[3],
                 from.element_bytes);
      }
    }
  }
}

AxisShares cells_of(const Decomposition& decomposition, int axis) {
  AxisShares shares;
  for (long place = 0; place < decomposition.ranks()[axis]; ++place)
    shares.owned.push_back(decomposition.cells_at(axis, place));
  return shares;
}

}  // namespace

void Transfer::finish() {
  messages_.wait();
  for (const auto& [message, array] : arrivals_) copy_box(message, array, message.box);
  arrivals_.clear();
}

Routes::Routes(const Decomposition& decomposition, const std::function<AxisShares(int)>& shares)
    : communicator_(decomposition.communicator()) {
  std::array<AxisShares, SWELL_MAX_RANK> all;
  for (int axis = 0; axis < SWELL_MAX_RANK; ++axis)
    all[axis] = axis < decomposition.axes() ? shares(axis) : AxisShares{{{0, 1}}, {{0, 1}}};
  const std::optional<Sizes>& place = decomposition.place();
  if (place) add(decomposition, all, true, {}, *place, 0), add(decomposition, all, false, {}, *place, 0);
}

Routes::Routes(Communicator communicator, std::span<const Box> sent, std::span<const Box> received)
    : communicator_(std::move(communicator)), joins_(true) {
  for (const Box& box : sent) sent_.push_back({box.rank, box.cells, {}, {}});
  for (const Box& box : received) received_.push_back({box.rank, box.cells, {}, {}});
}

// Both ends list the routes between two ranks in the same order: by their shifts.
void Routes::add(const Decomposition& decomposition, const std::array<AxisShares, SWELL_MAX_RANK>& shares, bool is_sent,
                 Route route, Sizes place, int axis) {
  if (axis == SWELL_MAX_RANK) {
    route.rank = decomposition.rank_at(place);
    return (is_sent ? sent_ : received_).push_back(route);
  }
  const AxisShares& line = shares[axis];
  const long own = place[axis];
  for (long other = 0; other < std::ssize(line.owned); ++other) {
    const Span owned = line.owned[is_sent ? own : other], wanted = line.wanted[is_sent ? other : own];
    const long images = line.period > 0 ? divide_up(wanted.size(), line.period) : 0;
    for (long image = -images; image <= images; ++image) {
      route.shift[axis] = image * line.period;
      route.box[axis] = overlap(owned, shifted(wanted, -route.shift[axis]));
      route.way[axis] = (other > own) - (other < own);
      place[axis] = other;
      if (route.box[axis].size() > 0) add(decomposition, shares, is_sent, route, place, axis + 1);
    }
  }
}

Routes Routes::of_halo(const Decomposition& decomposition, long before, long after, unsigned periodic) {
  return {decomposition, [&](int axis) {
            AxisShares shares = cells_of(decomposition, axis);
            for (const Span own : shares.owned) shares.wanted.push_back({own.begin - before, own.end + after});
            if (periodic >> axis & 1) {
              shares.period = decomposition.extent()[axis];
            } else {
              shares.owned.front().begin -= before, shares.owned.back().end += after;
            }
            return shares;
          }};
}

Routes Routes::to_root(const Decomposition& decomposition) {
  return {decomposition, [&](int axis) {
            AxisShares shares = cells_of(decomposition, axis);
            shares.wanted.resize(shares.owned.size());
            shares.wanted[0] = decomposition.whole()[axis];
            return shares;
          }};
}

Transfer Routes::start(std::span<const Storage> from, std::span<const Storage> to, const Spans& within,
                       const Filter& filter) const {
  const auto for_each_route = [&](bool is_sent, const auto& visit) {
    for (const Route& route : is_sent ? sent_ : received_) {
      const Spans box = overlap(route.box, within);
      if (route.rank != communicator_.rank() && cell_count(box) > 0 && (!filter || filter(route.way, is_sent)))
        visit(route, box);
    }
  };
  long cell_bytes = 0, cells = 0;
  for (const Storage& array : from) cell_bytes += array.element_bytes;
  for (const bool is_sent : {false, true})
    for_each_route(is_sent, [&](const Route& /*route*/, const Spans& box) { cells += cell_count(box); });

  Transfer transfer;
  if (cells > 0) transfer.bytes_ = std::make_unique_for_overwrite<std::byte[]>(size_product({cells, cell_bytes}));
  std::byte* next = transfer.bytes_.get();
  const auto take = [&](const Storage& array, const Spans& box) {
    return Storage{std::exchange(next, next + cell_count(box) * array.element_bytes), box, array.element_bytes};
  };
  std::byte* first = next;
  const auto ends_message = [&](const Route& route, const std::vector<Route>& all) {
    return !joins_ || &route == &all.back() || (&route + 1)->rank != route.rank;
  };
  for_each_route(false, [&](const Route& route, const Spans& box) {
    for (const Storage& array : to) transfer.arrivals_.emplace_back(take(array, moved(box, route.shift)), array);
    if (ends_message(route, received_))
      transfer.messages_.receive(communicator_, route.rank, {std::exchange(first, next), next});
  });
  for_each_route(true, [&](const Route& route, const Spans& box) {
    for (const Storage& array : from) copy_box(array, take(array, box), box);
    if (ends_message(route, sent_))
      transfer.messages_.send(communicator_, route.rank, {std::exchange(first, next), next});
  });
  for (const Route& route : sent_) {
    const Spans box = moved(overlap(route.box, within), route.shift);
    for (std::size_t k = 0; k < from.size() && route.rank == communicator_.rank() && cell_count(box) > 0; ++k) {
      if (from[k].data != to[k].data || route.shift != Sizes{})
        copy_box({from[k].data, moved(from[k].box, route.shift), from[k].element_bytes}, to[k], box);
    }
  }
  return transfer;
}

}  // namespace swell
