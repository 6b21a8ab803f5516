#include "frontend/liveness.hpp"

#include <clang/AST/StmtCXX.h>
#include <clang/Analysis/Analyses/LiveVariables.h>
#include <clang/Analysis/AnalysisDeclContext.h>
#include <clang/Analysis/CFG.h>

#include "frontend/walk.hpp"

namespace swell::frontend {

bool may_be_live(clang::ASTContext& context, const clang::FunctionDecl& function, const clang::Stmt* loop,
                 const clang::VarDecl* variable) {
  // Clang's graph lacks some of the edges into a handler, and those of an OpenMP loop.
  bool irregular = false;
  walk(function.getBody(), [&](Trail trail) {
    irregular = irregular || llvm::isa<clang::CXXTryStmt, clang::CapturedStmt>(trail.back());
    return !irregular;
  });
  clang::AnalysisDeclContextManager manager(context);
  manager.getCFGBuildOptions().setAllAlwaysAdd();
  clang::AnalysisDeclContext* const analysis = manager.getContext(&function);
  clang::LiveVariables* const live = irregular ? nullptr : analysis->getAnalysis<clang::LiveVariables>();
  if (!live) return true;
  for (const clang::CFGBlock* block : *analysis->getCFG()) {
    if (block->getTerminatorStmt() == loop) return live->isLive(block, variable);
  }
  return true;
}

}  // namespace swell::frontend
