// One protein against a database of seeded random ones.
#include <fmt/core.h>

#include <random>

#include "align/device.hpp"
#include "align/lanes.hpp"
#include "tables.hpp"

void bench::print_search(long targets, int rounds) {
  using namespace swell::align;
  std::mt19937 random(1);
  std::lognormal_distribution<> lengths(5.6, 0.7);
  std::vector<std::string> proteins(targets + 1);
  std::vector<Pair> pairs;
  double cells = 0;
  for (std::string& protein : proteins) {
    const bool is_query = &protein == proteins.data();
    protein.resize(is_query ? 500 : 1 + std::lround(lengths(random)));
    std::ranges::generate(protein, [&] { return "ARNDCQEGHILKMFPSTWYV"[random() % 20]; });
    if (!is_query)
      pairs.push_back({proteins[0], protein}), cells += 1e-9 * static_cast<double>(proteins[0].size() * protein.size());
  }
  const Options options{{*Letters::named("blosum62"), 11, 1}};
  std::vector<Alignment> expected;
  std::optional<DeviceSearch> search;
  const double on_host = least_seconds(1, [] {}, [&] { expected = align_here(pairs, options); });
  const double set_up = least_seconds(1, [] {}, [&] { search.emplace(swell::Cuda{}, pairs, options); });
  const double on_device = least_seconds(rounds, [] {}, [&] { search->sweep(); });
  if (!std::ranges::equal(search->results(), expected, {}, &Alignment::score, &Alignment::score))
    throw std::runtime_error("the scores of the search differ from the host's");
  fmt::print(
      "A protein search, in GCUPS: {:.1f} on the device, {:.1f} with its plan and transfers, {:.1f} on the host\n",
      cells / on_device, cells / (set_up + on_device), cells / on_host);
}
