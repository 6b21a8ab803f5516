#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <swell/core/reproducible_sum.hpp>

namespace swell {
namespace {

double sum_of(std::initializer_list<double> terms) {
  ReproducibleSum sum;
  for (const double term : terms) sum.add(term);
  return sum.value();
}

TEST(ReproducibleSum, DependsOnNeitherOrderNorGroups) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<double> terms(1 + random() % 500);
    const int centre = static_cast<int>(random() % 1900) - 1070, spread = 1 + static_cast<int>(random() % 150);
    long double plain = 0, size = 0;
    for (double& term : terms) {
      term = std::ldexp(std::normal_distribution()(random), centre + static_cast<int>(random() % spread));
      plain += term, size += std::abs(term);
    }
    ReproducibleSum whole, parts[3];
    whole.add(terms);
    std::ranges::shuffle(terms, random);
    for (const double term : terms) parts[random() % 3].add(term);
    EXPECT_EQ(whole.value(), (parts[2] + (parts[0] + parts[1])).value());
    EXPECT_LE(std::abs(whole.value() - plain), 2e-16 * size);
  }
}

TEST(ReproducibleSum, KeepsSmallTermsAndWhatIsNotFinite) {
  EXPECT_EQ(sum_of({}), 0);
  EXPECT_EQ(sum_of({1e20, 1, -1e20}), 1);
  EXPECT_EQ(sum_of({5e-324, 5e-324}), 1e-323);
  EXPECT_EQ(sum_of({1e300, 1e300}), 2e300);
  EXPECT_EQ(sum_of({1, -HUGE_VAL}), -HUGE_VAL);
  EXPECT_TRUE(std::isnan(sum_of({HUGE_VAL, 2, -HUGE_VAL})));
  EXPECT_TRUE(std::isnan(sum_of({NAN, 2})));
}

}  // namespace
}  // namespace swell
