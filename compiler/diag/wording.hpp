#pragma once

#include <string>

#include "ir/refusal.hpp"

namespace swell::diag {

struct Wording {
  std::string cause;
  std::string remedy = {};
};

Wording wording_of(const ir::Refusal& refusal);

}  // namespace swell::diag
