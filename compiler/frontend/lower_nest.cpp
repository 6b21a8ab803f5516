// The nest from its outermost header in to the cell, and out again.
#include "frontend/lowerer.hpp"
#include "frontend/sites.hpp"

namespace swell::frontend {

using ir::Op;
using ir::Part;
using ir::Reason;
using ir::Refusal;

Lowerer::Lowerer(const Surroundings& surroundings, const ir::Directive& directive, Lessons& lessons)
    : surroundings_(surroundings),
      context_(surroundings.compilation().context),
      lessons_(lessons),
      graph_(*nest_.graph) {
  nest_.directive = directive;
  nest_.signed_wraps = context_.getLangOpts().isSignedOverflowDefined();
  path_.guard = graph_.truth(true);
  frames_.push_back({.outer_guard = path_.guard, .object = graph_.leaf(Op::kSymbol, ir::kPointer, 0, "this")});
  safe_roots_.insert(frames_.back().object);
}

ir::Nest Lowerer::run(const std::vector<Level>& levels) {
  const clang::Stmt* nest = outermost_ = levels.front().loop;
  nest_.body = copy_of(context_, levels.back().loop->getBody(), nest, Standing::kCell);
  for (const Level& level : levels) {
    if (const Variable index = parts_of(*level.loop).index; surroundings_.declared_in_nest(index))
      dormant_.insert(index);
  }
  for (const Level& level : levels) open_loop(level, nest);
  begin_part(Part::kCell);
  nest_.cost = 0;
  nest_.has_inner_loop = false;
  nest_.inexact.reset();
  jumps_.emplace_back();
  statement(levels.back().loop->getBody());
  std::vector<Path> ends = std::move(jumps_.back().continues);
  ends.push_back(path_);
  join(std::move(ends));
  path_.guard = graph_.truth(true);
  const auto of_cell = std::tuple(std::max(nest_.cost, 1L), nest_.has_inner_loop, nest_.inexact);
  while (!headers_.empty()) close_loop(levels);
  std::tie(nest_.cost, nest_.has_inner_loop, nest_.inexact) = of_cell;
  if (makes_closure_ && nest_.hidden) {
    lessons_.hides = true;
    throw Restart{};
  }
  relearn_fetches();
  require_splits_contained();
  collect_scalars(*levels.front().loop);
  return std::move(nest_);
}

// Other cells run between the parts, so nothing is known of memory.
void Lowerer::begin_part(Part part) {
  part_ = part;
  known_.clear();
}

void Lowerer::between_loops(const clang::Stmt* statement, const ir::Excerpt& text) {
  const std::size_t accesses = nest_.accesses.size();
  const bool was_hidden = std::exchange(hides_, false);
  if (!swap_vectors(statement)) this->statement(statement);
  if (const auto* declaration = llvm::dyn_cast<clang::DeclStmt>(statement)) {
    if (spent_.empty()) {
      declare_for_row(*declaration, text);
    } else if (!headers_.back().other_steps.empty()) {  // They are copied to where its names would hide theirs.
      throw Refusal{Reason::kImperfectNest, site(statement)};
    }
  }
  const bool writes = std::ranges::any_of(llvm::drop_begin(nest_.accesses, accesses), &ir::Access::is_store);
  if (part_ == Part::kHeader && writes) throw Refusal{Reason::kOuterEffect, site(statement)};
  if (part_ != Part::kCell && hides_) throw Refusal{Reason::kImperfectNest, site(statement)};
  hides_ = hides_ || was_hidden;
  path_.guard = graph_.truth(true);
}

void Lowerer::open_loop(const Level& level, const clang::Stmt* nest) {
  const bool is_innermost = nest_.rank() + 1 == nest_.directive.depth;
  begin_part(is_innermost && nest_.rank() > 0 ? Part::kPrologue : Part::kHeader);
  std::vector<ir::Excerpt> before;
  for (const clang::Stmt* statement : level.before)
    between_loops(statement, before.emplace_back(copy_of(context_, statement, nest, Standing::kBetweenLoops)));

  const Header header = parts_of(*level.loop);
  ir::Loop loop = start_loop(*level.loop, header, nest);
  loop.before.insert(loop.before.begin(), before.begin(), before.end());
  for (const clang::Expr* step : header.other_steps)
    loop.closing.push_back(copy_of(context_, step, nest, Standing::kInHeader));
  if (nest_.directive.depth == 1 && !(loop.before.empty() && loop.closing.empty()))
    throw Refusal{Reason::kLoopForm, loop.site};
  first_initialiser_ = nullptr;
  headers_.push_back(header);
  enter_passages();
  finish_header(*level.loop, header, loop);
  nest_.loops.push_back(std::move(loop));
}

// The innermost open loop: the end of its iteration, and then the statements that follow it.
void Lowerer::close_loop(const std::vector<Level>& levels) {
  const std::size_t axis = headers_.size() - 1;
  for (const clang::Expr* step : headers_.back().other_steps) between_loops(step, {});
  leave_passages();
  spent_.insert(headers_.back().index);
  headers_.pop_back();
  if (axis == 0) return;
  begin_part(axis + 1 == levels.size() ? Part::kEpilogue : Part::kHeader);
  std::vector<ir::Excerpt> after;
  for (const clang::Stmt* statement : levels[axis].after) {
    between_loops(statement, after.emplace_back(copy_of(context_, statement, levels[0].loop, Standing::kBetweenLoops)));
  }
  std::vector<ir::Excerpt>& closing = nest_.loops[axis - 1].closing;
  closing.insert(closing.begin(), after.begin(), after.end());
}

// `h[0]` beside the loop that writes `h[j]` is an element like any other, not a constant of the nest.
void Lowerer::relearn_fetches() {
  bool learnt = false;
  for (const auto& [k, origin] : fetch_origins_) {
    if (k >= nest_.accesses.size() || nest_.accesses[k].value->op != Op::kFetch) continue;
    const Value root = ir::root_of(nest_.accesses[k].address);
    const auto writes_there = [&](const ir::Access& other) {
      return other.is_store && ir::root_of(other.address) == root && other.type == nest_.accesses[k].type;
    };
    if (llvm::any_of(nest_.accesses, writes_there)) learnt = lessons_.unfetched.insert(origin).second || learnt;
  }
  if (learnt) throw Restart{};
}

ir::Site Lowerer::site(const clang::Stmt* statement) const {
  const clang::SourceManager& sources = context_.getSourceManager();
  for (std::size_t k = frames_.size() - 1;
       k > 0 && sources.isInSystemHeader(sources.getExpansionLoc(statement->getBeginLoc())); --k) {
    statement = frames_[k].call;
  }
  return site_of(context_, statement);
}

ir::Nest lower_nest(const Surroundings& surroundings, const ir::Directive& directive,
                    const std::vector<Level>& levels) {
  constexpr int kMostRuns = 400;
  Lessons lessons;
  for (int run = 0; run < kMostRuns; ++run) {
    try {
      return Lowerer(surroundings, directive, lessons).run(levels);
    } catch (const Restart&) {  // NOLINT(bugprone-empty-catch): the lessons have grown.
    }
  }
  throw Refusal{Reason::kTooLarge, directive.site};
}

}  // namespace swell::frontend
