#include "driver/options.hpp"

#include "driver/errors.hpp"

namespace swell::driver {
namespace {

std::string checked_target(const std::string& target) {
  if (target == "cpu" || target == "openmp" || target == "cuda" || target == "openacc") return target;
  throw UsageError("unknown target '" + target + "'; the targets are cpu, cuda, openacc and openmp");
}

}  // namespace

void apply_option(std::string_view flag, Options& options) {
  const std::size_t equals = flag.find('=');
  const std::string_view name = flag.substr(0, equals);
  const std::string value(equals == std::string_view::npos ? "" : flag.substr(equals + 1));
  if (name == "--swell-target") {
    options.target = checked_target(value);
  } else if (name == "--swell-emit") {
    if (flag != name && value.empty()) throw UsageError("--swell-emit= needs a file name");
    options.emit = true;
    options.emit_file = value;
  } else if (name == "--swell-host") {
    if (value.empty()) throw UsageError("--swell-host needs a compiler, as in --swell-host=gcc");
    options.host.push_back(value);
  } else if (flag == "--swell-report") {
    options.report = true;
  } else if (flag == "--swell-assume-upwind") {
    options.assume_upwind = true;
  } else if (flag == "--swell-check") {
    options.check = true;
  } else if (flag == "--swell-suggest") {
    options.suggest = true;
  } else if (flag == "--swell-help") {
    options.help = true;
  } else if (flag == "--swell-version") {
    options.version = true;
  } else {
    throw UsageError("unknown option '" + std::string(flag) + "'; see --swell-help");
  }
}

std::string_view help_text() {
  return R"(Usage: swellcc   [--swell-* options] <arguments of cc>
  or:  swellc++  [--swell-* options] <arguments of c++>

Compiles C and C++, and runs each nest marked '#pragma acc wavefront(N)' on threads and vector lanes.
Every argument but these goes to the host compiler:

  --swell-target=TARGET      cpu (default): tiles and lanes; cuda: kernels for NVIDIA GPUs; give it when linking too;
                             openacc, openmp: portable code that needs no runtime
  --swell-report             say what was done to each nest, and why
  --swell-assume-upwind      promise depend(upwind) for every nest with a hidden body
  --swell-check              test depend promises: run those nests on one thread, in a shuffled order that they allow
  --swell-suggest            compile nothing; list the unmarked nests that would gain, with the line to insert
  --swell-emit[=FILE]        also write the generated source (default: <stem>.swell.<ext>, beside the output)
  --swell-host=WORD          the host compiler, in place of SWELL_CC or SWELL_CXX; repeat it for several words
  --swell-launcher           for build systems: the words from here to the next flag are the host compiler
  --swell-help               print this text
  --swell-version            print Swell's version

Environment:
  SWELL_CC, SWELL_CXX        the host compiler, GCC or Clang (default: cc, c++)
  SWELL_NVCC                 for the cuda target: nvcc, with any flags of your own
  SWELL_SEED                 for a program built with --swell-check: a number that picks another order

Example:
  swellcc -O3 -march=native -ffp-contract=off --swell-report solver.c -o solver
)";
}

}  // namespace swell::driver
