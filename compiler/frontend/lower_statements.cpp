// Control flow: every path is followed, and where paths meet a variable's values become a Select.
#include <clang/AST/Attr.h>

#include "frontend/lowerer.hpp"

namespace swell::frontend {

using ir::Op;

void Lowerer::statement(const clang::Stmt* statement) {
  if (!statement || ir::is_false(path_.guard) || llvm::isa<clang::NullStmt>(statement)) return;
  if (const auto* block = llvm::dyn_cast<clang::CompoundStmt>(statement)) {
    for (const clang::Stmt* child : block->body()) this->statement(child);
    return;
  }
  if (in_cell_text()) nest_.statements[static_cast<int>(graph_.size())] = site(statement);
  if (const auto* expression = llvm::dyn_cast<clang::Expr>(statement)) {
    evaluate(expression);
  } else if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(statement)) {
    for (const clang::Decl* declaration : declarations->decls()) {
      if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration)) declare(*declarations, variable);
    }
  } else if (const auto* attributed = llvm::dyn_cast<clang::AttributedStmt>(statement)) {
    this->statement(attributed->getSubStmt());
  } else if (const auto* choice = llvm::dyn_cast<clang::IfStmt>(statement); choice && choice->getCond()) {
    this->statement(choice->getInit());
    this->statement(choice->getConditionVariableDeclStmt());
    branch(
        condition(choice->getCond()), [&] { this->statement(choice->getThen()); },
        [&] { this->statement(choice->getElse()); });
  } else if (const auto* counted = llvm::dyn_cast<clang::ForStmt>(statement);
             counted && !counted->getConditionVariable()) {
    this->statement(counted->getInit());
    loop({counted, counted->getCond(), counted->getInc(), counted->getBody(), true});
  } else if (const auto* tested = llvm::dyn_cast<clang::WhileStmt>(statement);
             tested && !tested->getConditionVariable()) {
    loop({tested, tested->getCond(), nullptr, tested->getBody(), true});
  } else if (const auto* repeated = llvm::dyn_cast<clang::DoStmt>(statement)) {
    loop({repeated, repeated->getCond(), nullptr, repeated->getBody(), false});
  } else if (const auto* cases = llvm::dyn_cast<clang::SwitchStmt>(statement)) {
    lower_switch(*cases);
  } else if (llvm::isa<clang::BreakStmt>(statement)) {
    jumps_.back().breaks.push_back(leave());
  } else if (llvm::isa<clang::ContinueStmt>(statement)) {
    std::ranges::find(jumps_.rbegin(), jumps_.rend(), false, &Jumps::is_switch)->continues.push_back(leave());
  } else if (const auto* exit = llvm::dyn_cast<clang::ReturnStmt>(statement)) {
    const Place result = exit->getRetValue() ? evaluate(exit->getRetValue()) : Place{};
    frames_.back().returns.push_back({leave(), result});
  } else {
    unknown(statement);
  }
}

Path Lowerer::leave() {
  Path left = path_;
  path_.guard = graph_.truth(false);
  return left;
}

void Lowerer::declare(const clang::DeclStmt& declaration, Variable variable) {
  variable = variable->getCanonicalDecl();
  if (!variable->hasLocalStorage()) return;
  const clang::Expr* start = variable->getInit();
  if (variable->hasAttr<clang::CleanupAttr>() || llvm::isa<clang::DecompositionDecl>(variable) ||
      variable->needsDestruction(context_) != clang::QualType::DK_none) {
    hide(ir::Reason::kHiddenConstruct, &declaration);
  }
  for (const auto* array = context_.getAsVariableArrayType(variable->getType()); array;
       array = context_.getAsVariableArrayType(array->getElementType())) {
    nest_.escaping.push_back(value(array->getSizeExpr()));
  }
  bind(variable, start ? evaluate(start) : temporary(nullptr, zero_of(variable->getType())));
}

// Gives a local variable or a parameter its first value.
void Lowerer::bind(Variable variable, const Place& source) {
  owned_.insert(variable);
  const clang::QualType type = variable->getType();
  if (type->isReferenceType()) {
    places_[variable] = source;
  } else if (is_scalar(type) && !lessons_.in_memory.contains(variable)) {
    const Value first = path_.variables[variable] = read(source);
    if (in_cell_text() && !first->invariant) nest_.names.emplace(first, variable->getNameAsString());
  } else {
    const Value first = read(source);
    write(places_[variable] = new_local(variable, source.origin, type), first);
  }
}

void Lowerer::branch(Value condition, llvm::function_ref<void()> if_true, llvm::function_ref<void()> if_false) {
  if (ir::is_constant(condition)) return condition->integer ? if_true() : if_false();
  const Path before = path_;
  const Value guards[] = {graph_.both(before.guard, condition), graph_.both(before.guard, graph_.opposite(condition))};
  path_.guard = guards[0];
  if_true();
  const Path first = std::exchange(path_, before);
  path_.guard = guards[1];
  if_false();
  const Path second = path_;
  if (ir::is_false(first.guard)) return;
  path_ = first;
  if (ir::is_false(second.guard)) return;
  const bool both_arrive = first.guard == guards[0] && second.guard == guards[1];
  path_.guard = both_arrive ? before.guard : graph_.either(first.guard, second.guard);
  for (const Path* side : {&first, &second}) {
    for (const auto& [variable, ignored] : side->variables) {
      const Value a = current(first, variable), b = current(second, variable);
      const Value merged = path_.variables[variable] = a && b ? graph_.select(condition, a, b) : a ? a : b;
      if (in_cell_text() && !merged->invariant) nest_.names.emplace(merged, variable->getNameAsString());
    }
  }
}

// Continues from wherever one of the paths, which exclude each other, has arrived.
void Lowerer::join(std::vector<Path> paths) {
  std::erase_if(paths, [](const Path& path) { return ir::is_false(path.guard); });
  if (paths.empty()) {
    path_.guard = graph_.truth(false);
    return;
  }
  path_ = paths.back();
  paths.pop_back();
  for (const Path& path : llvm::reverse(paths)) {
    const Path rest = path_;
    for (const Path* side : {&path, &rest}) {
      for (const auto& [variable, ignored] : side->variables) {
        const Value a = current(path, variable), b = current(rest, variable);
        path_.variables[variable] = a && b ? graph_.select(path.guard, a, b) : a ? a : b;
      }
    }
    path_.guard = graph_.either(path.guard, rest.guard);
  }
}

void Lowerer::lower_switch(const clang::SwitchStmt& choice) {
  const auto* block = llvm::dyn_cast<clang::CompoundStmt>(choice.getBody());
  std::set<const clang::Stmt*> plain_labels;
  for (const clang::Stmt* child : block ? block->body() : llvm::iterator_range<clang::Stmt* const*>(nullptr, nullptr)) {
    while (const auto* label = llvm::dyn_cast<clang::SwitchCase>(child)) {
      const auto* single = llvm::dyn_cast<clang::CaseStmt>(label);
      if (!single || !single->caseStmtIsGNURange()) plain_labels.insert(label);
      child = label->getSubStmt();
    }
  }
  // Unless every label stands directly in the block, control can enter the middle of another statement.
  const clang::SwitchCase* label = choice.getSwitchCaseList();
  while (label && plain_labels.contains(label)) label = label->getNextSwitchCase();
  if (label || !block ||
      !llvm::isa<clang::SwitchCase, clang::NullStmt>(block->body_empty() ? &choice : block->body_front())) {
    unknown(&choice);
    return;
  }
  statement(choice.getInit());
  statement(choice.getConditionVariableDeclStmt());
  const Value chosen = value(choice.getCond());
  std::map<const clang::SwitchCase*, Value> entries;
  Value otherwise = graph_.truth(true);
  for (label = choice.getSwitchCaseList(); label; label = label->getNextSwitchCase()) {
    if (const auto* single = llvm::dyn_cast<clang::CaseStmt>(label)) {
      entries[label] = graph_.binary(Op::kEqual, chosen, graph_.convert(chosen->type, value(single->getLHS())));
      otherwise = graph_.both(otherwise, graph_.opposite(entries[label]));
    }
  }
  const Path before = leave();
  const auto entering = [&](Value condition) { return Path{graph_.both(before.guard, condition), before.variables}; };
  jumps_.push_back({{}, {}, true});
  for (const clang::Stmt* child : block->body()) {
    while ((label = llvm::dyn_cast<clang::SwitchCase>(child))) {
      join({entering(entries.contains(label) ? entries[label] : std::exchange(otherwise, graph_.truth(false))), path_});
      child = label->getSubStmt();
    }
    statement(child);
  }
  std::vector<Path> ends = std::move(jumps_.back().breaks);
  jumps_.pop_back();
  ends.push_back(entering(otherwise));
  ends.push_back(path_);
  join(std::move(ends));
}

}  // namespace swell::frontend
