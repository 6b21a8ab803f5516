/// For code that both the host's compiler and nvcc build.
#pragma once

#include <type_traits>

#ifdef __CUDACC__
/// Marks a function that may run on a GPU.
#define SWELL_ANYWHERE __host__ __device__
#else
#define SWELL_ANYWHERE
#endif

#ifdef __NVCC__
#pragma nv_diag_suppress 1675  // It passes GCC's pragmas on to the host's compiler, but warns.
#endif

#ifdef __CUDA_ARCH__
#define SWELL_UNROLL _Pragma("unroll")
#define SWELL_APART
#else
#define SWELL_UNROLL _Pragma("GCC unroll 16")
/// On the host, an inner loop that gets all the registers.
#define SWELL_APART [[gnu::flatten, gnu::noinline]]
#endif

namespace swell::detail {

template <int kCount, class Visit>
[[gnu::always_inline]] SWELL_ANYWHERE inline void unrolled(const Visit& visit) {
  SWELL_UNROLL
  for (int k = 0; k < kCount; ++k) visit(k);
}

/// Cuts a range into runs of `kMost`, and the rest into ever shorter ones. `visit(first, length)` gets the length as a
/// type.
template <int kMost, class Visit>
[[gnu::always_inline]] SWELL_ANYWHERE inline void in_runs(long first, long end, const Visit& visit) {
  for (; end - first >= kMost; first += kMost) visit(first, std::integral_constant<int, kMost>());
  if constexpr (kMost > 1) in_runs<(kMost > 4 ? kMost / 2 : 1)>(first, end, visit);
}

}  // namespace swell::detail
