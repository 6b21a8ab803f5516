/// The shape of an annotated statement: its loops, its text, and whether its body can stand in a second place.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Stmt.h>

#include <vector>

namespace swell::frontend {

/// The deepest nesting of loops in a statement; 0 unless it is a loop or a block.
int loop_depth(const clang::Stmt* statement);

/// `depth` `for` loops, each the only statement of the one before. Throws ir::Refusal.
std::vector<const clang::ForStmt*> perfect_loops(const clang::ASTContext& context, const clang::Stmt* statement,
                                                 int depth);

/// The statement's text with its final semicolon; invalid if it is only part of a macro's expansion.
clang::CharSourceRange file_range(const clang::ASTContext& context, const clang::Stmt* statement);

/// Throws ir::Refusal unless a copy of the body's text at `directive`, in other loops, means the same as the body.
void require_copyable(const clang::ASTContext& context, clang::SourceLocation directive, clang::CharSourceRange nest,
                      clang::CharSourceRange text, const clang::Stmt* body);

}  // namespace swell::frontend
