#include "frontend/finder.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>

#include <set>

namespace swell::frontend {
namespace {

struct Finder {
  llvm::function_ref<bool(const clang::Decl*)> may_hold;
  llvm::function_ref<Found*(const clang::Stmt*)> place_for;  // Null for a statement that is not wanted.

  void search(const clang::Decl* declaration) const {
    if (!declaration) return;
    const bool is_all = llvm::isa<clang::TranslationUnitDecl>(declaration);
    if (!is_all && (declaration->getSourceRange().isInvalid() || !may_hold(declaration))) return;
    if (const auto* pattern = llvm::dyn_cast<clang::TemplateDecl>(declaration))
      return search(pattern->getTemplatedDecl());
    if (const auto* befriended = llvm::dyn_cast<clang::FriendDecl>(declaration))
      return search(befriended->getFriendDecl());
    if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration); variable && variable->isFileVarDecl()) {
      search_body(variable->getInit(), nullptr);
    }
    if (const auto* field = llvm::dyn_cast<clang::FieldDecl>(declaration))
      search_body(field->getInClassInitializer(), nullptr, true);
    if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(declaration)) {
      for (const clang::CXXCtorInitializer* start : constructor->inits()) search_body(start->getInit(), constructor);
    }
    if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration)) {
      if (function->doesThisDeclarationHaveABody()) search_body(function->getBody(), function);
    }
    if (const auto* context = llvm::dyn_cast<clang::DeclContext>(declaration)) {
      for (const clang::Decl* member : context->decls()) search(member);
    }
  }

  void search_body(const clang::Stmt* body, const clang::FunctionDecl* function, bool in_field = false) const {
    walk(body, [&](Trail trail) {
      if (llvm::isa<clang::Expr, clang::CapturedStmt, clang::AttributedStmt>(trail.back()) || trail.size() < 2)
        return true;
      Found* const found = place_for(trail.back());
      if (!found) return true;
      *found = {trail.back(), trail.drop_back().vec(), body, function, in_field};
      for (const clang::Stmt* outer : trail) {
        if (const auto* lambda = llvm::dyn_cast<clang::LambdaExpr>(outer)) found->function = lambda->getCallOperator();
      }
      return true;
    });
  }
};

}  // namespace

void find_statements(const clang::Decl* root, Wanted& wanted) {
  const clang::SourceManager& sources = root->getASTContext().getSourceManager();
  const auto may_hold = [&](const clang::Decl* declaration) {
    const clang::CharSourceRange range = sources.getExpansionRange(declaration->getSourceRange());
    return declaration == root || llvm::any_of(wanted, [&](const auto& entry) {
             return sources.isPointWithin(sources.getExpansionLoc(entry.first), range.getBegin(), range.getEnd());
           });
  };
  const auto place_for = [&](const clang::Stmt* statement) {
    const auto entry = wanted.find(statement->getBeginLoc());
    return entry == wanted.end() || entry->second.statement ? nullptr : &entry->second;
  };
  Finder{may_hold, place_for}.search(root);
}

std::vector<Found> find_loops(const clang::Decl* root) {
  const clang::SourceManager& sources = root->getASTContext().getSourceManager();
  std::vector<Found> loops;
  std::set<const clang::Stmt*> seen;
  const auto may_hold = [&](const clang::Decl* declaration) {
    return !sources.isInSystemHeader(sources.getExpansionLoc(declaration->getBeginLoc()));
  };
  const auto place_for = [&](const clang::Stmt* statement) {
    return llvm::isa<clang::ForStmt>(statement) && seen.insert(statement).second ? &loops.emplace_back() : nullptr;
  };
  Finder{may_hold, place_for}.search(root);
  return loops;
}

}  // namespace swell::frontend
