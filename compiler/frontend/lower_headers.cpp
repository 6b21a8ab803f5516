// The header of a loop of the nest.
#include "frontend/lowerer.hpp"
#include "frontend/sites.hpp"
#include "frontend/walk.hpp"

namespace swell::frontend {

using clang::BinaryOperator;
using clang::Expr;
using ir::Op;
using ir::Reason;
using ir::Refusal;
using ir::Value;

namespace {

const Expr* plain(const Expr* expression) { return expression->IgnoreUnlessSpelledInSource()->IgnoreParenCasts(); }

Variable named_by(const Expr* expression) { return variable_of(expression->IgnoreParenImpCasts()); }

// The operands of the commas, in order.
std::vector<const Expr*> listed_in(const clang::Stmt* statement) {
  std::vector<const Expr*> parts;
  for (const auto* rest = llvm::dyn_cast_or_null<Expr>(statement); rest;) {
    const auto* comma = llvm::dyn_cast<BinaryOperator>(plain(rest));
    const bool goes_on = comma && comma->isCommaOp();
    parts.insert(parts.begin(), goes_on ? comma->getRHS() : rest);
    rest = goes_on ? comma->getLHS() : nullptr;
  }
  return parts;
}

Variable assigned_by(const Expr* expression) {
  if (const auto* step = llvm::dyn_cast<clang::UnaryOperator>(plain(expression)))
    return step->isIncrementDecrementOp() ? named_by(step->getSubExpr()) : nullptr;
  const auto* update = llvm::dyn_cast<BinaryOperator>(plain(expression));
  return update && update->isAssignmentOp() ? named_by(update->getLHS()) : nullptr;
}

// The `i--` of `i-- > first` or of `i--`, or null.
const Expr* step_in_test(const Expr* test) {
  const auto* comparison = llvm::dyn_cast<BinaryOperator>(test->IgnoreParenImpCasts());
  if (comparison && comparison->isComparisonOp()) test = comparison->getLHS();
  const auto* step = llvm::dyn_cast<clang::UnaryOperator>(test->IgnoreParenImpCasts());
  return step && step->getOpcode() == clang::UO_PostDec ? step : nullptr;
}

// What the initialiser gives the index, or null.
const Expr* first_of(const clang::Stmt* start, Variable index) {
  if (const auto* declaration = llvm::dyn_cast_or_null<clang::DeclStmt>(start))
    return llvm::is_contained(declaration->decls(), index) && index->hasLocalStorage() ? index->getInit() : nullptr;
  const Expr* first = nullptr;
  for (const Expr* part : listed_in(start)) {
    if (assigned_by(part) != index) continue;
    const auto* assignment = llvm::dyn_cast<BinaryOperator>(plain(part));
    if (first || !assignment || assignment->getOpcode() != clang::BO_Assign) return nullptr;
    first = assignment->getRHS();
  }
  return first;
}

}  // namespace

// A loop that moves a pointer gets an index of its own, and the pointer a closed form in that.
Lowerer::Header Lowerer::counted(const clang::ForStmt& loop) {
  return {.index = new_variable("swell_turn" + std::to_string(nest_.rank()), context_.LongTy),
          .other_steps = listed_in(loop.getInc())};
}

Lowerer::Header Lowerer::parts_of(const clang::ForStmt& loop) {
  if (!loop.getCond() || loop.getConditionVariable()) throw Refusal{Reason::kLoopForm, site(&loop)};
  Header header{.step = step_in_test(loop.getCond()), .other_steps = listed_in(loop.getInc())};
  header.steps_in_test = header.step != nullptr;
  if (!header.step) {
    const auto tested = llvm::find_if(header.other_steps, [&](const Expr* part) {
      return assigned_by(part) && mentions(loop.getCond(), assigned_by(part)->getNameAsString());
    });
    if (tested == header.other_steps.end()) throw Refusal{Reason::kLoopForm, site(&loop)};
    if (assigned_by(*tested)->getType()->isPointerType()) return counted(loop);
    header.step = *tested;
    // What follows would see the next index.
    for (const Expr* later : llvm::make_range(tested + 1, header.other_steps.end())) {
      if (mentions(later, assigned_by(*tested)->getNameAsString())) throw Refusal{Reason::kLoopForm, site(&loop)};
    }
    header.other_steps.erase(tested);
  }
  header.index = assigned_by(header.step);
  header.first = header.index ? first_of(loop.getInit(), header.index) : nullptr;
  const clang::QualType type = header.first ? header.index->getType().getCanonicalType() : context_.VoidTy;
  const auto is_namesake = [&](Variable outer) {
    return outer != header.index && outer->getName() == header.index->getName();
  };
  if (!llvm::isa<clang::BuiltinType>(type) || !type_of(type).is_integer() || type->isBooleanType() ||
      type.isVolatileQualified() || header.index->getTLSKind() != clang::VarDecl::TLS_None ||
      llvm::any_of(indices_, is_namesake)) {
    throw Refusal{Reason::kLoopForm, site(&loop)};
  }
  return header;
}

// Runs the initialiser.
ir::Loop Lowerer::start_loop(const clang::ForStmt& loop, const Header& header, const clang::Stmt* nest) {
  const Variable index = header.index;
  const clang::QualType type = index->getType().getCanonicalType();
  ir::Loop result;
  result.site = site_at(context_.getSourceManager(), loop.getBeginLoc(), index->getNameAsString());
  result.type_name = type.getUnqualifiedType().getAsString(context_.getPrintingPolicy());
  result.declared_outside = header.first && !surroundings_.declared_in_nest(index);
  if (llvm::is_contained(indices_, index) || lessons_.tracked.contains(index))
    throw Refusal{Reason::kIndexAssigned, result.site};
  const auto start_index = [&] {
    const ir::Part part = std::exchange(part_, ir::Part::kHeader);
    const std::size_t accesses = nest_.accesses.size();
    const long assignments = assignments_;
    known_.clear();
    result.first = path_.variables[index] = header.first ? value(header.first) : graph_.constant(ir::kLong, 0);
    // Something has read the value that this loop replaces, or the text that gives the first does more than that.
    if (read_from_outside_.contains(index) || assignments != assignments_ ||
        std::ranges::any_of(llvm::drop_begin(nest_.accesses, accesses), &ir::Access::is_store)) {
      throw Refusal{Reason::kBoundVaries, result.site};
    }
    indices_.push_back(index);
    dormant_.erase(index);
    begin_part(part);
  };
  const auto* declaration = llvm::dyn_cast_or_null<clang::DeclStmt>(loop.getInit());
  const bool sets_only_index =
      header.first && (declaration ? declaration->isSingleDecl() : listed_in(loop.getInit()).size() == 1);
  if (sets_only_index || !header.first) start_index();
  if (sets_only_index || !loop.getInit()) return result;
  if (headers_.empty()) first_initialiser_ = loop.getInit();
  result.before = {copy_of(context_, loop.getInit(), nest, Standing::kInHeader)};
  for (const Expr* part : listed_in(loop.getInit()))
    assigned_by(part) == index ? start_index() : between_loops(part, {});
  if (!declaration) return result;
  const std::size_t accesses = nest_.accesses.size();
  for (const clang::Decl* declared : declaration->decls()) {
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(declared);
    if (variable) variable == index ? start_index() : declare(*declaration, variable);
  }
  if (std::ranges::any_of(llvm::drop_begin(nest_.accesses, accesses), &ir::Access::is_store))
    throw Refusal{Reason::kLoopForm, result.site};
  declare_for_row(*declaration, result.before[0]);
  return result;
}

// The test and the step, as an iteration sees them.
void Lowerer::finish_header(const clang::ForStmt& loop, const Header& header, ir::Loop& result) {
  begin_part(ir::Part::kHeader);
  const std::size_t accesses = nest_.accesses.size();
  const long assignments = assignments_;
  const bool was_hidden = std::exchange(hides_, false);
  result.index = graph_.leaf(Op::kIndex, type_of(header.index->getType()), nest_.rank());
  nest_.names[result.index] = result.site.text;
  path_.variables[header.index] = result.index;
  if (header.steps_in_test) {
    const Value one = graph_.constant(result.index->type, 1);
    result.first = graph_.binary(Op::kSubtract, result.first, one);
    given_[header.step] = graph_.binary(Op::kAdd, result.index, one);
  }
  result.condition = condition(loop.getCond());
  result.stride = stride_of(header);
  if (hides_ || assignments != assignments_ ||
      ir::depends_on(result.first, [](Value v) { return v->op == Op::kOpaque; }) ||
      std::ranges::any_of(llvm::drop_begin(nest_.accesses, accesses), &ir::Access::is_store)) {
    throw Refusal{Reason::kBoundVaries, result.site};
  }
  hides_ = was_hidden;
  if (!result.stride || !result.stride->invariant) throw Refusal{Reason::kLoopForm, site(&loop)};
}

// Null unless the step adds something to the index.
Value Lowerer::stride_of(const Header& header) {
  if (!header.step) return graph_.constant(ir::kLong, 1);
  if (const auto* step = llvm::dyn_cast<clang::UnaryOperator>(plain(header.step)))
    return graph_.constant(ir::kLong, step->isIncrementOp() ? 1 : -1);
  const auto* update = llvm::cast<BinaryOperator>(plain(header.step));
  if (update->getOpcode() == clang::BO_Assign) {
    update = llvm::dyn_cast<BinaryOperator>(update->getRHS()->IgnoreParenImpCasts());
    if (!update || !update->isAdditiveOp() || named_by(update->getLHS()) != header.index) return nullptr;
  }
  const clang::BinaryOperatorKind kind = update->getOpcode();
  const bool adds = kind == clang::BO_Add || kind == clang::BO_AddAssign;
  const Value amount = value(update->getRHS());
  if (!amount->type.is_integer() || (!adds && kind != clang::BO_Sub && kind != clang::BO_SubAssign)) return nullptr;
  return adds ? graph_.convert(ir::kLong, amount) : graph_.unary(Op::kNegate, graph_.convert(ir::kLong, amount));
}

}  // namespace swell::frontend
