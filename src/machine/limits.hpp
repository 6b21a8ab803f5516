#pragma once

#include <cmath>
#include <filesystem>

namespace swell {

/// What the control groups of this process, of version 1 or 2, allow it.
struct GroupLimits {
  double processors = HUGE_VAL, bytes = HUGE_VAL;
};

/// `root` holds proc and sys.
GroupLimits read_group_limits(const std::filesystem::path& root = "/");

}  // namespace swell
