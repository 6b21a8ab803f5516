/// Many trials, and the verdict on them.
#pragma once

#include "fuzz/trial.hpp"

namespace swell::fuzz {

struct Campaign {
  Tools tools;
  std::uint64_t seed = 1;  ///< Of the first file; each later file takes the next.
  int files = 10;
  int nests = 10;                   ///< In each file.
  std::filesystem::path keep = {};  ///< Where failing programs go, if anywhere.
};

/// Prints each fault and a summary. True if there was no fault, and enough nests left the serial path to mean it.
bool run_campaign(const Campaign& campaign);

}  // namespace swell::fuzz
