#include "fuzz/program.hpp"

namespace swell::fuzz {
namespace {

constexpr const char* kHarness = R"(#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef __cplusplus
#include <algorithm>
#include <vector>
#define AS(pointer) (decltype(pointer))
#else
#define AS(pointer)
#endif
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define NOINLINE __attribute__((noinline))

enum content { ANY_BITS, INTEGER, REAL, SPECIAL };
static struct { char *first; long count, stride, size; } filled[256];
static struct { char *first; long size; } mapped[256];
static int filled_count, mapped_count;
static unsigned long state, hash;
int unknown_zero;

static unsigned long next_bits(void) {
  state = state * 6364136223846793005UL + 1442695040888963407UL;
  return state ^ state >> 32;
}
NOINLINE long draw(long least, long most) { return least + (long)(next_bits() % (most - least + 1)); }

/* One end of the array touches a page that may not be read. */
NOINLINE void *allocate(long count, long size) {
  const long page = sysconf(_SC_PAGESIZE), bytes = count * size, room = (bytes + page - 1) / page * page;
  char *first = (char *)mmap(0, room + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (first == MAP_FAILED || mprotect(first + page, room, PROT_READ | PROT_WRITE)) abort();
  mapped[mapped_count].first = first;
  mapped[mapped_count++].size = room + 2 * page;
  return first + page + (draw(0, 2) ? room - bytes : 0);
}

/* Evenly spaced, upside down or scattered, but never the same row twice. */
NOINLINE void *point_at_rows(void *cells, long count, long row_bytes) {
  char **rows = (char **)allocate(count, sizeof(char *));
  const int order = draw(0, 3);
  for (long k = 0; k < count; k++)
    rows[k] = (char *)cells + row_bytes * (order < 2 ? k : order == 2 ? count - 1 - k : k * 1009 % count);
  return rows;
}

NOINLINE void fill(void *first, long count, long stride, long size, enum content content, long least, long most) {
  static const double specials[] = {NAN, INFINITY, -INFINITY, -0.0, 0.0};
  for (long k = 0; k < count; k++) {
    char *element = (char *)first + k * stride;
    const int kind = draw(0, 15);
    if (content == ANY_BITS || content == INTEGER) {
      const unsigned long top = 1UL << (8 * size - 1), edges[] = {0, 1, ~0UL, top, top - 1};
      const unsigned long bits = content == INTEGER ? (kind ? draw(least, most) : 0)
                                 : kind < 3         ? edges[draw(0, 4)]
                                                    : next_bits();
      memcpy(element, &bits, size);
      continue;
    }
    const double x = content == SPECIAL && kind < 4 ? specials[draw(0, 4)]
                     : kind < 2                     ? draw(-2, 2)
                                                    : draw(least * 9973, most * 9973) / 9973.0;
    if (size == sizeof(float)) *(float *)element = x;
    else if (size == sizeof(double)) *(double *)element = x;
    else *(long double *)element = x;
  }
  filled[filled_count].first = (char *)first;
  filled[filled_count].count = count;
  filled[filled_count].stride = stride;
  filled[filled_count++].size = size;
}

NOINLINE void note_integer(unsigned long bits) {
  hash = (hash ^ bits) * 0x9e3779b97f4a7c15UL;
  hash ^= hash >> 29;
}

/* The bytes of a long double include padding, and those of a NaN a payload. */
NOINLINE void note_real(long double x) {
  const double parts[] = {(double)x, isfinite(x) ? (double)(x - (double)x) : 0};
  unsigned long bits[2];
  memcpy(bits, parts, sizeof bits);
  note_integer(x != x ? 1 : bits[0]);
  note_integer(bits[1]);
}

NOINLINE void start(unsigned long seed) {
  state = seed;
  hash = 0;
  alarm(60); /* A deadlock ends as a crash. */
}

NOINLINE void finish(const char *label) {
  while (filled_count > 0) {
    const int f = --filled_count;
    for (long k = 0; k < filled[f].count; k++) {
      const char *element = filled[f].first + k * filled[f].stride;
      unsigned long bits = 0;
      if (filled[f].size > 8) note_real(*(const long double *)element);
      else memcpy(&bits, element, filled[f].size);
      note_integer(bits);
    }
  }
  for (; mapped_count > 0; mapped_count--) munmap(mapped[mapped_count - 1].first, mapped[mapped_count - 1].size);
  printf("%s %016lx\n", label, hash);
  fflush(stdout);
}
)";

}  // namespace

std::string program_text(const std::vector<Nest>& nests) {
  std::string text = kHarness;
  for (const Nest& nest : nests) text += "\n" + nest.definitions;
  text += "\nint main(void) {\n";
  for (const Nest& nest : nests) text += nest.calls;
  return text + "  return 0;\n}\n";
}

}  // namespace swell::fuzz
