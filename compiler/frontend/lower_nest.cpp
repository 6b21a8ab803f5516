// The loop headers, and what becomes of the variables from outside the nest.
#include "frontend/lowerer.hpp"
#include "frontend/sites.hpp"

namespace swell::frontend {

using ir::Op;
using ir::Reason;
using ir::Refusal;

namespace {

Variable named_by(const clang::Expr* expression) {
  const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(expression->IgnoreParenImpCasts());
  const auto* variable = reference ? llvm::dyn_cast<clang::VarDecl>(reference->getDecl()) : nullptr;
  return variable ? variable->getCanonicalDecl() : nullptr;
}

// The index and its first value, from `int i = first` or `i = first`.
std::pair<Variable, const clang::Expr*> start_of(const clang::ForStmt& loop) {
  if (const auto* declaration = llvm::dyn_cast_or_null<clang::DeclStmt>(loop.getInit())) {
    const auto* index =
        declaration->isSingleDecl() ? llvm::dyn_cast<clang::VarDecl>(declaration->getSingleDecl()) : nullptr;
    if (index && index->getInit() && index->hasLocalStorage()) return {index, index->getInit()};
  }
  const auto* expression = llvm::dyn_cast_or_null<clang::Expr>(loop.getInit());
  const auto* assignment =
      expression ? llvm::dyn_cast<clang::BinaryOperator>(expression->IgnoreUnlessSpelledInSource()->IgnoreParens())
                 : nullptr;
  if (assignment && assignment->getOpcode() == clang::BO_Assign)
    return {named_by(assignment->getLHS()), assignment->getRHS()};
  return {};
}

}  // namespace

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

ir::Nest Lowerer::run(const std::vector<const clang::ForStmt*>& loops) {
  for (const clang::ForStmt* loop : loops) lower_header(*loop);
  nest_.cost = 0;
  jumps_.emplace_back();
  statement(loops.back()->getBody());
  std::vector<Path> ends = std::move(jumps_.back().continues);
  ends.push_back(path_);
  join(std::move(ends));
  nest_.cost = std::max(nest_.cost, 1L);
  collect_scalars(*loops.front());
  return std::move(nest_);
}

void Lowerer::lower_header(const clang::ForStmt& loop) {
  const Refusal other_form{Reason::kLoopForm, site(&loop)};
  const auto [index, first] = start_of(loop);
  if (!index || !loop.getCond() || !loop.getInc() || loop.getConditionVariable()) throw other_form;
  const clang::QualType type = index->getType().getCanonicalType();
  if (!llvm::isa<clang::BuiltinType>(type) || !type_of(type).is_integer() || type->isBooleanType() ||
      type.isVolatileQualified() || index->getTLSKind() != clang::VarDecl::TLS_None) {
    throw other_form;
  }
  ir::Loop result{.site = site_at(context_.getSourceManager(), loop.getBeginLoc(), index->getNameAsString()),
                  .type_name = type.getUnqualifiedType().getAsString(context_.getPrintingPolicy()),
                  .declared_outside = !surroundings_.declared_in_nest(index)};
  if (llvm::is_contained(indices_, index)) throw Refusal{Reason::kIndexAssigned, result.site};
  // An earlier header has read the value that this one is about to replace.
  if (read_from_outside_.contains(index)) throw Refusal{Reason::kBoundVaries, result.site};
  for (const Variable outer : indices_) {
    if (outer->getName() == index->getName()) throw other_form;
  }
  result.first = value(first);
  if (read_from_outside_.contains(index)) throw Refusal{Reason::kBoundVaries, result.site};
  result.index = graph_.leaf(Op::kIndex, type_of(type), std::ssize(indices_));
  nest_.names[result.index] = result.site.text;
  indices_.push_back(index);
  path_.variables[index] = result.index;
  result.condition = condition(loop.getCond());
  result.step = step_of(loop, index);
  const bool has_effects =
      nest_.hidden || !first_assignment_.empty() || std::ranges::any_of(nest_.accesses, &ir::Access::is_store);
  if (has_effects) throw Refusal{Reason::kBoundVaries, result.site};
  if (result.step == 0) throw other_form;
  nest_.loops.push_back(std::move(result));
}

// 0 unless the increment adds a constant to the index.
long Lowerer::step_of(const clang::ForStmt& loop, Variable index) {
  const clang::Expr* increment = loop.getInc()->IgnoreUnlessSpelledInSource()->IgnoreParens();
  if (const auto* step = llvm::dyn_cast<clang::UnaryOperator>(increment)) {
    if (!step->isIncrementDecrementOp() || named_by(step->getSubExpr()) != index) return 0;
    return step->isIncrementOp() ? 1 : -1;
  }
  const auto* update = llvm::dyn_cast<clang::BinaryOperator>(increment);
  if (!update || !update->isAssignmentOp() || named_by(update->getLHS()) != index) return 0;
  if (update->getOpcode() == clang::BO_Assign) {
    update = llvm::dyn_cast<clang::BinaryOperator>(update->getRHS()->IgnoreParenImpCasts());
    if (!update || !update->isAdditiveOp() || named_by(update->getLHS()) != index) return 0;
  }
  const Value amount = value(update->getRHS());
  constexpr long kLongestStep = 1 << 20;
  if (!ir::is_constant(amount) || !amount->type.is_integer() || amount->integer > kLongestStep ||
      amount->integer < -kLongestStep)
    return 0;
  const clang::BinaryOperatorKind kind = update->getOpcode();
  if (kind == clang::BO_Add || kind == clang::BO_AddAssign) return amount->integer;
  return kind == clang::BO_Sub || kind == clang::BO_SubAssign ? -amount->integer : 0;
}

const ir::Directive::Variable* Lowerer::listing_of(Variable variable) const {
  if (!llvm::is_contained(surroundings_.named_in_nest(), variable)) return nullptr;
  for (const ir::Directive::Variable& listed : nest_.directive.variables) {
    if (listed.site.text == variable->getNameAsString()) return &listed;
  }
  return nullptr;
}

// Each thread gets a variable of its own under this name, which code that finds the original another way would miss.
void Lowerer::require_only_name(Variable variable, bool addressed_ok) {
  const std::string name = variable->getNameAsString();
  ir::Site where = site_at(context_.getSourceManager(), variable->getLocation());
  bool reached = surroundings_.name_of(variable) != name || (nest_.hidden && surroundings_.escapes(variable));
  if (const auto found = named_by_callee_.find(variable); found != named_by_callee_.end()) {
    reached = true;
    where = found->second;
  } else if (const auto taken = addressed_.find(variable); taken != addressed_.end() && !addressed_ok) {
    reached = true;
    where = taken->second;
  }
  where.text = name;
  if (reached) throw Refusal{Reason::kReachedOtherwise, where};
  if (surroundings_.escapes(variable)) {
    const clang::QualType type = variable->getType().getNonReferenceType();
    nest_.accesses.push_back({where,
                              {ir::Type::kOther, type_of(type).bytes},
                              outer_address(variable),
                              graph_.truth(true),
                              graph_.truth(true),
                              /*is_store=*/true,
                              0,
                              /*is_variable=*/true});
  }
}

// A clause must not pass over a name in silence: the user relies on each thread having its own.
void Lowerer::require_listed_names(const clang::ForStmt& outermost) {
  for (const ir::Directive::Variable& listed : nest_.directive.variables) {
    const auto is_it = [&](Variable variable) { return variable->getNameAsString() == listed.site.text; };
    const auto in_nest = [&](Variable variable) { return is_it(variable) && surroundings_.declared_in_nest(variable); };
    if (llvm::any_of(surroundings_.named_in_nest(), is_it) || llvm::any_of(owned_, in_nest) ||
        llvm::any_of(indices_, is_it))
      continue;
    const bool is_shared =
        mentions(&outermost, listed.site.text) || llvm::any_of(llvm::make_first_range(named_by_callee_), is_it);
    if (is_shared || (nest_.hidden && !surroundings_.has_local(listed.site.text)))
      throw Refusal{Reason::kReachedOtherwise, listed.site};
  }
}

void Lowerer::collect_scalars(const clang::ForStmt& outermost) {
  require_listed_names(outermost);
  for (const Variable index : indices_) {
    if (!surroundings_.declared_in_nest(index)) require_only_name(index, true);
  }
  llvm::SetVector<Variable> privatised = lessons_.assigned;
  for (const Variable named : surroundings_.named_in_nest()) {
    const ir::Directive::Variable* listed = listing_of(named);
    if (!listed || privatised.contains(named) || llvm::is_contained(indices_, named)) continue;
    if (places_.contains(named)) {
      privatised.insert(named);
    } else if (named->getType()->isPointerType() || (listed->fold && addressed_.contains(named)) ||
               !is_scalar(named->getType().getNonReferenceType())) {
      throw Refusal{listed->fold ? Reason::kNotTheReduction : Reason::kPrivatePointer, listed->site};
    }
  }
  for (const Variable variable : privatised) {
    const ir::Directive::Variable* listed = listing_of(variable);
    const bool is_storage = places_.contains(variable);
    require_only_name(variable, is_storage);
    ir::Scalar scalar{.site = first_assignment_.contains(variable) ? first_assignment_[variable] : nest_.directive.site,
                      .before = is_storage ? nullptr : entry_value(variable),
                      .after = is_storage ? nullptr : current(path_, variable),
                      .read_later = surroundings_.read_after(&outermost, variable),
                      .is_bool = variable->getType().getNonReferenceType()->isBooleanType(),
                      .listed_private = listed && !listed->fold,
                      .listed_fold = listed ? listed->fold : std::nullopt};
    scalar.site.text = variable->getNameAsString();
    nest_.scalars.push_back(std::move(scalar));
  }
  for (const Variable variable : read_from_outside_) {
    const clang::QualType type = variable->getType().getNonReferenceType();
    if (!surroundings_.escapes(variable) && !addressed_.contains(variable)) {
      nest_.read_only.push_back(variable->getNameAsString());
    } else if (!variable->getType().isConstQualified()) {
      // A store through a pointer could change it.
      nest_.accesses.push_back(
          {site_at(context_.getSourceManager(), variable->getLocation(), variable->getNameAsString()), type_of(type),
           outer_address(variable), graph_.truth(true), entry_value(variable),
           /*is_store=*/false, 0, /*is_variable=*/true});
    }
  }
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
                    const std::vector<const clang::ForStmt*>& loops) {
  constexpr int kMostRuns = 200;
  Lessons lessons;
  for (int run = 0; run < kMostRuns; ++run) {
    try {
      return Lowerer(surroundings, directive, lessons).run(loops);
    } catch (const Restart&) {  // NOLINT(bugprone-empty-catch): the lessons have grown.
    }
  }
  throw Refusal{Reason::kTooLarge, directive.site};
}

}  // namespace swell::frontend
