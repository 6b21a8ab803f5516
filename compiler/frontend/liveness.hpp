#pragma once

#include <clang/AST/Decl.h>
#include <clang/AST/Stmt.h>

namespace swell::frontend {

/// Whether the function may read its local variable, before assigning it, after the test of `loop`. It does not follow
/// pointers to the variable.
bool may_be_live(clang::ASTContext& context, const clang::FunctionDecl& function, const clang::Stmt* loop,
                 const clang::VarDecl* variable);

}  // namespace swell::frontend
