#pragma once

#include <filesystem>

#include "swell/io/toml.hpp"
#include "transport/problem.hpp"

namespace swell::transport {

inline constexpr int kMostLegendreOrder = 3;

/// Libraries are looked for from `folder`.
std::vector<Material> read_materials(const io::TomlValue& table, const std::filesystem::path& folder);

/// A number for each group, none of them negative unless `is_signed`.
std::vector<double> read_by_group(const io::TomlValue& value, long groups, bool is_signed = false);

}  // namespace swell::transport
