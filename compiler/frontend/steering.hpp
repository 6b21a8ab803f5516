/// The statements of a batch that stand outside its nests. Every thread runs them, so they may only count, branch and
/// work out variables that die with the batch.
#pragma once

#include <map>

#include "frontend/finder.hpp"
#include "frontend/recorder.hpp"
#include "frontend/surroundings.hpp"

namespace swell::frontend {

struct Steering {
  const Compilation& compilation;
  const Recording& recording;
  const Found& place;                ///< Of any nest of the batch.
  const Surroundings& surroundings;  ///< Of no nest, so that it knows of every use in the function.
  const std::map<const clang::Stmt*, std::size_t>& async_nests;  ///< Their places among the unit's annotations.

  /// The batch with a following statement added. Throws ir::Refusal.
  [[nodiscard]] ir::Batch extended(ir::Batch batch, const clang::Stmt* statement) const;
};

}  // namespace swell::frontend
