#include "fuzz/calls.hpp"

#include <fmt/format.h>

#include "fuzz/expressions.hpp"

namespace swell::fuzz {

Value math_call(Draft& draft, const Value& argument) {
  Random& random = draft.random;
  const Type& type = argument.type;
  const long double bound = argument.range.magnitude() + 1;
  const auto call = [&](const char* function, const std::string& arguments, long double magnitude) {
    return Value{fmt::format("{}{}({})", function, type.suffix(), arguments), type, {-magnitude, magnitude}};
  };
  switch (random.between(0, draft.plain ? 1 : 5)) {
    case 0: return call("sqrt", call("fabs", argument.text, bound).text, bound);
    case 1: return choice(truth(argument.text + " > 0"), call("sqrt", argument.text, bound), argument);
    case 2: return call(random.pick({"floor", "ceil", "trunc", "round", "rint"}), argument.text, bound);
    case 3: return call("copysign", real(type, 3).text + ", " + argument.text, 3);
    case 4: return call("fmod", argument.text + ", " + real(type, 7).text, 7);
    default: {
      // A compiler that knew the argument might round the result otherwise than the library does.
      const Value unknown = binary(argument, '+', cast(type, {"unknown_zero", kInt, {0, 0}}));
      return call(random.pick({"sin", "cos", "atan", "tanh"}), unknown.text, 2);
    }
  }
}

Value function_call(Draft& draft, const Scope& scope, const Value& first) {
  Random& random = draft.random;
  const Slot second = draft.new_slot(), result = draft.new_slot();
  const Scope inside{{{"x", first.type, first.range}, {"y", second.type, second.range}}, false};
  std::string body;
  if (random.percent(50)) {
    const Value condition = random_condition(draft, inside, 1);
    body = fmt::format("  if {} return {};\n", condition.text, random_value(draft, inside, 1, result).text);
  }
  body += fmt::format("  return {};\n", random_value(draft, inside, 2, result).text);

  std::string name = draft.new_name(draft.prefix + "function");
  const bool by_reference = draft.cxx && random.percent(40);
  const std::string parameters =
      fmt::format("{} x, const {} {}y", first.type.name, second.type.name, by_reference ? "&" : "");
  draft.definitions += fmt::format("static {} {}({}) {{\n{}}}\n", result.type.name, name, parameters, body);
  if (draft.promised && random.percent(70)) {
    draft.definitions += fmt::format("{0} (*{1}_hidden)({2}) = {1};\n", result.type.name, name, parameters);
    name += "_hidden";
  }
  return {fmt::format("{}({}, {})", name, first.text, random_value(draft, scope, 0, second).text), result.type,
          result.range};
}

}  // namespace swell::fuzz
