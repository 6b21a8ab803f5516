/// A row of a nest with its control flow, and every function that it calls: what a device runs. Types have become
/// numbers, pointers and bytes, and members and subscripts have become offsets.
#pragma once

#include <string>
#include <vector>

#include "ir/value.hpp"

namespace swell::ir {

struct Code {
  enum Kind {
    // Expressions, with the meaning that C gives them.
    kConstant,
    kVariable,  ///< `number`
    kAddress,   ///< Of variable `number`.
    kMemory,    ///< What a pointer points to.
    kCast,
    kPrefix,   ///< `text` is the operator, as for the next two.
    kPostfix,  ///< Of a number.
    kBinary,   ///< Adding to a pointer counts bytes.
    kChoice,
    kCall,  ///< Of function `number`.
    kMath,  ///< `text` names the function.
    kCopy,  ///< `number` bytes to the first pointer, from the second or of zeros.
    // Only in a slice. There a kCall has the function's body and its result as its parts.
    kIndex,  ///< A kMemory whose value is needed; `number` counts them.
    kNote,   ///< Of an address; `number` counts the stores, and is -1 for a load.
    // Statements. An expression is one too.
    kBlock,
    kIf,       ///< Condition, statement, statement.
    kLoop,     ///< Condition, step, body.
    kDoWhile,  ///< The same, without a step.
    kVector,   ///< The same, for a counter that has its first value in a fourth part; its iterations are independent.
    kSwitch,
    kLabel,  ///< A case; without a part, the default.
    kBreak,
    kContinue,
    kReturn,
  };

  Kind kind = kBlock;
  Type type = {};
  std::vector<Code> parts = {};
  std::string text = {};
  long number = 0;
  Value constant = nullptr;
};

struct Program {
  struct Variable {
    std::string name;
    Type type;  ///< kOther for an array or a struct, of which only the address is used.
    int function = 0;
    int capture = -1;  ///< It starts with that value.
    int scalar = -1;   ///< It is that scalar of the nest.
    bool is_changed = false;
    bool is_in_vector_loop = false;
  };

  /// What the host works out where the nest begins.
  struct Capture {
    std::string expression;
    Type type;
    /// If the value is the address of this variable, which the device then needs whole.
    std::string object = {};
    bool is_constant = false;
  };

  struct Function {
    std::string name;
    Type result;  ///< kOther for none.
    std::vector<int> parameters = {};
    Code body = {};
  };

  /// A kVector in the nest's own text, which needs no variable but its own.
  struct VectorLoop {
    std::size_t begin;
    std::vector<std::string> privates;
  };

  std::vector<Variable> variables;
  std::vector<Capture> captures;
  /// The first is the row, and has no body of its own. Each of the others calls only later ones, or earlier ones that
  /// do not lead back to it.
  std::vector<Function> functions;
  std::vector<int> indices;
  /// By loop: what stands between its header and the one around it.
  std::vector<Code> prologues;
  /// The step follows each cell, even one that ends with `continue`.
  Code cell, step, epilogue;
  std::vector<VectorLoop> vector_loops;
  bool calls_vector_loop = false;  ///< A function that it calls has a loop with a directive.
  int vector_width = 0;            ///< The greatest that a directive asks for.
};

}  // namespace swell::ir
