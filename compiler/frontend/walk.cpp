#include "frontend/walk.hpp"

#include <clang/AST/Expr.h>

#include <vector>

namespace swell::frontend {

void walk(const clang::Stmt* root, llvm::function_ref<bool(Trail)> visit) {
  std::vector<const clang::Stmt*> trail;
  std::vector<std::pair<const clang::Stmt*, std::size_t>> pending = {{root, 0}};
  while (!pending.empty()) {
    const auto [statement, depth] = pending.back();
    pending.pop_back();
    if (!statement) continue;
    trail.resize(depth);
    trail.push_back(statement);
    if (!visit(trail)) continue;
    if (const auto* region = llvm::dyn_cast<clang::CapturedStmt>(statement)) {
      pending.emplace_back(region->getCapturedStmt(), depth + 1);
      continue;
    }
    const auto first = static_cast<std::ptrdiff_t>(pending.size());
    for (const clang::Stmt* child : statement->children()) pending.emplace_back(child, depth + 1);
    std::reverse(pending.begin() + first, pending.end());
  }
}

const clang::VarDecl* variable_of(const clang::Stmt* statement) {
  const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(statement);
  const auto* variable = reference ? llvm::dyn_cast<clang::VarDecl>(reference->getDecl()) : nullptr;
  return variable ? variable->getCanonicalDecl() : nullptr;
}

}  // namespace swell::frontend
