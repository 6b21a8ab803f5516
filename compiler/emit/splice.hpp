#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "emit/printer.hpp"
#include "ir/nest.hpp"

namespace swell::emit {

/// Replaces the text from `begin` up to `end`, which resumes at `after`.
struct Edit {
  std::size_t begin, end;
  ir::Site after;
  std::function<void()> print;
};

/// Prints part of a file's text with edits. Those at one place keep their order.
inline void splice(Printer& printer, std::string_view text, ir::Excerpt part, std::vector<Edit> edits) {
  std::ranges::stable_sort(edits, {}, &Edit::begin);
  for (const Edit& edit : edits) {
    printer.verbatim(part.site, text.substr(part.begin, edit.begin - part.begin));
    edit.print();
    part = {edit.end, part.end, edit.after};
  }
  printer.verbatim(part.site, text.substr(part.begin, part.end - part.begin));
}

}  // namespace swell::emit
