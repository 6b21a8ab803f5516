#include "fuzz/campaign.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <fstream>

#include "fuzz/program.hpp"
#include "fuzz/row_nest.hpp"

namespace swell::fuzz {
namespace {

// About half of what the generator reaches. Among fewer nests than kSample the shares are mostly chance.
constexpr int kLeastPercentThreaded = 30, kLeastPercentOnLanes = 15, kSample = 40;

void report(const Campaign& campaign, const Setting& setting, const std::string& name, const std::vector<Nest>& nests,
            const std::string& fault) {
  fmt::print("FAULT in {}: {}{}\n", name, fault, nests.size() == 1 ? nests[0].definitions : "");
  std::fflush(stdout);
  if (campaign.keep.empty()) return;
  std::filesystem::create_directories(campaign.keep);
  std::ofstream file(campaign.keep / (name + (setting.cxx ? ".cpp" : ".c")));
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file << "/* " << fault << "*/\n" << program_text(nests) << std::flush;
}

// Tries each nest alone, which names the culprits and gives small programs to start from.
void blame(const Campaign& campaign, std::uint64_t seed, const Setting& setting, const std::vector<Nest>& nests,
           const std::string& fault) {
  bool found = false;
  for (const Nest& nest : nests) {
    const Outcome alone = run_trial(campaign.tools, setting, {nest});
    if (!alone.fault) continue;
    report(campaign, setting, fmt::format("seed-{}-nest-{}", seed, nest.number), {nest}, *alone.fault);
    found = true;
  }
  if (!found) report(campaign, setting, fmt::format("seed-{}", seed), nests, fault);
}

}  // namespace

bool run_campaign(const Campaign& campaign) {
  int failed_files = 0, passed = 0, threaded = 0, on_lanes = 0;
  for (std::uint64_t seed = campaign.seed; seed != campaign.seed + campaign.files; ++seed) {
    const Setting setting = random_setting(seed);
    std::vector<Nest> nests;
    nests.reserve(campaign.nests);
    for (int number = 0; number < campaign.nests; ++number)
      nests.push_back((number % 3 == 0 ? random_nest : random_row_nest)(seed, number, setting.cxx));
    const Outcome outcome = run_trial(campaign.tools, setting, nests);
    if (outcome.fault) {
      ++failed_files;
      blame(campaign, seed, setting, nests, *outcome.fault);
      continue;
    }
    passed += campaign.nests;
    threaded += outcome.threaded;
    on_lanes += outcome.on_lanes;
  }
  fmt::print("{} of {} files failed; of the {} nests in the others, {} ran on threads and {} on lanes\n", failed_files,
             campaign.files, passed, threaded, on_lanes);
  const bool few_on_lanes = campaign.tools.target == "cpu" && 100 * on_lanes < kLeastPercentOnLanes * passed;
  const bool vacuous = passed >= kSample && (100 * threaded < kLeastPercentThreaded * passed || few_on_lanes);
  if (vacuous) {
    fmt::print("FAULT: too many nests ran as written; {}% must run on threads and, for the CPU target, {}% on lanes\n",
               kLeastPercentThreaded, kLeastPercentOnLanes);
  }
  return failed_files == 0 && !vacuous;
}

}  // namespace swell::fuzz
