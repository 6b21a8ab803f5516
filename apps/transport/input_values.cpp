#include "transport/input_values.hpp"

#include <fmt/core.h>

#include "transport/input_materials.hpp"

namespace swell::transport {

using io::TomlValue;

std::vector<double> read_rising(const TomlValue& value) {
  std::vector<double> numbers;
  for (const TomlValue& item : value.items()) {
    if (!numbers.empty() && item.number() <= numbers.back()) item.fail("each value must be above the one before");
    numbers.push_back(item.number());
  }
  if (numbers.size() < 2) value.fail("needs at least two values");
  return numbers;
}

std::vector<double> read_range(const TomlValue& value) {
  if (read_rising(value).size() != 2) value.fail("must be [from, to]");
  return read_rising(value);
}

Side read_side(const TomlValue& value, const Problem& problem) {
  if (!value.is_table()) return {value.choice({"vacuum", "reflecting"}) == 1, {}};
  Side side{false, read_by_group(value.allow({"incident"}).at("incident"), problem.groups())};
  if (problem.settings.is_eigenvalue) value.fail("an eigenvalue problem has no incident flux");
  return side;
}

int find_material(const Problem& problem, const std::string& name) {
  const auto found = std::ranges::find(problem.materials, name, &Material::name);
  return found == problem.materials.end() ? -1 : static_cast<int>(found - problem.materials.begin());
}

Region read_contents(const TomlValue& table, const TomlValue& material, const Problem& problem) {
  Region region{.name = table.find("name").value_or(material).text(),
                .material = find_material(problem, material.text()),
                .source = std::vector<double>(problem.groups())};
  if (region.material < 0) material.fail(fmt::format("no material is called \"{}\"", material.text()));
  if (const auto source = table.find("source")) {
    region.source = read_by_group(*source, problem.groups());
    if (problem.settings.is_eigenvalue) source->fail("an eigenvalue problem has no fixed source");
  }
  return region;
}

}  // namespace swell::transport
