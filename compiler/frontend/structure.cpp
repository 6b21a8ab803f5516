#include "frontend/structure.hpp"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Basic/Builtins.h>
#include <clang/Lex/Lexer.h>

#include "frontend/sites.hpp"
#include "frontend/walk.hpp"

namespace swell::frontend {
namespace {

using clang::Stmt;
using ir::Reason;
using ir::Refusal;

bool is_loop(const Stmt* statement) {
  return llvm::isa<clang::ForStmt, clang::WhileStmt, clang::DoStmt, clang::CXXForRangeStmt>(statement);
}

// The one statement within braces and attributes.
const Stmt* sole_statement(const clang::ASTContext& context, const Stmt* statement) {
  if (const auto* attributed = llvm::dyn_cast<clang::AttributedStmt>(statement)) {
    return sole_statement(context, attributed->getSubStmt());
  }
  const auto* block = llvm::dyn_cast<clang::CompoundStmt>(statement);
  if (!block) return statement;
  const Stmt* loop = nullptr;
  for (const Stmt* child : block->body()) {
    if (llvm::isa<clang::NullStmt>(child)) continue;
    if (loop || !(is_loop(child) || llvm::isa<clang::CompoundStmt, clang::AttributedStmt>(child))) {
      throw Refusal{Reason::kImperfectNest, site_of(context, child)};
    }
    loop = child;
  }
  return loop ? sole_statement(context, loop) : statement;
}

// The statement that ends `statement`, such as the body of a loop.
const Stmt* final_statement(const Stmt* statement) {
  while (llvm::isa<clang::ForStmt, clang::WhileStmt, clang::CXXForRangeStmt, clang::IfStmt, clang::SwitchStmt,
                   clang::SwitchCase, clang::LabelStmt, clang::AttributedStmt, clang::CXXTryStmt, clang::CXXCatchStmt>(
      statement)) {
    const Stmt* last = nullptr;
    for (const Stmt* child : statement->children()) last = child ? child : last;
    statement = last;
  }
  return statement;
}

void require_plain_lines(const clang::ASTContext& context, clang::SourceLocation from, clang::SourceLocation to,
                         clang::CharSourceRange body) {
  const clang::SourceManager& sources = context.getSourceManager();
  const auto [file, offset] = sources.getDecomposedLoc(from);
  const llvm::StringRef text = sources.getBufferData(file);
  clang::Lexer lexer(sources.getLocForStartOfFile(file), context.getLangOpts(), text.begin(), text.begin() + offset,
                     text.end());
  int open_in_body = 0;
  clang::SourceLocation line;
  for (clang::Token token; !lexer.LexFromRawLexer(token) && token.getLocation() < to;) {
    if (!token.is(clang::tok::hash) || !token.isAtStartOfLine()) continue;
    line = token.getLocation();
    lexer.LexFromRawLexer(token);
    const llvm::StringRef name = token.is(clang::tok::raw_identifier) ? token.getRawIdentifier() : "";
    if (name == "pragma" || name == "error" || name == "warning") continue;
    const bool conditional = name.starts_with("if") || name.starts_with("el") || name == "endif";
    const bool in_body = body.getBegin() < line && line < body.getEnd();
    if (!conditional || (in_body && !name.starts_with("if") && open_in_body == 0)) {
      throw Refusal{Reason::kPreprocessorLine, site_at(sources, line)};
    }
    if (in_body) open_in_body += name.starts_with("if") ? 1 : name == "endif" ? -1 : 0;
  }
  if (open_in_body != 0) throw Refusal{Reason::kPreprocessorLine, site_at(sources, line)};
}

bool leaves_body(Trail trail) {
  const Stmt* statement = trail.back();
  if (llvm::any_of(trail, llvm::IsaPred<clang::LambdaExpr>)) return false;
  if (llvm::isa<clang::BreakStmt>(statement)) {
    return llvm::none_of(trail,
                         [](const Stmt* outer) { return is_loop(outer) || llvm::isa<clang::SwitchStmt>(outer); });
  }
  return llvm::isa<clang::ReturnStmt, clang::GotoStmt, clang::IndirectGotoStmt, clang::CXXThrowExpr,
                   clang::CoreturnStmt, clang::CoroutineSuspendExpr>(statement);
}

bool can_be_shared(const clang::ASTContext& context, const Stmt* statement, clang::CharSourceRange nest) {
  const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(statement);
  if (!reference || !llvm::isa<clang::BindingDecl>(reference->getDecl())) return true;
  const clang::SourceManager& sources = context.getSourceManager();
  return sources.isPointWithin(sources.getExpansionLoc(reference->getDecl()->getLocation()), nest.getBegin(),
                               nest.getEnd());
}

bool is_unique(Trail trail) {
  const Stmt* statement = trail.back();
  if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(statement)) {
    return llvm::any_of(declarations->decls(), [](const clang::Decl* declaration) {
      const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
      return variable && variable->isStaticLocal() && !variable->getType().isConstant(variable->getASTContext());
    });
  }
  if (const auto* call = llvm::dyn_cast<clang::CallExpr>(statement)) {
    const unsigned builtin = call->getBuiltinCallee();
    return builtin == clang::Builtin::BI__builtin_alloca || builtin == clang::Builtin::BIalloca;
  }
  if (llvm::isa<clang::SwitchCase>(statement)) return llvm::none_of(trail, llvm::IsaPred<clang::SwitchStmt>);
  return llvm::isa<clang::LabelStmt, clang::OMPExecutableDirective, clang::AsmStmt, clang::VAArgExpr>(statement);
}

}  // namespace

int loop_depth(const Stmt* statement) {
  if (!is_loop(statement) && !llvm::isa<clang::CompoundStmt, clang::OMPExecutableDirective>(statement)) return 0;
  long deepest = 0;
  walk(statement, [&](Trail trail) {
    if (is_loop(trail.back())) deepest = std::max(deepest, llvm::count_if(trail, is_loop));
    return !llvm::isa<clang::Expr>(trail.back());
  });
  return static_cast<int>(deepest);
}

std::vector<const clang::ForStmt*> perfect_loops(const clang::ASTContext& context, const Stmt* statement, int depth) {
  std::vector<const clang::ForStmt*> loops;
  while (std::ssize(loops) < depth) {
    statement = sole_statement(context, statement);
    const auto* loop = llvm::dyn_cast<clang::ForStmt>(statement);
    if (!loop) {
      const Reason reason = is_loop(statement)                                    ? Reason::kLoopForm
                            : llvm::isa<clang::OMPExecutableDirective>(statement) ? Reason::kOtherPragma
                                                                                  : Reason::kImperfectNest;
      throw Refusal{reason, site_of(context, statement)};
    }
    loops.push_back(loop);
    statement = loop->getBody();
  }
  return loops;
}

clang::CharSourceRange file_range(const clang::ASTContext& context, const Stmt* statement) {
  const clang::SourceManager& sources = context.getSourceManager();
  clang::CharSourceRange range = clang::Lexer::makeFileCharRange(
      clang::CharSourceRange::getTokenRange(statement->getSourceRange()), sources, context.getLangOpts());
  // Clang also accepts a range within one argument of a macro, where no line can be inserted.
  if (range.isInvalid() || sources.getExpansionLoc(statement->getBeginLoc()) != range.getBegin()) return {};
  if (llvm::isa<clang::CompoundStmt, clang::NullStmt, clang::DeclStmt>(final_statement(statement))) return range;
  const clang::SourceLocation last = sources.getExpansionRange(statement->getEndLoc()).getEnd();
  const std::optional<clang::Token> next = clang::Lexer::findNextToken(last, sources, context.getLangOpts());
  if (!next || !next->is(clang::tok::semi)) return {};
  range.setEnd(next->getEndLoc());
  return range;
}

void require_copyable(const clang::ASTContext& context, clang::SourceLocation directive, clang::CharSourceRange nest,
                      clang::CharSourceRange text, const Stmt* body) {
  require_plain_lines(context, directive, nest.getEnd(), text);
  walk(body, [&](Trail trail) {
    if (leaves_body(trail)) throw Refusal{Reason::kLeavesNest, site_of(context, trail.back())};
    if (!can_be_shared(context, trail.back(), nest))
      throw Refusal{Reason::kCannotShare, site_of(context, trail.back())};
    if (is_unique(trail)) throw Refusal{Reason::kCannotCopy, site_of(context, trail.back())};
    return true;
  });
}

}  // namespace swell::frontend
