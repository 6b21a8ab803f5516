#include "swell/spaces/array.hpp"

#include <sys/mman.h>

#include <atomic>

#include "spaces/region.hpp"

namespace swell::spaces::detail {
namespace {

// The stretches of memory that a box is made of, unless they are too short to be worth a message each.
std::vector<std::span<std::byte>> long_runs(const Storage& storage, Spans box) {
  constexpr long kLongRun = 8192;
  Sizes extent{}, counts{1, 1, 1, 1};
  std::ranges::transform(storage.box, extent.begin(), &Span::end);
  int axis = SWELL_MAX_RANK - 1;
  while (axis > 0 && box[axis].size() == extent[axis]) --axis;
  for (int outer = 0; outer < axis; ++outer) counts[outer] = box[outer].size();
  const long bytes = cell_count(box) / product_of(counts) * storage.element_bytes;
  std::vector<std::span<std::byte>> runs(bytes < kLongRun ? 0 : product_of(counts));
  for (long k = 0; k < std::ssize(runs); ++k) {
    Sizes place = place_of(k, counts);
    for (int any = 0; any < SWELL_MAX_RANK; ++any) place[any] += box[any].begin;
    runs[k] = std::span(storage.data + number_of(place, extent) * storage.element_bytes, bytes);
  }
  return runs;
}

// Long runs travel straight from array to array, and the rest is packed.
void exchange(const Communicator& ranks, const Storage& storage, std::vector<Routes::Box> sent,
              std::vector<Routes::Box> received) {
  Messages direct;
  for (const bool is_sent : {false, true}) {
    std::erase_if(is_sent ? sent : received, [&](const Routes::Box& box) {
      const std::vector<std::span<std::byte>> runs = long_runs(storage, box.cells);
      for (const std::span<std::byte> run : runs)
        is_sent ? direct.send(ranks, box.rank, run) : direct.receive(ranks, box.rank, run);
      return !runs.empty();
    });
  }
  Routes(ranks, sent, received).copy(storage, storage);
  direct.wait();
}

}  // namespace

ArrayState::ArrayState(int axis_count, const Sizes& extent, long element_bytes, int version_count)
    : axes(axis_count), bytes_per_cell(element_bytes * version_count) {
  if (version_count < 1) throw std::invalid_argument("swell: an array needs a version");
  size_product({extent[0], extent[1], extent[2], bytes_per_cell});
  for (int axis = 0; axis < SWELL_MAX_RANK; ++axis) whole[axis] = {0, extent[axis]};
  while (std::ssize(versions) < version_count) versions.push_back(std::make_unique<Version>(whole, element_bytes));
}

// Arrays begin at different places of a page, so that the same cell of each falls into another set of the cache.
void Version::allocate() {
  if (pages_) return;
  static std::atomic<long> count{0};  // A ticket; it orders nothing.
  const long offset = count++ * 17 % 64 * Packing::kLineBytes, size = bytes() + offset + 1;
  void* const pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  pages_.reset(pages, [size](void* first) { munmap(first, size); });
  // With many ranks, a huge page could hold mostly the cells of others.
  constexpr int kFewRanks = 4;
  if (!ranks_ || ranks_->size() <= kFewRanks) prefer_huge_pages(pages, size);
  storage_.data = static_cast<std::byte*>(pages) + offset;
}

bool Version::has_copy(const Need& need) const {
  return std::ranges::any_of(copies_, [&](const Need& copy) {
    return copy.layout == need.layout && contains(copy.window, need.window) &&
           std::ranges::equal(copy.active, need.active, std::greater_equal());
  });
}

void Version::fetch(const Need& need, const std::function<void()>& settle) {
  if (!owners_ || ranks_->size() == 1 || need.layout == owners_ || has_copy(need)) return;
  const int own = ranks_->rank();
  std::vector<Routes::Box> sent, received;
  const auto add = [&](std::vector<Routes::Box>& list, int other, int owner, int reader) {
    if (!need.active[reader] || !meets((*owners_)[owner], need.window)) return;
    for (const Spans& box : boxes_of(overlap(overlap((*need.layout)[reader], need.window), (*owners_)[owner])))
      list.push_back({other, box});
  };
  for (int other = 0; other < ranks_->size(); ++other) {
    if (other != own) add(sent, other, own, other), add(received, other, other, own);
  }
  constexpr std::size_t kMostCopies = 8;
  if (copies_.size() == kMostCopies) copies_.erase(copies_.begin());
  copies_.push_back(need);
  if (sent.empty() && received.empty()) return;

  // Messages pass through the host. Whole rows go there and back, so those that will return must first be up to date.
  settle();
  const auto for_rows = [&](const std::vector<Routes::Box>& list, const auto& copy) {
    const long row_bytes = bytes() / storage_.box[0].size();
    for (const auto& [rank, box] : list) copy(Span{box[0].begin * row_bytes, box[0].end * row_bytes});
  };
  const auto download = [&](Span part) { device_->download(storage_.data, part); };
  if (!is_on_host_) for_rows(sent, download), for_rows(received, download);
  exchange(*ranks_, storage_, sent, received);
  if (is_on_device_) for_rows(received, [&](Span part) { device_->upload(storage_.data, part); });
}

std::byte* Version::acquire(const Communicator& ranks, const Need& need, bool is_written, MakeDeviceCopy make,
                            const std::function<void()>& settle) {
  if (owners_ && (ranks.size() != ranks_->size() || ranks.rank() != ranks_->rank()))
    throw std::invalid_argument("swell: an array is shared by tasks on different ranks");
  if (!owners_) ranks_ = ranks;
  allocate();
  if (!make && !is_on_host_) device_->download(storage_.data, {0, bytes()}), is_on_host_ = true;
  if (!is_written) {
    fetch(need, settle);
  } else if (need.layout != owners_) {
    fetch({need.layout, storage_.box, std::vector(ranks.size(), true)}, settle);
    owners_ = need.layout;
  }
  if (!make) return storage_.data;
  if (!device_) device_ = make(ranks, bytes());
  if (!is_on_device_) settle(), device_->upload(storage_.data, {0, bytes()}), is_on_device_ = true;
  return device_->data();
}

void Version::mark_written(const Spans& window, bool is_on_device) {
  std::erase_if(copies_, [&](const Need& copy) { return cell_count(swell::overlap(copy.window, window)) > 0; });
  is_on_device_ = is_on_device, is_on_host_ = !is_on_device;
}

std::byte* Version::everywhere() {
  const Communicator ranks = ranks_.value_or(Communicator());
  const auto all = std::make_shared<Layout>(ranks.size(), region_of(storage_.box));
  acquire(ranks, {all, storage_.box, std::vector(ranks.size(), true)}, false, nullptr, [] {});
  owners_.reset(), copies_.clear();
  return storage_.data;
}

std::byte* Version::replace() {
  allocate();
  owners_.reset(), mark_written(storage_.box, false);
  return storage_.data;
}

}  // namespace swell::spaces::detail
