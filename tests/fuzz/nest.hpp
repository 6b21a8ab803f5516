#pragma once

#include <cstdint>
#include <string>

namespace swell::fuzz {

struct Nest {
  int number;
  std::string definitions;  ///< The nest in its function, and whatever that needs at file scope.
  std::string calls;        ///< Statements that run it at several sizes, and print a line with a hash for each.
};

/// It depends on the arguments alone, so a nest can be made again without the rest of its file.
Nest random_nest(std::uint64_t seed, int number, bool cxx);

}  // namespace swell::fuzz
