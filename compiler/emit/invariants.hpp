/// Invariant values as C, for the place where the nest begins.
#pragma once

#include <map>
#include <vector>

#include "emit/printer.hpp"
#include "ir/value.hpp"

namespace swell::emit {

/// "i32", "f64" and so on. A condition is an i32, and a pointer an i64.
std::string type_code(ir::Type type);
/// Declares swell_i32, swell_f64 and the rest, which no macro of the user's can change; and swell_any_i32 and so on,
/// to read any memory through.
void declare_types(Printer& printer, const char* prefix, const std::string& lanes = {});
std::string literal(ir::Value constant);
/// The C operator of a binary operation that has one.
const char* operator_of(ir::Op op);

class Invariants {
 public:
  /// `roots` are all the values that will be asked for: what several of them share gets a variable.
  Invariants(Printer& printer, const std::vector<ir::Value>& roots);

  /// An expression, after printing the declarations that it needs. They stay in use, so later calls must come from the
  /// same block or one within it.
  std::string operator()(ir::Value value);
  /// Declares a variable of this name for the value.
  void define(const std::string& name, ir::Value value);
  /// Says how to write a value, such as an index, that is fixed at this place though not in the whole nest.
  void give(ir::Value value, const std::string& expression) { names_[value] = expression; }

 private:
  std::string expression(ir::Value value);
  std::string variable(ir::Value value);

  Printer& printer_;
  std::map<ir::Value, int> uses_;
  std::map<ir::Value, std::string> names_;
};

}  // namespace swell::emit
