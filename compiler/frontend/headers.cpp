#include "frontend/headers.hpp"

#include <algorithm>

namespace swell::frontend {

bool plan_pasting(const Headers& headers, std::vector<ir::File>& files) {
  std::set<const clang::FileEntry*> pasted = headers.changed;
  const auto is_pasted = [&](const clang::FileEntry* entry) { return pasted.contains(entry); };
  pasted.erase(headers.inclusions[0].entry);
  for (std::size_t known = 0; known != pasted.size();) {
    known = pasted.size();
    for (std::size_t k = 1; k < files.size(); ++k) {
      if (std::ranges::any_of(headers.inclusions[k].targets, is_pasted)) pasted.insert(headers.inclusions[k].entry);
    }
  }
  if (std::ranges::any_of(headers.fixed, is_pasted)) return false;
  for (std::size_t k = 0; k < files.size(); ++k) {
    for (std::size_t n = 0; n < files[k].includes.size(); ++n) {
      ir::Include& include = files[k].includes[n];
      const bool moves = k > 0 && !include.path.empty();
      include.treatment = is_pasted(headers.inclusions[k].targets[n]) ? ir::Include::kPasted
                          : moves                                     ? ir::Include::kByPath
                                                                      : ir::Include::kAsWritten;
    }
  }
  return true;
}

}  // namespace swell::frontend
