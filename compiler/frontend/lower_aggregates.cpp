// Small structs and arrays. One that the cell owns is split into a variable for each of its scalars, as long as it is
// reached only at constant offsets; and one that is copied, passed or returned is the list of those scalars' values.
#include <clang/AST/RecordLayout.h>

#include "frontend/lowerer.hpp"

namespace swell::frontend {

using ir::Op;
using ir::Value;

namespace {

constexpr std::size_t kMostLeaves = 32;

}  // namespace

bool Lowerer::add_leaves(clang::QualType type, long at, std::vector<Leaf>& leaves) const {
  if (type.isVolatileQualified() || type->isIncompleteType() || leaves.size() > kMostLeaves) return false;
  if (is_scalar(type)) return type_of(leaves.emplace_back(Leaf{at, type}).type).kind != ir::Type::kOther;
  if (const clang::ConstantArrayType* array = context_.getAsConstantArrayType(type)) {
    const long size = type_of(array->getElementType()).bytes, count = array->getSExtSize();
    bool fits = count <= static_cast<long>(kMostLeaves);
    for (long k = 0; fits && k < count; ++k) fits = add_leaves(array->getElementType(), at + k * size, leaves);
    return fits;
  }
  const clang::RecordDecl* record = type->getAsRecordDecl();
  if (!record || record->isUnion() || record->isLambda() || !type.isTriviallyCopyableType(context_)) return false;
  const clang::ASTRecordLayout& layout = context_.getASTRecordLayout(record);
  const auto adds_base = [&](const clang::CXXBaseSpecifier& base) {
    return add_leaves(base.getType(),
                      at + layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity(), leaves);
  };
  const auto* derived = llvm::dyn_cast<clang::CXXRecordDecl>(record);
  return (!derived || llvm::all_of(derived->bases(), adds_base)) &&
         llvm::all_of(record->fields(), [&](const clang::FieldDecl* field) {
           return !field->isBitField() && add_leaves(field->getType(), at + offset_of(field), leaves);
         });
}

std::optional<std::vector<Lowerer::Leaf>> Lowerer::leaves_of(clang::QualType type) const {
  std::vector<Leaf> leaves;
  return add_leaves(type, 0, leaves) ? std::optional(leaves) : std::nullopt;
}

Value Lowerer::aggregate(clang::QualType type, std::vector<Value> parts) {
  return *aggregates_.insert(graph_.fresh(Op::kOpaque, type_of(type), std::move(parts))).first;
}

Value Lowerer::zero_of(clang::QualType type) {
  const std::optional<std::vector<Leaf>> leaves = is_scalar(type) ? std::nullopt : leaves_of(type);
  if (!leaves) return graph_.constant(type_of(type), 0);
  std::vector<Value> zeros;
  for (const Leaf& leaf : *leaves) zeros.push_back(graph_.constant(type_of(leaf.type), 0));
  return aggregate(type, zeros);
}

Value Lowerer::either_value(Value condition, Value a, Value b) {
  if (!aggregates_.contains(a) || !aggregates_.contains(b) || a->args.size() != b->args.size())
    return graph_.select(condition, a, b);
  std::vector<Value> parts;
  for (const auto& [x, y] : llvm::zip(a->args, b->args)) parts.push_back(graph_.select(condition, x, y));
  return *aggregates_.insert(graph_.fresh(Op::kOpaque, a->type, parts)).first;
}

// `parts` are the values of the initialisers that are written.
Value Lowerer::listed(const clang::InitListExpr& list, const std::vector<Value>& parts) {
  const std::optional<std::vector<Leaf>> leaves = list.isStringLiteralInit() ? std::nullopt : leaves_of(list.getType());
  const bool fills_zeros = !list.hasArrayFiller() || llvm::isa<clang::ImplicitValueInitExpr>(list.getArrayFiller());
  std::vector<Value> flat;
  for (const Value part : parts)
    aggregates_.contains(part) ? llvm::append_range(flat, part->args) : flat.push_back(part);
  bool fits = leaves && fills_zeros && parts.size() == list.getNumInits() && flat.size() <= leaves->size() &&
              !is_scalar(list.getType());
  for (std::size_t k = 0; fits && k < leaves->size(); ++k) {
    const ir::Type type = type_of((*leaves)[k].type);
    if (k == flat.size()) flat.push_back(graph_.constant(type, 0));
    fits = flat[k]->type == type;
  }
  return fits ? aggregate(list.getType(), flat) : opaque(&list, type_of(list.getType()), parts);
}

// Storage for the variable or the temporary that `owner` is.
Place Lowerer::new_local(const void* owner, const clang::Expr* origin, clang::QualType type) {
  const Place place = memory(origin, type, local_address());
  const std::optional<std::vector<Leaf>> leaves = lessons_.unsplit.contains(owner) ? std::nullopt : leaves_of(type);
  if (!leaves) return place;
  Split& split = splits_[place.value] = {owner, {}};
  for (const Leaf& leaf : *leaves) {
    const Variable part = new_variable("part", leaf.type);
    owned_.insert(split.parts[leaf.offset] = part);
    path_.variables[part] = graph_.constant(type_of(leaf.type), 0);
  }
  return place;
}

void Lowerer::unsplit(Value root) {
  lessons_.unsplit.insert(splits_.at(root).owner);
  throw Restart{};
}

// The variable that stands for a scalar in split storage; null for any other storage.
Variable Lowerer::part_at(const Place& place) {
  const auto split = splits_.find(ir::root_of(place.value));
  if (split == splits_.end()) return nullptr;
  const std::optional<long> at = ir::constant_offset(place.value);
  if (!at) unsplit(split->first);
  const auto part = split->second.parts.find(*at);
  if (part == split->second.parts.end() || !is_scalar(place.type) ||
      type_of(part->second->getType()) != type_of(place.type))
    unsplit(split->first);
  return part->second;
}

Place Lowerer::leaf_of(const Place& whole, const Leaf& leaf) {
  Place part = whole;
  part.type = leaf.type;
  part.value = offset(whole.value, leaf.offset);
  if (safe_roots_.contains(whole.value)) safe_roots_.insert(part.value);
  return part;
}

// Null unless the place holds an aggregate that can be listed.
Value Lowerer::load_leaves(const Place& place) {
  const std::optional<std::vector<Leaf>> leaves = is_scalar(place.type) ? std::nullopt : leaves_of(place.type);
  if (!leaves) return nullptr;
  std::vector<Value> parts;
  for (const Leaf& leaf : *leaves) parts.push_back(load(leaf_of(place, leaf)));
  return aggregate(place.type, parts);
}

// False, with nothing done, if the value must be stored whole. Outside the cell's own storage, so must its padding.
bool Lowerer::store_leaves(const Place& place, Value value) {
  const std::optional<std::vector<Leaf>> leaves = aggregates_.contains(value) ? leaves_of(place.type) : std::nullopt;
  if (!leaves || leaves->size() != value->args.size()) return false;
  long bytes = 0;
  for (const Leaf& leaf : *leaves) bytes += type_of(leaf.type).bytes;
  if (bytes != value->type.bytes && ir::root_of(place.value)->op != Op::kLocal) return false;
  for (const auto& [leaf, part] : llvm::zip(*leaves, value->args)) write(leaf_of(place, leaf), part);
  return true;
}

// Whatever holds the address of split storage could reach it unseen.
void Lowerer::require_splits_contained() {
  std::vector<Value> held = nest_.escaping;
  for (const ir::Access& access : nest_.accesses) held.insert(held.end(), {access.address, access.value});
  for (const auto& [variable, scalar] : scalars_) {
    for (const ir::Passage& passage : scalar.passages) {
      if (passage.head) held.insert(held.end(), {passage.entry, passage.end});
    }
  }
  const std::size_t known = lessons_.unsplit.size();
  for (const Value value : ir::reachable(held)) {
    if (splits_.contains(value)) lessons_.unsplit.insert(splits_[value].owner);
  }
  if (lessons_.unsplit.size() > known) throw Restart{};
}

}  // namespace swell::frontend
