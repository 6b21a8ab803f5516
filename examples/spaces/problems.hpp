// The data of the five programs, which bench/by_hand.cpp shares.
#pragma once

#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <swell/core/anywhere.hpp>
#include <swell/mpi/communicator.hpp>

constexpr long kBlock = 64, kWideBlock = 512, kVectorBlock = 4096, kStencilSteps = 100, kSamples = 256;

// From 0 up to 1.
SWELL_ANYWHERE inline double noise(unsigned long seed, unsigned long i, unsigned long j) {
  unsigned long bits = (seed * 0x9E3779B97F4A7C15 + i) * 0xD1342543DE82EF95 + j;
  bits = (bits ^ bits >> 32) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 29) * 0x94D049BB133111EB;
  return static_cast<double>(static_cast<long>(bits >> 11)) * 0x1p-53;
}

SWELL_ANYWHERE inline double weighted(double value, long i, long j) { return value * value * noise(0, i, j); }

// A sparse symmetric matrix with a heavy diagonal, and as many entries in every row.
constexpr long kRowEntries = 17;
SWELL_ANYWHERE inline int column_of(long n, long i, long entry) {
  const auto distance = static_cast<long>(noise(3, (entry + 1) / 2, 0) * static_cast<double>(n - 1)) + 1;
  return static_cast<int>(entry == 0 ? i : (i + (entry % 2 ? distance : n - distance)) % n);
}
SWELL_ANYWHERE inline double value_of(long i, long column, long entry) {
  return entry == 0 ? kRowEntries - 1 : -0.9 - 0.1 * noise(4, i < column ? i : column, i < column ? column : i);
}

// Whether a sample of cell (i, j) of the unit square lies under the circle, whose area there is a quarter of pi.
SWELL_ANYWHERE inline bool is_inside(long n, long i, long j, long sample) {
  const double x = static_cast<double>(i) + noise(2 * sample, i, j),
               y = static_cast<double>(j) + noise(2 * sample + 1, i, j);
  return x * x + y * y < static_cast<double>(n * n);
}

struct Outcome {
  double result, seconds;
};

struct Timer {
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
};

using Programs = std::map<std::string, Outcome (*)(const swell::Communicator&, long)>;

inline int run_program(int argc, char** argv, const Programs& programs) {
  if (argc != 3 || !programs.contains(argv[1]) || std::atol(argv[2]) < 2) {
    std::fprintf(stderr, "usage: %s product|lu|cg|stencil|area SIZE\n", argv[0]);
    return 2;
  }
  try {
    const swell::World world;
    const auto [result, seconds] = programs.at(argv[1])(world.ranks(), std::atol(argv[2]));
    if (world.ranks().rank() == 0) std::printf("%s %.9g in %.4f s\n", argv[1], result, seconds);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
  }
  return 0;
}
