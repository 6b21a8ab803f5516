#pragma once

#include <clang/AST/Decl.h>
#include <clang/AST/Stmt.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace swell::frontend {

/// The statements and expressions from a root down to the one being visited, which is the last.
using Trail = llvm::ArrayRef<const clang::Stmt*>;

/// Visits `root` and all below it in source order, the bodies of lambdas and OpenMP regions included. `visit` returns
/// whether to look below the statement. It uses no recursion, so no depth of expression can exhaust the stack.
void walk(const clang::Stmt* root, llvm::function_ref<bool(Trail)> visit);

/// The canonical declaration of the variable that a statement is just the name of; otherwise null.
const clang::VarDecl* variable_of(const clang::Stmt* statement);

}  // namespace swell::frontend
