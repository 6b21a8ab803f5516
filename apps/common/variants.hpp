/// The library's lanes are as wide as the compiler's flags, so a kernel is compiled once for each width. Its source
/// instantiates `name_variant<kVectorBytes>`, and its callers choose one here.
#pragma once

#include <type_traits>

#include "swell/machine/machine.hpp"

namespace swell::app {

/// Calls `run` with the machine's vector width, in bytes, as a type.
decltype(auto) with_machine_width(const auto& run) {
#ifdef __x86_64__
  if (this_machine().vector_bytes() == 64) return run(std::integral_constant<int, 64>());
  if (this_machine().vector_bytes() == 32) return run(std::integral_constant<int, 32>());
#endif
  return run(std::integral_constant<int, 16>());
}

}  // namespace swell::app
