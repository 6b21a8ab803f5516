#include "align/statistics.hpp"

#include <boost/algorithm/string/case_conv.hpp>

#include <fmt/core.h>
#include "swell/io/error.hpp"

namespace swell::align {
namespace {

struct Scheme {
  std::string_view letters;
  long open, extend;
  Statistics statistics;
};

// With gaps the parameters come from simulations. These are the figures of NCBI's BLAST.
constexpr Scheme kSchemes[] = {
    {"2/-3", 5, 2, {0.625, 0.41, true}}, {"2/-3", 4, 4, {0.63, 0.42, true}},  {"2/-3", 2, 2, {0.515, 0.14, true}},
    {"1/-2", 2, 2, {1.33, 0.62}},        {"1/-3", 2, 2, {1.37, 0.70}},        {"blosum45", 15, 2, {0.203, 0.041}},
    {"blosum45", 14, 2, {0.195, 0.032}}, {"blosum50", 13, 2, {0.193, 0.035}}, {"blosum62", 11, 1, {0.267, 0.041}},
    {"blosum62", 9, 1, {0.206, 0.010}},  {"blosum62", 10, 1, {0.243, 0.024}}, {"blosum62", 12, 1, {0.283, 0.059}},
    {"blosum62", 13, 1, {0.292, 0.071}}, {"blosum62", 6, 2, {0.201, 0.012}},  {"blosum62", 7, 2, {0.239, 0.027}},
    {"blosum62", 8, 2, {0.264, 0.045}},  {"blosum62", 9, 2, {0.279, 0.058}},  {"blosum62", 10, 2, {0.291, 0.075}},
    {"blosum62", 11, 2, {0.297, 0.082}}, {"blosum90", 10, 1, {0.290, 0.075}}, {"pam30", 9, 1, {0.294, 0.11}},
    {"pam70", 10, 1, {0.291, 0.091}},    {"pam250", 14, 2, {0.182, 0.024}}};

}  // namespace

Statistics statistics_of(std::string table, const Scoring& scoring) {
  boost::to_lower(table);
  if (table.empty()) table = fmt::format("{}/{}", scoring.letters.highest(), scoring.letters.lowest());
  std::string known;
  for (const auto& [letters, open, extend, statistics] : kSchemes) {
    if (letters == table && open == scoring.open && extend == scoring.extend) return statistics;
    if (letters == table) known += fmt::format("; try --gap-open {} --gap-extend {}", open, extend);
  }
  throw io::InputError(fmt::format(
      "--format blast knows no statistics for {} with gaps of {} + {}k{}", table, scoring.open, scoring.extend,
      known.empty() ? "; try --match 2 --mismatch -3, or --matrix blosum62" : known.substr(0, known.find(';', 1))));
}

}  // namespace swell::align
