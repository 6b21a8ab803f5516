#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

#include "ir/refusal.hpp"

namespace swell::frontend {

/// The place in a file where the user wrote `location`, or the macro that produced it.
ir::Site site_at(const clang::SourceManager& sources, clang::SourceLocation location, std::string text = {});

/// The same, with the statement's own words as its text.
ir::Site site_of(const clang::ASTContext& context, const clang::Stmt* statement);

}  // namespace swell::frontend
