#pragma once

namespace swell {

/// What the planner knows of a machine. It is a plain value, so one can plan for a machine one does not have.
struct Machine {
  long l1_bytes = 32L * 1024;  ///< First-level data cache of one core.
  int vector_bytes = 16;       ///< The widest vector that runs: 16, 32 or 64.
  int processors = 1;
};

/// The machine that this process runs on. `SWELL_VECTOR_BYTES` in the environment lowers its vector width.
const Machine& this_machine();

}  // namespace swell
