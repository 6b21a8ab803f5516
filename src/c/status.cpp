#include "c/status.hpp"

#include <cstdio>

#include "swell/sparse/row_sweep.hpp"

namespace swell::c {
namespace {

thread_local char last_error[256];

}  // namespace

int status_of(const std::function<void()>& work, int base) noexcept {
  try {
    return work(), SWELL_OK;
  } catch (const BadPivot& error) {
    return std::snprintf(last_error, sizeof last_error, "row %d %s", error.row + base, error.cause), SWELL_BAD_PIVOT;
  } catch (const std::bad_alloc&) {
    return std::snprintf(last_error, sizeof last_error, "out of memory"), SWELL_NO_MEMORY;
  } catch (const std::exception& error) {
    constexpr std::string_view kPrefix = "swell: ";
    const char* const cause = error.what() + (std::string_view(error.what()).starts_with(kPrefix) ? kPrefix.size() : 0);
    return std::snprintf(last_error, sizeof last_error, "%s", cause), SWELL_INVALID;
  }
}

}  // namespace swell::c

const char* swell_error() { return swell::c::last_error; }

// For the Fortran module's own checks.
extern "C" int swell_refuse(const char* cause) {
  return swell::c::status_of([&] { swell::c::require(false, cause); });
}
