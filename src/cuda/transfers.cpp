// One sweep of generated code: from what it touches to copies on the device, and back.
#include "swell/cuda/transfers.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <cfenv>
#include <cstdio>
#include <cstring>
#include <memory>
#include <optional>

#include "cuda/regions.hpp"

namespace swell::offload {
namespace {

struct Touch {
  long root;
  Span bytes;
  int stored_bytes;
};

// Touches that share a root or bytes, and so must keep their distances.
struct Segment {
  Span bytes;
  std::vector<Touch> touches;
  long offset = -1;  // In the sweep's own buffer, unless a section holds it.
};

}  // namespace
}  // namespace swell::offload

struct swell_gpu {
  const char* name;
  std::vector<swell::offload::Touch> touches = {};
  std::vector<long> required = {};
  bool is_complete = true;
};

namespace swell::offload {
namespace {

struct Declined {
  const char* reason;
};

std::vector<Segment> segments_of(std::vector<Touch> touches) {
  std::ranges::sort(touches, {}, &Touch::root);
  std::vector<Segment> by_root, segments;
  const auto join = [](std::vector<Segment>& into, const Segment& more, bool belongs) {
    if (!belongs) return into.push_back(more);
    into.back().bytes = hull(into.back().bytes, more.bytes);
    into.back().touches.insert(into.back().touches.end(), more.touches.begin(), more.touches.end());
  };
  for (const Touch& touch : touches)
    join(by_root, {touch.bytes, {touch}}, !by_root.empty() && by_root.back().touches[0].root == touch.root);
  std::ranges::sort(by_root, {}, [](const Segment& segment) { return segment.bytes.begin; });
  for (const Segment& segment : by_root)
    join(segments, segment, !segments.empty() && segment.bytes.begin < segments.back().bytes.end);
  return segments;
}

// Guarded accesses may reach less far than their bounds, so the kernel makes the copy, which cannot fault.
void read_safely(std::byte* to, Span from) {
  while (from.size() > 0) {
    const iovec local{to, static_cast<std::size_t>(from.size())},
        remote{reinterpret_cast<void*>(from.begin), local.iov_len};
    const long count = process_vm_readv(getpid(), &local, 1, &remote, 1, 0);
    if (count <= 0) throw Declined{"some of what it may touch cannot be read ahead"};
    to += count, from.begin += count;
  }
}

// Between the elements that the nest writes there may be some that other threads do.
template <class Piece>
void write_changes(Span bytes, const std::byte* before, const std::byte* after) {
  for (long k = 0; k < bytes.size(); k += sizeof(Piece)) {
    if (std::memcmp(before + k, after + k, sizeof(Piece)) != 0)
      std::memcpy(reinterpret_cast<void*>(bytes.begin + k), after + k, sizeof(Piece));
  }
}

void write_changes(const Touch& touch, const std::byte* before, const std::byte* after) {
  const auto allows = [&](long size) {
    return ((touch.stored_bytes | touch.bytes.begin | touch.bytes.end) & (size - 1)) == 0;
  };
  allows(8)   ? write_changes<long>(touch.bytes, before, after)
  : allows(4) ? write_changes<int>(touch.bytes, before, after)
              : write_changes<char>(touch.bytes, before, after);
}

StripPlan plan_of(const swell_gpu_nest& nest, int team) {
  Shape shape{.rank = nest.rank};
  std::copy_n(nest.extent, nest.rank, shape.extent.begin());
  return make_strip_plan(
      shape, {nest.skew, nest.rows_overlap != 0, nest.crosses_rows != 0, nest.lead_before, nest.rows_ahead}, team, {});
}

class Transfers {
 public:
  explicit Transfers(swell_gpu& gpu) : segments_(segments_of(std::move(gpu.touches))) {
    if (!gpu.is_complete) throw std::bad_alloc();
    for (Section& section : regions().sections) {
      if (!gpu.required.empty()) add(section.bytes, {section.root}, use(section, true));
    }
    for (const long root : gpu.required) {
      const auto reaches = [&](const Section& section) {
        return section.root == root || (section.bytes.begin <= root && root < section.bytes.end);
      };
      if (root != 0 && std::ranges::none_of(regions().sections, reaches))
        throw Declined{"it rests on a promise, and no data clause covers one of its pointers"};
    }
    long size = 0;
    for (Segment& segment : segments_) {
      if (place_in_section(segment)) continue;
      segment.offset = round_up(size, kAlignment) + misalignment(segment.bytes.begin);
      size = segment.offset + segment.bytes.size();
    }
    copy_in(size);
  }

  void launch(const StripPlan& plan, const Launcher& launcher) {
    for (std::vector<Mapping>* mappings : {&roots_, &ranges_}) std::ranges::sort(*mappings, {}, &Mapping::first);
    const Resident roots(cuda_, std::span(roots_)), ranges(cuda_, std::span(ranges_));
    const auto root_count = static_cast<int>(roots_.size()), range_count = static_cast<int>(ranges_.size());
    for (Section* section : written_) section->device_is_newer = true;
    launcher(cuda_, plan, {roots_.data(), ranges_.data(), root_count, range_count},
             {roots.data(), ranges.data(), root_count, range_count});
    if (changes_.size() <= 0) return;
    device_.download(after_.data(), changes_);
    for (const Segment& segment : segments_) {
      for (const Touch& touch : segment.touches) {
        const long offset = segment.offset + touch.bytes.begin - segment.bytes.begin;
        if (segment.offset >= 0 && touch.stored_bytes > 0)
          write_changes(touch, before_.data() + offset, after_.data() + offset - changes_.begin);
      }
    }
  }

 private:
  long use(Section& section, bool is_written) {
    if (is_written) written_.push_back(&section);
    return section.bring(cuda_);
  }

  void add(Span bytes, const std::vector<long>& roots, long shift) {
    ranges_.push_back({bytes.begin, bytes.end, shift});
    for (const long root : roots) roots_.push_back({root, root + 1, shift});
  }

  void add(const Segment& segment, long shift) {
    for (const Touch& touch : segment.touches) roots_.push_back({touch.root, touch.root + 1, shift});
    if (segment.offset >= 0) add(segment.bytes, {}, shift);
  }

  bool place_in_section(const Segment& segment) {
    for (Section& section : regions().sections) {
      const long shared = overlap(section.bytes, segment.bytes).size();
      if (shared <= 0) continue;
      if (shared < segment.bytes.size()) throw Declined{"a data clause covers only part of what it may touch"};
      add(segment, use(section, std::ranges::any_of(segment.touches, &Touch::stored_bytes)));
      return true;
    }
    return false;
  }

  void copy_in(long size) {
    device_ = DeviceBuffer(cuda_, size);
    before_ = Buffer(size);
    for (const Segment& segment : segments_) {
      if (segment.offset < 0) continue;
      add(segment, reinterpret_cast<long>(device_.data()) + segment.offset - segment.bytes.begin);
      for (const Touch& touch : segment.touches) {
        const Span part = shifted(touch.bytes, segment.offset - segment.bytes.begin);
        read_safely(before_.data() + part.begin, touch.bytes);
        if (touch.stored_bytes > 0) changes_ = hull(changes_, part);
      }
    }
    after_ = Buffer(std::max(changes_.size(), 0L));
    device_.upload(before_.data());
  }

  Cuda cuda_;
  std::vector<Segment> segments_;
  std::vector<Mapping> roots_, ranges_;
  std::vector<Section*> written_;
  DeviceBuffer device_;
  Buffer before_, after_;
  Span changes_ = kNothing;
};

// Why there is no device; empty if there is one.
const std::string& absence() {
  static const std::string reason = []() -> std::string {
    try {
      return properties_of({}), "";
    } catch (const std::exception& error) {
      return error.what();
    }
  }();
  return reason;
}

void say(const char* name, const char* where, const char* reason) {
  static const char* const verbose = std::getenv("SWELL_VERBOSE");
  if (verbose && *verbose && *verbose != '0')
    std::fprintf(stderr, "swell: %s: runs on the %s%s\n", name, where, reason);
}

}  // namespace

bool transfer_around(swell_gpu& gpu, const swell_gpu_nest& nest, int team, const Launcher& launch) noexcept {
  const std::unique_ptr<swell_gpu> owned(&gpu);
  const std::lock_guard guard(regions().lock);
  std::optional<Transfers> transfers;
  try {
    transfers.emplace(gpu);
  } catch (const Declined& declined) {
    return say(gpu.name, "CPU: ", declined.reason), false;
  } catch (const std::exception& error) {
    return say(gpu.name, "CPU: ", error.what()), false;
  }
  try {
    transfers->launch(plan_of(nest, team), launch);
    if (regions().suspensions > 0) regions().flush();
  } catch (const std::exception& error) {
    die(error);
  }
  return say(gpu.name, "GPU", ""), true;
}

}  // namespace swell::offload

using swell::offload::absence;
using swell::offload::say;

swell_gpu* swell_gpu_begin(const char* name) {
  if (!absence().empty()) return say(name, "CPU: ", absence().c_str()), nullptr;
  if (const auto level = swell::this_mapping().sweep(name).level; level && !is_on_device(*level))
    return say(name, "CPU: ", "the mapping puts it there"), nullptr;
  if (std::fegetround() != FE_TONEAREST) return say(name, "CPU: ", "the rounding mode is not the default"), nullptr;
  return new (std::nothrow) swell_gpu{name};
}

void swell_gpu_touch(swell_gpu* gpu, long root, long least, long greatest, int stored_bytes) {
  try {
    if (least <= greatest) gpu->touches.push_back({root, {least, greatest + 1}, stored_bytes});
  } catch (const std::bad_alloc&) {
    gpu->is_complete = false;
  }
}

void swell_gpu_require(swell_gpu* gpu, long root) {
  try {
    gpu->required.push_back(root);
  } catch (const std::bad_alloc&) {
    gpu->is_complete = false;
  }
}
