#include "transport/input_materials.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "swell/io/error.hpp"

namespace swell::transport {
namespace {

using io::TomlValue;

std::vector<double> read_matrix(const TomlValue& value, long groups, bool is_signed) {
  const std::vector<TomlValue> rows = value.items();
  if (std::ssize(rows) != groups) {
    value.fail(fmt::format("has {} rows, and needs one for each of the {} groups", rows.size(), groups));
  }
  std::vector<double> matrix;
  for (const TomlValue& row : rows) std::ranges::copy(read_by_group(row, groups, is_signed), back_inserter(matrix));
  return matrix;
}

io::CrossSections read_inline(const TomlValue& table) {
  constexpr std::string_view kMatrices[kMostLegendreOrder + 1] = {"scatter", "scatter_p1", "scatter_p2", "scatter_p3"};
  table.allow(
      {"total", kMatrices[0], kMatrices[1], kMatrices[2], kMatrices[3], "nu_fission", "chi", "fission", "library"});
  const TomlValue total = table.at("total");
  const long groups = std::ssize(total.items());
  if (groups < 1 || groups > io::kMostGroups) total.fail(fmt::format("must have 1 to {} groups", io::kMostGroups));
  io::CrossSections made;
  made.total = read_by_group(total, groups);
  made.scatter.emplace_back(groups * groups);
  for (int l = 0; l <= kMostLegendreOrder; ++l) {
    const auto matrix = table.find(kMatrices[l]);
    if (!matrix) continue;
    made.scatter.resize(l + 1, std::vector<double>(groups * groups));
    made.scatter[l] = read_matrix(*matrix, groups, l > 0);
  }
  if (const auto fission = table.find("fission")) made.fission = read_by_group(*fission, groups);
  if (!table.find("nu_fission") && !table.find("chi")) return made;
  const std::vector<double> born = read_by_group(table.at("nu_fission"), groups);
  if (std::ranges::max(born) == 0) return made;
  const std::vector<double> chi =
      groups == 1 && !table.find("chi") ? std::vector{1.0} : read_by_group(table.at("chi"), groups);
  const double sum = std::accumulate(chi.begin(), chi.end(), 0.0);
  if (std::abs(sum - 1) > 1e-3) table.at("chi").fail(fmt::format("adds up to {:.6g}, not to 1", sum));
  made.set_production(born, chi);
  return made;
}

io::CrossSections read_from_library(const TomlValue& table, const std::string& name,
                                    const std::filesystem::path& folder) {
  table.allow({"library", "name", "temperature"});
  const std::string path = folder / table.at("library").text();
  const std::string entry = table.find("name") ? table.at("name").text() : name;
  std::optional<long> temperature;
  if (const auto kelvin = table.find("temperature")) temperature = std::lround(kelvin->number());
  try {
    return io::read_openmc_library(path, entry, temperature);
  } catch (const io::InputError& error) {
    table.at("library").fail(error.what());
  }
}

}  // namespace

std::vector<double> read_by_group(const TomlValue& value, long groups, bool is_signed) {
  std::vector<double> numbers;
  for (const TomlValue& item : value.items()) {
    numbers.push_back(item.number());
    if (numbers.back() < 0 && !is_signed) item.fail(fmt::format("{} is negative", numbers.back()));
  }
  if (std::ssize(numbers) != groups) {
    value.fail(fmt::format("has {} values, and needs one for each of the {} groups", numbers.size(), groups));
  }
  return numbers;
}

std::vector<Material> read_materials(const TomlValue& table, const std::filesystem::path& folder) {
  std::vector<Material> materials;
  for (const auto& [name, value] : table.entries()) {
    materials.push_back({value.find("library") ? read_from_library(value, name, folder) : read_inline(value), name});
    if (materials.back().groups() != materials.front().groups()) {
      value.at(value.find("library") ? "library" : "total")
          .fail(fmt::format("has {} groups, and {} has {}", materials.back().groups(), materials.front().name,
                            materials.front().groups()));
    }
  }
  if (materials.empty()) table.fail("there is no material");
  return materials;
}

}  // namespace swell::transport
