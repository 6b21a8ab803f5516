#include "frontend/steering.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Lex/Lexer.h>

#include "frontend/sites.hpp"
#include "frontend/structure.hpp"

namespace swell::frontend {
namespace {

using clang::Expr;
using clang::Stmt;
using clang::VarDecl;

const VarDecl* named_by(const Stmt* statement) {
  const auto* expression = llvm::dyn_cast_or_null<Expr>(statement);
  return expression ? variable_of(expression->IgnoreParens()) : nullptr;
}

// Whether the initialiser of a `for` loop begins by giving the variable a value that owes nothing to its old one.
bool restarts(const Stmt* statement, const VarDecl* variable) {
  const auto* loop = llvm::dyn_cast<clang::ForStmt>(statement);
  const auto* start = loop ? llvm::dyn_cast_or_null<clang::BinaryOperator>(loop->getInit()) : nullptr;
  return start && start->getOpcode() == clang::BO_Assign && named_by(start->getLHS()) == variable &&
         !mentions(start->getRHS(), variable->getNameAsString());
}

// These read only a container's own pointers and size, which no sweep can write.
bool is_accessor(const Stmt* statement) {
  const auto* call = llvm::dyn_cast<clang::CallExpr>(statement);
  const auto* method = call ? llvm::dyn_cast_or_null<clang::CXXMethodDecl>(call->getDirectCallee()) : nullptr;
  if (!method || !method->getParent()->isInStdNamespace() || call->getType()->isBooleanType()) return false;
  return llvm::is_contained({"vector", "array", "span"}, method->getParent()->getName()) &&
         llvm::is_contained({"operator[]", "data", "size"}, method->getNameAsString());
}

// Each thread has its own variables, at its own addresses.
bool is_shared_object(const Expr* lvalue) {
  lvalue = lvalue->IgnoreParenImpCasts();
  const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(lvalue);
  return lvalue->isLValue() &&
         (llvm::isa<clang::ArraySubscriptExpr, clang::MemberExpr, clang::CallExpr>(lvalue) ||
          (unary && unary->getOpcode() == clang::UO_Deref) || (named_by(lvalue) && !lvalue->getType()->isScalarType()));
}

class SteeringReader {
 public:
  SteeringReader(const Steering& steering, ir::Batch& batch)
      : steering_(steering),
        context_(steering.compilation.context),
        sources_(context_.getSourceManager()),
        batch_(batch) {}

  void read(const Stmt* root) {
    walk(root, [&](Trail trail) {
      const Stmt* const statement = trail.back();
      const auto nest = steering_.async_nests.find(statement);
      if (follows_pragma(statement->getBeginLoc(), statement->getBeginLoc() == root->getBeginLoc())) refuse(statement);
      if (nest != steering_.async_nests.end()) {
        read_nest(statement, nest->second);
        return false;
      }
      const auto* size = llvm::dyn_cast<clang::UnaryExprOrTypeTraitExpr>(statement);
      if (size && !size->getTypeOfArgument()->isVariablyModifiedType()) return false;
      if (!(llvm::isa<Expr>(statement) ? accept(*llvm::cast<Expr>(statement)) : accept(trail))) refuse(statement);
      return true;
    });
  }

 private:
  [[noreturn]] void refuse(const Stmt* statement) const {
    throw ir::Refusal{ir::Reason::kBetweenSweeps, site_of(context_, statement)};
  }

  [[nodiscard]] bool follows_pragma(clang::SourceLocation token, bool may_wait) const {
    return steering_.recording.after_pragma.contains(token) ||
           (!may_wait && steering_.recording.after_wait.contains(token));
  }

  // Whether the function uses a variable only within loops that it counts, as old C does.
  bool is_counter(const VarDecl* variable) {
    bool holds = !steering_.surroundings.escapes(variable) && !variable->hasAttr<clang::CleanupAttr>();
    walk(steering_.place.outermost_body, [&](Trail trail) {
      const auto counts = [&](const Stmt* outer) { return restarts(outer, variable); };
      const bool jumps_in = llvm::isa<clang::LabelStmt, clang::SwitchCase>(trail.back()) && llvm::any_of(trail, counts);
      const bool is_it = named_by(trail.back()) == variable;
      // A loop around the batch would see what the batch leaves.
      const auto is_own_loop = [&](const Stmt* outer) { return counts(outer) && !surrounds(outer); };
      holds = holds && !jumps_in &&
              (!is_it || (llvm::count_if(trail, counts) == 1 && llvm::any_of(trail, is_own_loop) &&
                          llvm::none_of(trail, llvm::IsaPred<clang::LambdaExpr>)));
      return holds;
    });
    if (holds) batch_.counters.insert(variable->getNameAsString());
    return holds;
  }

  [[nodiscard]] bool surrounds(const Stmt* loop) const {
    return llvm::is_contained(steering_.place.around, loop) &&
           sources_.getFileOffset(sources_.getExpansionLoc(loop->getBeginLoc())) < batch_.text.begin;
  }

  // Returns whether each thread will have its own.
  bool note(const VarDecl* variable, const Stmt* use) {
    if (inner_.contains(variable)) return !variable->getType()->isReferenceType();
    if (variable->getTLSKind() != VarDecl::TLS_None || variable->hasAttr<clang::OMPThreadPrivateDeclAttr>())
      refuse(use);
    if (variable->getStorageClass() == clang::SC_Register && steering_.surroundings.escapes(variable)) refuse(use);
    outer_names_.insert(variable->getNameAsString());
    if (batch_.declared.contains(variable->getNameAsString())) refuse(use);
    if (!variable->getType()->isScalarType() || steering_.surroundings.escapes(variable)) return false;
    batch_.copied.insert(variable->getNameAsString());
    return true;
  }

  void read_nest(const Stmt* statement, std::size_t number) {
    batch_.annotations.push_back(number);
    const auto* nest = std::get_if<ir::Nest>(&steering_.recording.unit.annotations[number].instances[0].nest);
    if (!nest) throw ir::Refusal{ir::Reason::kSerialSweep, steering_.recording.unit.annotations[number].site};
    const Surroundings around(steering_.compilation, *steering_.place.function, steering_.place.outermost_body,
                              statement);
    for (const VarDecl* variable : around.named_in_nest()) {
      note(variable, statement);
      for (const ir::Loop& loop : nest->loops) {
        if (loop.declared_outside && loop.site.text == variable->getNameAsString() && !is_counter(variable))
          throw ir::Refusal{ir::Reason::kSweepResult, loop.site};
      }
    }
  }

  bool declare(const clang::Decl* declaration) {
    const auto* variable = llvm::dyn_cast<VarDecl>(declaration);
    if (!variable || !variable->hasLocalStorage() || variable->hasAttrs() ||
        llvm::isa<clang::DecompositionDecl>(variable))
      return false;
    const clang::QualType type = variable->getType();
    inner_.insert(variable->getCanonicalDecl());
    batch_.declared.insert(variable->getNameAsString());
    if (outer_names_.contains(variable->getNameAsString()) || type->isVariablyModifiedType()) return false;
    return type->isLValueReferenceType() ? is_shared_object(variable->getInit()) : type->isScalarType();
  }

  bool accept(Trail trail) {
    const Stmt* const statement = trail.back();
    if (const auto* block = llvm::dyn_cast<clang::CompoundStmt>(statement))
      return !follows_pragma(block->getRBracLoc(), false);
    if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(statement))
      return trail.size() > 1 &&
             llvm::all_of(declarations->decls(), [&](const clang::Decl* one) { return declare(one); });
    if (llvm::isa<clang::BreakStmt, clang::ContinueStmt>(statement))
      return llvm::any_of(trail, llvm::IsaPred<clang::ForStmt>);
    return llvm::isa<clang::ForStmt, clang::IfStmt, clang::NullStmt>(statement);
  }

  bool may_assign(const Expr* target) {
    const VarDecl* const variable = named_by(target);
    if (!variable || !note(variable, target)) return false;
    if (inner_.contains(variable) || is_counter(variable)) return true;
    throw ir::Refusal{ir::Reason::kSweepResult, site_of(context_, target)};
  }

  bool add_read(const Expr* lvalue) {
    if (const auto* choice = llvm::dyn_cast<clang::ConditionalOperator>(lvalue->IgnoreParenImpCasts()))
      return add_read(choice->getTrueExpr()) && add_read(choice->getFalseExpr());
    const VarDecl* const variable = named_by(lvalue);
    if (lvalue->getType().isVolatileQualified() || lvalue->getType()->isAtomicType() ||
        !lvalue->isOrdinaryOrBitFieldObject() || lvalue->refersToBitField())
      return false;
    if (variable && (note(variable, lvalue) || variable->getType().isConstQualified())) return true;
    const clang::CharSourceRange text = clang::Lexer::makeFileCharRange(
        clang::CharSourceRange::getTokenRange(lvalue->getSourceRange()), sources_, context_.getLangOpts());
    // No line can be inserted within the argument of a macro.
    if (text.isInvalid() || sources_.getExpansionLoc(lvalue->getBeginLoc()) != text.getBegin()) return false;
    batch_.reads.push_back({sources_.getFileOffset(text.getBegin()), sources_.getFileOffset(text.getEnd()),
                            site_at(sources_, text.getBegin()), site_at(sources_, text.getEnd())});
    return true;
  }

  bool accept(const Expr& expression) {
    if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(&expression)) {
      if (llvm::isa<clang::ExplicitCastExpr>(cast) && (cast->getType()->isVariablyModifiedType() || cast->isGLValue()))
        return false;
      return cast->getCastKind() != clang::CK_LValueToRValue || cast->isEvaluatable(context_) ||
             add_read(cast->getSubExpr());
    }
    if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&expression))
      return !binary->isAssignmentOp() || may_assign(binary->getLHS());
    if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&expression)) {
      if (unary->isIncrementDecrementOp()) return may_assign(unary->getSubExpr());
      return unary->getOpcode() != clang::UO_AddrOf || is_shared_object(unary->getSubExpr());
    }
    if (const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(&expression)) {
      if (const VarDecl* variable = named_by(reference)) note(variable, reference);
      return !llvm::isa<clang::BindingDecl>(reference->getDecl());
    }
    return is_accessor(&expression) ||
           llvm::isa<clang::IntegerLiteral, clang::FloatingLiteral, clang::CharacterLiteral, clang::CXXBoolLiteralExpr,
                     clang::CXXNullPtrLiteralExpr, clang::ParenExpr, clang::ConditionalOperator,
                     clang::ArraySubscriptExpr, clang::MemberExpr, clang::CXXThisExpr, clang::ConstantExpr,
                     clang::InitListExpr>(expression);
  }

  const Steering& steering_;
  const clang::ASTContext& context_;
  const clang::SourceManager& sources_;
  ir::Batch& batch_;
  std::set<const VarDecl*> inner_;
  std::set<std::string> outer_names_ = batch_.copied;
};

}  // namespace

ir::Batch Steering::extended(ir::Batch batch, const Stmt* statement) const {
  const clang::SourceManager& sources = compilation.context.getSourceManager();
  const clang::CharSourceRange range = file_range(compilation.context, statement);
  const ir::Refusal refusal{ir::Reason::kBetweenSweeps, site_of(compilation.context, statement)};
  const auto file =
      range.isValid() ? recording.file_of.find(sources.getFileID(range.getBegin())) : recording.file_of.end();
  if (file == recording.file_of.end() || file->second != batch.file) throw ir::Refusal(refusal);
  if (batch.annotations.empty()) {
    const auto nest = async_nests.find(statement);
    batch.text.begin = nest == async_nests.end() ? sources.getFileOffset(range.getBegin())
                                                 : recording.unit.annotations[nest->second].begin;
    batch.text.site = nest == async_nests.end() ? site_at(sources, range.getBegin())
                                                : recording.unit.annotations[nest->second].at_begin;
  }
  batch.text.end = sources.getFileOffset(range.getEnd());
  batch.at_end = site_at(sources, range.getEnd());
  const std::size_t nests_before = batch.annotations.size();
  SteeringReader(*this, batch).read(statement);
  // A second copy of a preprocessor line or of `__COUNTER__` could mean something else.
  std::string between =
      recording.unit.files[batch.file].text.substr(batch.text.begin, batch.text.end - batch.text.begin);
  for (const std::size_t number : llvm::reverse(batch.annotations)) {
    const ir::Annotation& nest = recording.unit.annotations[number];
    if (nest.file != batch.file) throw ir::Refusal(refusal);
    between.erase(nest.begin - batch.text.begin, nest.end - nest.begin);
  }
  const auto is_within = [&](clang::SourceLocation at) {
    return sources.isPointWithin(at, range.getBegin(), range.getEnd());
  };
  if (batch.annotations.size() == nests_before || between.find('#') != std::string::npos ||
      llvm::any_of(recording.counters, is_within))
    throw ir::Refusal(refusal);
  return batch;
}

}  // namespace swell::frontend
