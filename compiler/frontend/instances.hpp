/// A nest in a template is written once and means something else in each instantiation. The text that Swell adds for
/// one stands under `if constexpr`, with a condition on the template's parameters:
///
///     template <class T, int N> void sweep(...)      sweep<float, 2>:  __is_same(T, float) && N == 2
#pragma once

#include <clang/AST/Decl.h>

#include <optional>
#include <string>
#include <vector>

namespace swell::frontend {

/// For each of the instantiations of the template or templates that `pattern` stands in, a condition to write at
/// `place`. It is empty if none that can be written there tells the instantiation from all the others.
std::vector<std::optional<std::string>> conditions_for(const clang::FunctionDecl& pattern,
                                                       const std::vector<const clang::FunctionDecl*>& instantiations,
                                                       clang::SourceLocation place);

}  // namespace swell::frontend
