/// Finds statements in the bodies of functions, with what stands around them.
#pragma once

#include <clang/AST/Decl.h>
#include <clang/AST/Stmt.h>

#include <map>
#include <vector>

#include "frontend/walk.hpp"

namespace swell::frontend {

struct Found {
  const clang::Stmt* statement = nullptr;
  std::vector<const clang::Stmt*> around = {};  ///< Outermost first.
  const clang::Stmt* outermost_body = nullptr;
  const clang::FunctionDecl* function = nullptr;  ///< The innermost, which may be a lambda's.
  bool in_field = false;                          ///< GCC cannot parse OpenMP in a default member initialiser.
};

using Wanted = std::map<clang::SourceLocation, Found>;

/// Fills in the statements within `root` that begin at the keys of `wanted`. In a template, they are the template's
/// own.
void find_statements(const clang::Decl* root, Wanted& wanted);

/// The `for` loops outside system headers, each before those within it.
std::vector<Found> find_loops(const clang::Decl* root);

}  // namespace swell::frontend
