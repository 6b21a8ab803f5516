// The variables that outlive a cell: those from outside the nest, and those declared between its loops.
#include <clang/AST/Attr.h>

#include "frontend/lowerer.hpp"
#include "frontend/sites.hpp"
#include "frontend/walk.hpp"

namespace swell::frontend {

using ir::Op;
using ir::Reason;
using ir::Refusal;
using ir::Value;

namespace {

// Each row gets a copy of an array that its prologue declares.
constexpr long kMostRowBytes = 1 << 14;

// Whether the declaration means the same wherever it is repeated.
bool is_timeless(const clang::Decl* declaration) {
  if (const auto* name = llvm::dyn_cast<clang::TypedefNameDecl>(declaration))
    return !name->getUnderlyingType()->isVariablyModifiedType();
  const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
  if (!variable) return llvm::isa<clang::StaticAssertDecl>(declaration);
  return variable->isStaticLocal() || (!variable->getType()->isReferenceType() &&
                                       variable->isUsableInConstantExpressions(variable->getASTContext()));
}

bool holds_a_lambda(const clang::Stmt* statement) {
  bool found = false;
  walk(statement, [&](Trail trail) { return !(found = found || llvm::isa<clang::LambdaExpr>(trail.back())); });
  return found;
}

bool is_local(Value value) { return value->op == Op::kLocal; }

}  // namespace

// A row's cells may run long after its prologue, so each variable is saved and declared anew under its name.
void Lowerer::declare_for_row(const clang::DeclStmt& declaration, const ir::Excerpt& text) {
  const bool timeless = llvm::all_of(declaration.decls(), is_timeless);
  ir::Declaration& result = nest_.declarations.emplace_back(ir::Declaration{text, nest_.rank(), timeless, {}});
  for (const clang::Decl* declared : declaration.decls()) {
    const auto* named = llvm::dyn_cast<clang::NamedDecl>(declared);
    if (!named || llvm::is_contained(indices_, declared) || llvm::is_contained(dormant_, declared)) continue;
    const Refusal refusal{Reason::kRowVariable,
                          site_at(context_.getSourceManager(), declared->getLocation(), named->getNameAsString())};
    if (!row_names_.insert(refusal.site.text).second || surroundings_.has_namesake_in_nest(*named)) throw refusal;
    if (timeless) continue;
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(declared);
    if (!variable || !variable->hasLocalStorage() || llvm::isa<clang::DecompositionDecl>(variable) ||
        variable->getType()->isVariablyModifiedType() || variable->hasAttr<clang::CleanupAttr>() ||
        holds_a_lambda(variable->getInit()) || (is_timeless(variable) && variable->isConstexpr())) {
      throw refusal;
    }
    const clang::QualType type = variable->getType();
    ir::Scalar& scalar = scalars_[variable];
    scalar.site = refusal.site;
    scalar.declared_in_nest = scalar.set_in_prologue = true;
    if (const auto place = places_.find(variable); place == places_.end()) {
      if (ir::depends_on(path_.variables[variable], is_local) && type->isPointerType()) throw refusal;
    } else if (type->isReferenceType()) {
      if (place->second.kind != Place::kMemory || ir::depends_on(place->second.value, is_local)) throw refusal;
      scalar.form = ir::Scalar::kReference;
    } else if (const auto split = splits_.find(place->second.value); split != splits_.end()) {
      if (!type->isRecordType()) unsplit(split->first);
      for (const auto& [at, part] : split->second.parts) {
        if (ir::depends_on(path_.variables[part], is_local)) throw refusal;
        row_parts_[part] = {refusal.site, headers_.size()};
      }
      scalar.form = ir::Scalar::kRecord;
    } else {
      const clang::QualType element = context_.getBaseElementType(type);
      if (part_ != ir::Part::kPrologue || !element->isArithmeticType() || element.hasQualifiers() ||
          type_of(type).bytes > kMostRowBytes)
        throw refusal;
      scalar.form = ir::Scalar::kStorage;
    }
    const auto tracked = lessons_.tracked.insert({variable, 0}).first;
    result.scalars.push_back(static_cast<int>(tracked - lessons_.tracked.begin()));
  }
}

void Lowerer::note_assignment(Variable variable, const ir::Site& where) {
  if (owned_.contains(variable) && !scalars_.contains(variable)) return;
  ++assignments_;
  const int depth = static_cast<int>(headers_.size());
  const auto [tracked, is_new] = lessons_.tracked.insert({variable, depth});
  if (is_new || tracked->second < depth) {
    tracked->second = depth;
    throw Restart{};
  }
  ir::Scalar& scalar = scalars_[variable];
  if (scalar.site.line == 0) scalar.site = where;
  if (part_ != ir::Part::kCell) (spent_.empty() ? scalar.set_in_prologue : scalar.set_in_epilogue) = true;
}

// For the loop that has just been opened.
void Lowerer::enter_passages() {
  const int axis = static_cast<int>(headers_.size()) - 1;
  int number = -1;
  for (const auto& [variable, depth] : lessons_.tracked) {
    ++number;
    const bool exists = !surroundings_.declared_in_nest(variable) || scalars_.contains(variable);
    if (depth <= axis || !exists || places_.contains(variable)) continue;
    scalars_[variable].passages.resize(nest_.directive.depth);
    ir::Passage& passage = scalars_[variable].passages[axis];
    passage.entry = current(path_, variable);
    const ir::Type type = type_of(variable->getType().getNonReferenceType());
    passage.head = path_.variables[variable] = graph_.leaf(Op::kCarried, type, number, "head " + std::to_string(axis));
    passage.exit = graph_.leaf(Op::kCarried, type, number, "exit " + std::to_string(axis));
    nest_.names[passage.head] = variable->getNameAsString();
  }
}

void Lowerer::leave_passages() {
  for (auto& [variable, scalar] : scalars_) {
    if (scalar.passages.empty() || !scalar.passages[headers_.size() - 1].head) continue;
    ir::Passage& passage = scalar.passages[headers_.size() - 1];
    passage.end = std::exchange(path_.variables[variable], passage.exit);
  }
}

const ir::Directive::Variable* Lowerer::listing_of(Variable variable) const {
  const std::optional<std::string> source = source_of(variable);
  if (!source && !llvm::is_contained(surroundings_.named_in_nest(), variable)) return nullptr;
  for (const ir::Directive::Variable& listed : nest_.directive.variables) {
    if (listed.site.text == variable->getNameAsString() || source == '(' + listed.site.text + ')') return &listed;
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
    if (const auto member = lessons_.stand_ins.find(listed.site.text);
        member != lessons_.stand_ins.end() && member->second)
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
    if (index->getLocation().isValid() && !surroundings_.declared_in_nest(index)) require_only_name(index, true);
  }
  for (const Variable named : surroundings_.named_in_nest()) {
    const ir::Directive::Variable* listed = listing_of(named);
    if (!listed || lessons_.tracked.contains(named) || llvm::is_contained(indices_, named)) continue;
    if (places_.contains(named)) {
      lessons_.tracked.insert({named, 0});
      scalars_[named].form = ir::Scalar::kStorage;
    } else if (named->getType()->isPointerType() || (listed->fold && addressed_.contains(named)) ||
               !is_scalar(named->getType().getNonReferenceType())) {
      throw Refusal{listed->fold ? Reason::kNotTheReduction : Reason::kPrivatePointer, listed->site};
    }
  }
  for (const Variable variable : llvm::make_first_range(lessons_.tracked)) {
    ir::Scalar& scalar = nest_.scalars.emplace_back(scalars_[variable]);
    if (scalar.site.line == 0) scalar.site = nest_.directive.site;
    scalar.name = variable->getNameAsString();
    scalar.source = source_of(variable).value_or("");
    if (scalar.source.empty()) scalar.site.text = scalar.name;
    scalar.type = type_of(variable->getType());
    scalar.passages.resize(nest_.rank());
    if (scalar.declared_in_nest) continue;
    if (scalar.source.empty()) require_only_name(variable, scalar.form == ir::Scalar::kStorage);
    if (!scalar.source.empty() && nest_.hidden) throw Refusal{Reason::kReachedOtherwise, scalar.site};
    const clang::QualType type = variable->getType().getNonReferenceType();
    const ir::Directive::Variable* listed = listing_of(variable);
    scalar.type = type_of(type);
    if (scalar.form == ir::Scalar::kValue)
      std::tie(scalar.initial, scalar.final) = std::pair(entry_value(variable), current(path_, variable));
    scalar.read_later = !scalar.source.empty() || surroundings_.read_after(&outermost, variable);
    scalar.is_bool = type->isBooleanType();
    scalar.listed_private = listed && !listed->fold;
    scalar.listed_fold = listed ? listed->fold : std::nullopt;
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

}  // namespace swell::frontend
