#pragma once

#include <string>

#include "driver/command_line.hpp"
#include "driver/text_scan.hpp"

namespace swell::driver {

struct Findings {
  Evidence evidence = Evidence::none;
  bool uses_library = false;  ///< It includes one of Swell's headers.
};

/// Scans a source and the user's headers that it reaches, without preprocessing: this is all that a file with no
/// directive pays for. Quoted includes are looked up in `folder` first, which is empty or ends in a slash.
Findings prefilter(const std::string& path, const std::string& folder, const CommandLine& line,
                   const std::string& swell_include);

/// Settles `Evidence::behind_macro` from the output of the host's -E.
Findings scan_preprocessed(std::string text, const std::string& swell_include);

}  // namespace swell::driver
