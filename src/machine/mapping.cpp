#include "swell/machine/mapping.hpp"

#include "machine/environment.hpp"

namespace swell {

SweepMapping Mapping::sweep(std::string_view name) const {
  auto found = sweeps.find(name);
  if (found == sweeps.end()) found = sweeps.find("*");
  return found == sweeps.end() ? SweepMapping{} : found->second;
}

// Never destroyed, since a destructor of the program may still sweep.
const Mapping& this_mapping() {
  static const Mapping* const mapping =
      or_exit("SWELL_MAPPING", [](const char* path) { return new Mapping(path ? load_mapping(path) : Mapping{}); });
  return *mapping;
}

namespace {

// A bad file stops the program before it has done any work.
const bool has_read_files = (this_mapping(), value_of("SWELL_MACHINE") && this_machine().processors > 0);

}  // namespace
}  // namespace swell
