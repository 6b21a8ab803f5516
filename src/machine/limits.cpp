#include "machine/limits.hpp"

#include <algorithm>
#include <fstream>

namespace swell {
namespace {

// A file that is absent, or says "max" or -1, sets no limit.
double limit_in(std::istream&& file) {
  double limit = 0;
  return file >> limit && limit > 0 ? limit : HUGE_VAL;
}

double processors_of(const std::filesystem::path& group, bool is_unified) {
  std::ifstream file(group / (is_unified ? "cpu.max" : "cpu.cfs_quota_us"));
  double quota = 0;
  if (!(file >> quota) || quota <= 0) return HUGE_VAL;
  const double period = limit_in(is_unified ? std::move(file) : std::ifstream(group / "cpu.cfs_period_us"));
  return period < HUGE_VAL ? quota / period : HUGE_VAL;
}

}  // namespace

GroupLimits read_group_limits(const std::filesystem::path& root) {
  GroupLimits limits;
  std::ifstream groups(root / "proc/self/cgroup");
  // A line is "number:controllers:path", with no controllers in version 2.
  for (std::string controllers, path;
       std::getline(groups, path, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
    const auto has = [&](const char* name) { return (',' + controllers + ',').find(name) != std::string::npos; };
    const bool is_unified = controllers.empty();
    // A group is bound by the limits of all groups above it.
    for (auto group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
      const std::filesystem::path folder = root / "sys/fs/cgroup" / controllers / group;
      if (is_unified || has(",cpu,"))
        limits.processors = std::min(limits.processors, processors_of(folder, is_unified));
      if (is_unified || has(",memory,")) {
        const char* const file = is_unified ? "memory.max" : "memory.limit_in_bytes";
        limits.bytes = std::min(limits.bytes, limit_in(std::ifstream(folder / file)));
      }
      if (group.empty()) break;
    }
  }
  return limits;
}

}  // namespace swell
