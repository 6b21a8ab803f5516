/* Lane operations that the vector extensions of GCC and Clang lack, for generated C and for the C++ library alike.
 * Each gives every lane the bits that the scalar operation would give. They are macros because a function could not
 * be inlined into callers compiled for different instruction sets.
 *
 * `V` names the result's type, and `M` the signed integer vector with lanes of the same size. A mask is such a vector
 * of 0 and -1, as a comparison yields. Arguments may be evaluated more than once. A constant swell_vector_bytes, the
 * widest vector of the instruction set, must be in scope. */
#ifndef SWELL_LANES_H
#define SWELL_LANES_H

/* NOLINTBEGIN(bugprone-macro-parentheses): some arguments are types, operators or statements. */
#define SWELL_LANE_COUNT(v) ((int)(sizeof(v) / sizeof((v)[0])))

/* One lane at a time: `value` is an expression of swell_lane. */
#define SWELL_EACH(V, value)                                                                   \
  __extension__({                                                                              \
    V swell_each = {0};                                                                        \
    int swell_lane = 0;                                                                        \
    _Pragma("GCC unroll 16") for (; swell_lane < SWELL_LANE_COUNT(swell_each); swell_lane++) { \
      swell_each[swell_lane] = (value);                                                        \
    }                                                                                          \
    swell_each;                                                                                \
  })

#define SWELL_LOAD(V, address)                             \
  __extension__({                                          \
    V swell_loaded;                                        \
    __builtin_memcpy(&swell_loaded, (address), sizeof(V)); \
    swell_loaded;                                          \
  })

/* Memory that cannot be staged is touched a lane at a time, where `wanted`; it and `address` are expressions of
 * swell_lane. A lane that is not wanted keeps its value. */
#define SWELL_LANE_BY_LANE(v, wanted, copy)                                                           \
  do {                                                                                                \
    int swell_lane = 0;                                                                               \
    __typeof__((v)[0]) swell_element;                                                                 \
    _Pragma("GCC unroll 16") for (; swell_lane < SWELL_LANE_COUNT(v); swell_lane++) if (wanted) copy; \
  } while (0)
#define SWELL_GATHER(v, wanted, address)                                                              \
  SWELL_LANE_BY_LANE(v, wanted,                                                                       \
                     (__builtin_memcpy(&swell_element, (const void*)(address), sizeof swell_element), \
                      (v)[swell_lane] = swell_element))
#define SWELL_SCATTER(v, wanted, address) \
  SWELL_LANE_BY_LANE(                     \
      v, wanted,                          \
      (swell_element = (v)[swell_lane], __builtin_memcpy((void*)(address), &swell_element, sizeof swell_element)))

#define SWELL_STORE(address, v) __builtin_memcpy((address), &(v), sizeof(v))

#define SWELL_SELECT(V, M, mask, a, b) ((V)(((mask) & (M)(a)) | (~(mask) & (M)(b))))

/* SWELL_MIN is a < b ? a : b and SWELL_MAX is a > b ? a : b. With a NaN, or two zeros, both give b. */
#define SWELL_MIN(V, M, a, b) SWELL_EXTREME(V, M, <, "min", a, b)
#define SWELL_MAX(V, M, a, b) SWELL_EXTREME(V, M, >, "max", a, b)

/* fmin and fmax: a NaN counts as missing. */
#define SWELL_MIN_NUMBER(V, M, a, b) SWELL_SELECT(V, M, (M)((b) != (b)), a, SWELL_MIN(V, M, a, b))
#define SWELL_MAX_NUMBER(V, M, a, b) SWELL_SELECT(V, M, (M)((b) != (b)), a, SWELL_MAX(V, M, a, b))

/* The elements `rows` past the vector at `address` in a staged line. Two loads and a shuffle, because a load that
 * straddles two recent stores waits until both have reached the cache. */
#define SWELL_LOAD_SHIFTED(V, M, address, rows)                                                \
  __extension__({                                                                              \
    V swell_low, swell_high;                                                                   \
    const int swell_by = (rows) & (SWELL_LANE_COUNT(swell_low) - 1);                           \
    const char* const swell_at = (address) + ((rows) - swell_by) * (long)sizeof(swell_low[0]); \
    swell_low = SWELL_LOAD(V, swell_at);                                                       \
    swell_high = swell_by ? SWELL_LOAD(V, swell_at + sizeof(V)) : swell_low;                   \
    SWELL_SLIDE(V, M, swell_low, swell_high, swell_by);                                        \
  })

/* Replaces each of `count` unsigned integers by `total` plus those before it, and adds them all to `total`. There must
 * be room for a vector after them. */
#define SWELL_SCAN(V, M, terms, count, total)                                                         \
  do {                                                                                                \
    const V swell_none = {0};                                                                         \
    V swell_sum = swell_none + (total);                                                               \
    const int swell_width = SWELL_LANE_COUNT(swell_none);                                             \
    long swell_term = 0;                                                                              \
    SWELL_STORE((terms) + (count), swell_none);                                                       \
    for (; swell_term < (count); swell_term += swell_width) {                                         \
      const V swell_own = SWELL_LOAD(V, (terms) + swell_term);                                        \
      V swell_run = swell_own, swell_before;                                                          \
      swell_run += SWELL_SLIDE(V, M, swell_none, swell_run, swell_width - 1);                         \
      if (swell_width > 2)                                                                            \
        swell_run += SWELL_SLIDE(V, M, swell_none, swell_run, (swell_width - 2) & (swell_width - 1)); \
      if (swell_width > 4)                                                                            \
        swell_run += SWELL_SLIDE(V, M, swell_none, swell_run, (swell_width - 4) & (swell_width - 1)); \
      if (swell_width > 8)                                                                            \
        swell_run += SWELL_SLIDE(V, M, swell_none, swell_run, (swell_width - 8) & (swell_width - 1)); \
      swell_before = swell_run - swell_own + swell_sum;                                               \
      SWELL_STORE((terms) + swell_term, swell_before);                                                \
      swell_sum += swell_run[swell_width - 1];                                                        \
    }                                                                                                 \
    (total) = swell_sum[0];                                                                           \
  } while (0)

#define SWELL_EACH_SQRT(V, a) \
  SWELL_EACH(V, sizeof((a)[0]) == 4 ? __builtin_sqrtf((float)(a)[swell_lane]) : __builtin_sqrt((a)[swell_lane]))

#ifdef __clang__
#define SWELL_SPLAT(V, M, scalar) SWELL_EACH(V, scalar)
#define SWELL_SLIDE(V, M, low, high, by)                                             \
  SWELL_EACH(V, swell_lane + (by) < SWELL_LANE_COUNT(low) ? (low)[swell_lane + (by)] \
                                                          : (high)[swell_lane + (by) - SWELL_LANE_COUNT(low)])
#else
#define SWELL_SPLAT(V, M, scalar)                \
  __extension__({                                \
    const V swell_first = {scalar};              \
    const M swell_zeros = {0};                   \
    __builtin_shuffle(swell_first, swell_zeros); \
  })
#define SWELL_SLIDE(V, M, low, high, by) __builtin_shuffle(low, high, SWELL_EACH(M, swell_lane + (by)))
#endif

#if defined(__clang__) || !defined(__x86_64__)

#define SWELL_EXTREME(V, M, op, name, a, b) SWELL_SELECT(V, M, (M)((a)op(b)), a, b)
#define SWELL_COMPARE(M, a, op, b) ((M)((a)op(b)))
#define SWELL_CONVERT(V, a) __builtin_convertvector(a, V)
#if defined(__clang__) && __clang_major__ >= 18
#define SWELL_SQRT(V, a) __builtin_elementwise_sqrt(a)
#else
#define SWELL_SQRT(V, a) SWELL_EACH_SQRT(V, a)
#endif

#else

/* GCC does not find these instructions by itself, and <immintrin.h> takes longer to compile than most nests. It writes
 * %v as the prefix, and %d as the extra operand, of the AVX form when the function is compiled for AVX. */
#define SWELL_IS_REAL(v) ((__typeof__((v)[0]))1 / 2 > 0)
#define SWELL_IS_SIGNED(v) ((__typeof__((v)[0]))-1 < 1)
#define SWELL_FITS(v, least) (sizeof(v) >= (least) && sizeof(v) <= swell_vector_bytes)
#define SWELL_UNARY(name, a) __asm__("%v" name " {%1,%0|%0,%1}" : "=v"(swell_result) : "v"(a))
#define SWELL_BINARY(name, a, b)                                                      \
  do {                                                                                \
    if (sizeof(a) > 16)                                                               \
      __asm__("v" name " {%2,%1,%0|%0,%1,%2}" : "=v"(swell_result) : "v"(a), "v"(b)); \
    else                                                                              \
      __asm__("%v" name " {%2,%d0|%d0,%2}" : "=v"(swell_result) : "0"(a), "v"(b));    \
  } while (0)

/* GCC 12 merges masks into selections of 64-bit integers that SSE2 lacks, and then crashes; so it must not see them. */
#define SWELL_COMPARE(M, a, op, b)                                                          \
  __extension__({                                                                           \
    M swell_mask = (M)((a)op(b));                                                           \
    if (swell_vector_bytes == 16 && sizeof(swell_mask) == 16 && sizeof(swell_mask[0]) == 8) \
      __asm__("" : "+v"(swell_mask));                                                       \
    swell_mask;                                                                             \
  })

#define SWELL_EXTREME(V, M, op, name, a, b)                 \
  __extension__({                                           \
    V swell_result;                                         \
    if (SWELL_IS_REAL(a) && SWELL_FITS(a, 16)) {            \
      if (sizeof((a)[0]) == 4)                              \
        SWELL_BINARY(name "ps", a, b);                      \
      else                                                  \
        SWELL_BINARY(name "pd", a, b);                      \
    } else if (sizeof((a)[0]) == 4 && SWELL_FITS(a, 32)) {  \
      if (SWELL_IS_SIGNED(a))                               \
        SWELL_BINARY("p" name "sd", a, b);                  \
      else                                                  \
        SWELL_BINARY("p" name "ud", a, b);                  \
    } else {                                                \
      const M swell_first = SWELL_COMPARE(M, a, op, b);     \
      swell_result = SWELL_SELECT(V, M, swell_first, a, b); \
    }                                                       \
    swell_result;                                           \
  })

#define SWELL_SQRT(V, a)                    \
  __extension__({                           \
    V swell_result;                         \
    if (!SWELL_FITS(a, 16))                 \
      swell_result = SWELL_EACH_SQRT(V, a); \
    else if (sizeof((a)[0]) == 4)           \
      SWELL_UNARY("sqrtps", a);             \
    else                                    \
      SWELL_UNARY("sqrtpd", a);             \
    swell_result;                           \
  })

#define SWELL_WIDEN(from, to, sizes, a)                              \
  if (sizeof((a)[0]) == (from) && sizeof(swell_result[0]) == (to)) { \
    if (SWELL_IS_SIGNED(a))                                          \
      SWELL_UNARY("pmovsx" sizes, a);                                \
    else                                                             \
      SWELL_UNARY("pmovzx" sizes, a);                                \
  }

#define SWELL_CONVERT(V, a)                                                                                    \
  __extension__({                                                                                              \
    V swell_result = __builtin_convertvector(a, V);                                                            \
    if (!SWELL_IS_REAL(a) && !SWELL_IS_REAL(swell_result) && SWELL_FITS(swell_result, 32) && sizeof(a) >= 8) { \
      SWELL_WIDEN(1, 4, "bd", a)                                                                               \
      SWELL_WIDEN(1, 8, "bq", a)                                                                               \
      SWELL_WIDEN(2, 4, "wd", a)                                                                               \
      SWELL_WIDEN(2, 8, "wq", a)                                                                               \
      SWELL_WIDEN(4, 8, "dq", a)                                                                               \
    }                                                                                                          \
    swell_result;                                                                                              \
  })

#endif

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
