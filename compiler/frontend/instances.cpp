#include "frontend/instances.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/QualTypeNames.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>

#include <map>
#include <set>

namespace swell::frontend {
namespace {

using clang::TemplateArgument;
using Arguments = llvm::ArrayRef<TemplateArgument>;

// By depth. A member that is defined outside its class has names of its own for the class's parameters.
std::map<unsigned, const clang::TemplateParameterList*> parameters_around(const clang::FunctionDecl& pattern) {
  std::map<unsigned, const clang::TemplateParameterList*> lists;
  const auto add = [&](const clang::TemplateParameterList* list) {
    if (list && !list->empty()) lists.emplace(list->getDepth(), list);
  };
  for (const clang::DeclContext* scope = &pattern; scope; scope = scope->getLexicalParent()) {
    add(llvm::cast<clang::Decl>(scope)->getDescribedTemplateParams());
    if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(scope)) {
      for (unsigned k = 0; k < function->getNumTemplateParameterLists(); ++k)
        add(function->getTemplateParameterList(k));
    } else if (const auto* record = llvm::dyn_cast<clang::TagDecl>(scope)) {
      for (unsigned k = 0; k < record->getNumTemplateParameterLists(); ++k) add(record->getTemplateParameterList(k));
    }
  }
  return lists;
}

// Likewise. A friend that is defined within a class template has that class only as its lexical parent.
std::vector<Arguments> arguments_around(const clang::FunctionDecl& instantiation) {
  std::vector<Arguments> lists;
  for (const clang::DeclContext* scope = &instantiation; scope;) {
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(scope);
    const auto* record = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(scope);
    if (function && function->getTemplateSpecializationArgs() && function->isTemplateInstantiation())
      lists.insert(lists.begin(), function->getTemplateSpecializationArgs()->asArray());
    if (record && !record->isExplicitSpecialization())
      lists.insert(lists.begin(), record->getTemplateInstantiationArgs().asArray());
    scope = function && function->getFriendObjectKind() ? scope->getLexicalParent() : scope->getParent();
  }
  return lists;
}

// Whether its qualified name can be written at `place`.
bool is_nameable(const clang::ASTContext& context, clang::QualType type, clang::SourceLocation place) {
  type = type.getCanonicalType();
  if (type->isPointerType() || type->isReferenceType()) return is_nameable(context, type->getPointeeType(), place);
  if (type->isBuiltinType()) return !type->isNullPtrType();
  const clang::NamedDecl* named = type->getAsTagDecl();
  if (const auto* special = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(named)) {
    named = special->getSpecializedTemplate();
    for (const TemplateArgument& argument : special->getTemplateArgs().asArray()) {
      const bool is_number =
          argument.getKind() == TemplateArgument::Integral && argument.getIntegralType()->isBuiltinType();
      const bool is_type = argument.getKind() == TemplateArgument::Type;
      if (!is_number && !(is_type && is_nameable(context, argument.getAsType(), place))) return false;
    }
  }
  const clang::SourceManager& sources = context.getSourceManager();
  return named && named->getIdentifier() && named->getDeclContext()->getRedeclContext()->isFileContext() &&
         !named->isInAnonymousNamespace() &&
         named->getCanonicalDecl()->getFriendObjectKind() == clang::Decl::FOK_None &&
         sources.isBeforeInTranslationUnit(sources.getExpansionLoc(named->getCanonicalDecl()->getLocation()), place);
}

// Empty if it cannot be written.
std::string test_of(const clang::NamedDecl& parameter, const TemplateArgument& argument, clang::SourceLocation place) {
  const clang::ASTContext& context = parameter.getASTContext();
  if (!parameter.getIdentifier() || parameter.isImplicit()) return {};
  const std::string name = parameter.getNameAsString();
  if (argument.getKind() == TemplateArgument::Integral &&
      !llvm::cast<clang::ValueDecl>(parameter).getType()->isUndeducedType())
    return "(unsigned long)" + name + " == " + std::to_string(argument.getAsIntegral().extOrTrunc(64).getZExtValue()) +
           "UL";
  if (argument.getKind() != TemplateArgument::Type || !is_nameable(context, argument.getAsType(), place)) return {};
  return "__is_same(" + name + ", " +
         clang::TypeName::getFullyQualifiedName(argument.getAsType().getCanonicalType(), context,
                                                context.getPrintingPolicy(), true) +
         ")";
}

}  // namespace

std::vector<std::optional<std::string>> conditions_for(const clang::FunctionDecl& pattern,
                                                       const std::vector<const clang::FunctionDecl*>& instantiations,
                                                       clang::SourceLocation place) {
  const auto parameters = parameters_around(pattern);
  std::vector<std::set<std::string>> tests;
  bool understood = true;
  for (const clang::FunctionDecl* instantiation : instantiations) {
    const std::vector<Arguments> arguments = arguments_around(*instantiation);
    std::set<std::string>& own = tests.emplace_back();
    understood = understood && arguments.size() == parameters.size();
    for (const auto& [depth, list] : parameters) {
      understood = understood && depth < arguments.size() && arguments[depth].size() == list->size();
      for (unsigned k = 0; understood && k < list->size(); ++k)
        own.insert(test_of(*list->getParam(k), arguments[depth][k], place));
    }
    own.erase("");
  }
  std::vector<std::optional<std::string>> conditions;
  for (std::set<std::string>& own : tests) {
    if (!understood) own.clear();
  }
  for (const std::set<std::string>& own : tests) {
    const bool is_unique =
        llvm::count_if(tests, [&](const auto& other) { return std::ranges::includes(other, own); }) == 1;
    conditions.push_back(is_unique ? std::optional(llvm::join(own, " && ")) : std::nullopt);
  }
  return conditions;
}

}  // namespace swell::frontend
