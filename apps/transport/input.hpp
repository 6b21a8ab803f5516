#pragma once

#include "common/ranks.hpp"
#include "transport/problem.hpp"

namespace swell::transport {

/// Reads a TOML file. Throws io::InputError for any mistake in it, and for a problem that memory could not hold.
Problem read_problem(const std::string& path, const Communicator& ranks, const app::RankOptions& options,
                     bool is_on_device);

}  // namespace swell::transport
