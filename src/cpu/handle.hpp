#pragma once

#include <exception>

#include "cpu/choices.hpp"
#include "cpu/float_mode.hpp"
#include "cpu/worker.hpp"

/// A worker, as the C interface hands it out.
struct swell_worker {
  swell_worker(const swell_nest& nest, const swell::Plan& plan, swell::cpu::Pipeline& pipeline,
               swell::cpu::Gate gate = {})
      : work(nest, plan, pipeline, swell::cpu::settings().seed, gate) {}

  swell::cpu::Worker work;
  swell::cpu::FloatMode own_mode{};  ///< To go back to after the last block.
  std::exception_ptr failure;
  char gap[128];  ///< Keeps the next worker out of these cache lines, without the cost of an aligned allocation.
};
