/// The host compiler would find a header's original, so a header that has changed is pasted into the output, along with
/// every file that includes it. What they include in turn stays where it is.
#pragma once

#include <clang/Basic/FileEntry.h>

#include <set>
#include <vector>

#include "ir/unit.hpp"

namespace swell::frontend {

/// Files are told apart by their entries, however they were named.
struct Headers {
  struct Inclusion {
    const clang::FileEntry* entry;
    std::vector<const clang::FileEntry*> targets;  ///< One for each of the ir::File's includes.
  };

  std::vector<Inclusion> inclusions;  ///< One for each of the unit's files.
  std::set<const clang::FileEntry*> changed;
  /// Those whose meaning depends on where they are, or that a system header or a flag includes.
  std::set<const clang::FileEntry*> fixed;
};

/// Sets the treatment of every include. False, with nothing pasted, if a header that must be pasted cannot be.
bool plan_pasting(const Headers& headers, std::vector<ir::File>& files);

}  // namespace swell::frontend
