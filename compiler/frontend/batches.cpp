#include "frontend/batches.hpp"

#include "frontend/steering.hpp"

namespace swell::frontend {
namespace {

using clang::Stmt;

// Whether other statements may stand in place of a statement with this parent.
bool takes_statements(const Stmt* parent) {
  return llvm::isa<clang::CompoundStmt, clang::ForStmt, clang::WhileStmt, clang::DoStmt, clang::IfStmt>(parent);
}

// Adds the statements that follow `first` in its block, for as long as they belong.
void extend(const Steering& steering, ir::Batch& batch, const Stmt* parent, const Stmt* first) {
  const auto* block = llvm::dyn_cast<clang::CompoundStmt>(parent);
  if (!block) return;
  for (const Stmt* next : llvm::make_range(llvm::find(block->body(), first) + 1, block->body_end())) {
    if (steering.recording.after_wait.contains(next->getBeginLoc())) return;
    try {
      batch = steering.extended(batch, next);
    } catch (const ir::Refusal&) {
      return;
    }
  }
}

// The largest batch that begins with this nest. What kept it from being larger explains a batch of a single sweep.
ir::Batch batch_from(const Steering& steering, std::size_t number) {
  const ir::Annotation& annotation = steering.recording.unit.annotations[number];
  std::vector<const Stmt*> trail = steering.place.around;
  trail.push_back(steering.place.statement);
  ir::Batch empty;
  empty.file = annotation.file;
  ir::Refusal obstacle{ir::Reason::kLoneSweep, annotation.site};
  for (std::size_t k = 1; k < trail.size(); ++k) {
    if (!takes_statements(trail[k - 1]) || llvm::isa<clang::Expr, clang::DeclStmt>(trail[k])) continue;
    const bool repeats =
        std::any_of(trail.begin() + static_cast<long>(k), trail.end() - 1, llvm::IsaPred<clang::ForStmt>);
    try {
      ir::Batch batch = steering.extended(empty, trail[k]);
      if (batch.annotations[0] != number) continue;
      extend(steering, batch, trail[k - 1], trail[k]);
      if (repeats || batch.annotations.size() > 1) return batch;
    } catch (const ir::Refusal& refusal) {
      if (repeats || refusal.reason != ir::Reason::kBetweenSweeps) obstacle = refusal;
    }
  }
  throw ir::Refusal(obstacle);
}

}  // namespace

std::vector<ir::Batch> find_batches(const Compilation& compilation, const Recording& recording,
                                    const std::vector<Found>& nests) {
  const std::vector<ir::Annotation>& annotations = recording.unit.annotations;
  std::map<const Stmt*, std::size_t> async_nests;
  for (std::size_t k = 0; k < nests.size(); ++k) {
    if (annotations[k].is_async) async_nests.emplace(nests[k].statement, k);
  }
  std::vector<ir::Batch> batches;
  for (std::size_t k = 0; k < nests.size(); ++k) {
    if (!annotations[k].is_async || (!batches.empty() && k <= batches.back().annotations.back())) continue;
    try {
      if (nests[k].function->isDependentContext()) throw ir::Refusal{ir::Reason::kBatchInTemplate, annotations[k].site};
      const Surroundings surroundings(compilation, *nests[k].function, nests[k].outermost_body, nullptr);
      batches.push_back(batch_from({compilation, recording, nests[k], surroundings, async_nests}, k));
    } catch (const ir::Refusal& refusal) {
      batches.emplace_back().annotations = {k};
      batches.back().obstacle = refusal;
    }
  }
  return batches;
}

}  // namespace swell::frontend
