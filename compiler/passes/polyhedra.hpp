/// The nest as isl sees it: which cells make an access, and which subscripts they touch.
#pragma once

#include <isl/cpp.h>

#include <memory>

#include "passes/arrays.hpp"

namespace swell::passes {

/// Every isl object must be destroyed before the Polyhedra that it came from. Past a budget of operations, isl throws
/// isl::exception.
class Polyhedra {
 public:
  Polyhedra(const ir::Nest& nest, const Space& space, Algebra& algebra);

  /// From iterations to the subscripts, from the row's down to the byte, that the reference may touch. The row's are
  /// taken modulo `period`, unless that is 0.
  isl::map touched(const Reference& reference, long period = 0);

  /// Whether its subscripts range over anything but the whole box, so that bounds() is needed.
  bool is_restricted(const Reference& reference);
  /// Of subscript `dimension`; empty if there are none. Some cell must be able to make the access.
  std::optional<Bounds> bounds(const Reference& reference, int dimension);

  /// The distances for which `constraints`, in isl's notation on d0, d1 and so on, hold.
  [[nodiscard]] isl::set distances(const std::string& constraints) const;

 private:
  std::string name_of(const Polynomial::Monomial& monomial);
  std::optional<std::string> affine(const Polynomial& polynomial);
  std::string formula(ir::Value condition, bool holds, int& budget);
  std::string comparison(ir::Value condition, bool holds);
  std::string guard_of(const Reference& reference);
  std::string place_in_row(ir::Part part);
  std::optional<std::string> with_atoms(const Polynomial& polynomial, std::map<int, std::string>& definitions);
  ir::Value value_of(const isl::ast_expr& expression);

  const ir::Nest& nest_;
  const Space& space_;
  Algebra& algebra_;
  std::unique_ptr<isl_ctx, void (*)(isl_ctx*)> context_;
  std::vector<Polynomial::Monomial> parameters_;
  std::map<std::string, isl::map> known_;
};

}  // namespace swell::passes
