#include "driver/toolchain.hpp"

#include <cstdlib>
#include <filesystem>

#include "driver/errors.hpp"

namespace swell::driver {
namespace {

/// Comparing paths would miss a host that comes back here through a script, ccache or mpicc. A mark in the
/// environment catches them all.
void refuse_recursion(const std::string& host_variable) {
  constexpr const char* mark = "SWELL_RUNNING_HOST";
  if (const char* culprit = std::getenv(mark)) {
    throw UsageError(std::string("the host compiler is Swell's own wrapper; set ") + culprit + " to GCC or Clang");
  }
  setenv(mark, host_variable.c_str(), 1);
}

}  // namespace

Toolchain find_toolchain(Wrapper wrapper, Words host) {
  const char* variable = wrapper == Wrapper::cc ? "SWELL_CC" : "SWELL_CXX";
  refuse_recursion(host.empty() ? variable : "--swell-host");
  if (const char* chosen = std::getenv(variable); chosen != nullptr && host.empty()) host = unquote(chosen);
  if (host.empty()) host = {wrapper == Wrapper::cc ? "cc" : "c++"};
  const auto prefix = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  return {host, prefix / "libexec/swell/swell-translate", prefix / "include", prefix / "lib/libswell.a"};
}

}  // namespace swell::driver
