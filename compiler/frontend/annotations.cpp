#include "frontend/annotations.hpp"

#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtOpenMP.h>

#include "frontend/lowering.hpp"
#include "frontend/sites.hpp"
#include "frontend/structure.hpp"
#include "frontend/walk.hpp"

namespace swell::frontend {
namespace {

using ir::Reason;
using ir::Refusal;

struct Found {
  const clang::Stmt* statement = nullptr;
  std::vector<const clang::Stmt*> around = {};  // Outermost first.
  const clang::Stmt* outermost_body = nullptr;
  const clang::FunctionDecl* function = nullptr;  // The innermost, which may be a lambda's.
  bool in_field = false;                          // GCC cannot parse OpenMP in a default member initialiser.
};

/// Fills in the statements that begin at the keys of `wanted`.
class Finder {
 public:
  Finder(const clang::SourceManager& sources, std::map<clang::SourceLocation, Found>& wanted)
      : sources_(sources), wanted_(wanted) {}

  void search(const clang::Decl* declaration) {
    if (!declaration || !encloses_wanted(declaration)) return;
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

 private:
  [[nodiscard]] bool encloses_wanted(const clang::Decl* declaration) const {
    if (llvm::isa<clang::TranslationUnitDecl>(declaration)) return true;
    if (declaration->getSourceRange().isInvalid()) return false;
    const clang::CharSourceRange range = sources_.getExpansionRange(declaration->getSourceRange());
    return llvm::any_of(wanted_, [&](const auto& entry) {
      return sources_.isPointWithin(sources_.getExpansionLoc(entry.first), range.getBegin(), range.getEnd());
    });
  }

  void search_body(const clang::Stmt* body, const clang::FunctionDecl* function, bool in_field = false) {
    walk(body, [&](Trail trail) {
      if (llvm::isa<clang::Expr, clang::CapturedStmt, clang::AttributedStmt>(trail.back()) || trail.size() < 2)
        return true;
      const auto entry = wanted_.find(trail.back()->getBeginLoc());
      if (entry == wanted_.end() || entry->second.statement) return true;
      entry->second = {trail.back(), trail.drop_back().vec(), body, function, in_field};
      for (const clang::Stmt* outer : trail) {
        if (const auto* lambda = llvm::dyn_cast<clang::LambdaExpr>(outer))
          entry->second.function = lambda->getCallOperator();
      }
      return true;
    });
  }

  const clang::SourceManager& sources_;
  std::map<clang::SourceLocation, Found>& wanted_;
};

// A lambda is constexpr whenever it can be, so only what it stands in counts.
bool may_run_when_compiling(const clang::FunctionDecl& function) {
  const auto* outer =
      llvm::dyn_cast_or_null<clang::FunctionDecl>(const_cast<clang::FunctionDecl&>(function).getNonClosureAncestor());
  return function.isConsteval() || (outer && outer->isConstexpr());
}

// OpenMP allows no parallel region within these, or no call to the runtime.
bool forbids_a_team(const clang::Stmt* statement) {
  const auto* directive = llvm::dyn_cast<clang::OMPExecutableDirective>(statement);
  if (!directive) return false;
  const clang::OpenMPDirectiveKind kind = directive->getDirectiveKind();
  return clang::isOpenMPSimdDirective(kind) || clang::isOpenMPTargetExecutionDirective(kind);
}

std::optional<Refusal> error_in(const Compilation& compilation, const ir::Directive& directive, const Found& found) {
  const int depth = found.statement && found.function ? loop_depth(found.statement) : 0;
  if (depth == 0) return Refusal{Reason::kNoLoop, directive.site};
  if (depth < directive.depth) {
    ir::Site site = directive.site;
    site.text = std::to_string(directive.depth);
    return Refusal{Reason::kTooFewLoops, site, std::to_string(depth)};
  }
  for (const ir::Directive::Variable& listed : directive.variables) {
    if (!mentions(found.statement, listed.site.text) && !is_declared(compilation, *found.function, listed.site.text)) {
      return Refusal{Reason::kUnknownVariable, listed.site};
    }
  }
  return std::nullopt;
}

ir::Nest read_nest(const Compilation& compilation, const Recording& recording, const Pragma& pragma, const Found& found,
                   ir::Annotation& annotation) {
  const clang::SourceManager& sources = compilation.context.getSourceManager();
  const ir::Site& site = pragma.directive.site;
  if (pragma.obstacle) throw Refusal{*pragma.obstacle, site};
  if (llvm::isa<clang::AttributedStmt, clang::CapturedStmt, clang::OMPExecutableDirective>(found.around.back()) &&
      !llvm::isa<clang::CompoundStmt>(found.statement)) {
    throw Refusal{Reason::kOtherPragma, site};
  }
  if (llvm::any_of(found.around, forbids_a_team)) throw Refusal{Reason::kOtherPragma, site};
  if (found.function->isDependentContext()) throw Refusal{Reason::kInTemplate, site};
  if (found.in_field || may_run_when_compiling(*found.function)) throw Refusal{Reason::kInConstexpr, site};
  if (recording.obstacle) throw Refusal(*recording.obstacle);

  const std::vector<const clang::ForStmt*> loops =
      perfect_loops(compilation.context, found.statement, pragma.directive.depth);
  const clang::CharSourceRange whole = file_range(compilation.context, found.statement);
  const clang::CharSourceRange body = file_range(compilation.context, loops.back()->getBody());
  const auto file = recording.file_of.find(sources.getFileID(pragma.end));
  if (whole.isInvalid() || body.isInvalid() || file == recording.file_of.end() ||
      sources.getFileID(whole.getBegin()) != file->first) {
    throw Refusal{Reason::kInMacro, site};
  }
  for (const clang::SourceLocation counter : recording.counters) {
    if (sources.isPointWithin(counter, body.getBegin(), body.getEnd()))
      throw Refusal{Reason::kCannotCopy, site_at(sources, counter, "__COUNTER__")};
  }
  require_copyable(compilation.context, pragma.end, whole, body, loops.back()->getBody());

  const Surroundings surroundings(compilation, *found.function, found.outermost_body, found.statement);
  ir::Nest nest = lower_nest(surroundings, pragma.directive, loops);
  nest.body = {sources.getFileOffset(body.getBegin()), sources.getFileOffset(body.getEnd()),
               site_at(sources, body.getBegin())};
  nest.may_use_statics = compilation.context.getLangOpts().CPlusPlus || !found.function->isInlined() ||
                         found.function->getStorageClass() == clang::SC_Static;
  annotation.file = file->second;
  annotation.begin = sources.getFileOffset(pragma.end);
  annotation.end = sources.getFileOffset(whole.getEnd());
  annotation.at_begin = site_at(sources, pragma.end);
  annotation.at_end = site_at(sources, whole.getEnd());
  return nest;
}

}  // namespace

void read_annotations(const Compilation& compilation, Recording& recording) {
  if (!plan_pasting(recording.headers, recording.unit.files) && !recording.obstacle) {
    recording.obstacle = Refusal{Reason::kFixedHeader, {}};
  }
  std::map<clang::SourceLocation, Found> statements;
  for (const Pragma& pragma : recording.pragmas) {
    if (pragma.next_token.isValid()) statements[pragma.next_token];
  }
  Finder(compilation.context.getSourceManager(), statements).search(compilation.context.getTranslationUnitDecl());
  for (const Pragma& pragma : recording.pragmas) {
    const Found& found = statements[pragma.next_token];
    if (const std::optional<Refusal> error = error_in(compilation, pragma.directive, found)) {
      recording.unit.errors.push_back(*error);
      continue;
    }
    ir::Annotation& annotation = recording.unit.annotations.emplace_back();
    annotation.site = pragma.directive.site;
    try {
      annotation.nest = read_nest(compilation, recording, pragma, found, annotation);
    } catch (const Refusal& refusal) {
      annotation.nest = refusal;
    }
  }
}

}  // namespace swell::frontend
