/* The runtime of a loop whose dependences go through index arrays. Like swell/abi.h, it is for generated code.

   The compiler cuts two *slices* from the loop. They run its control and its addresses, but none of its arithmetic: one
   notes what each iteration stores, and the other all that it touches of that. What a slice loads are the loop's
   *indices*. The runtime keeps a copy of them, and uses its plan only while they have not changed. */
#ifndef SWELL_INSPECT_H
#define SWELL_INSPECT_H

#ifdef __cplusplus
extern "C" {
#endif

struct swell_bytes {
  long first, end;
};

/* A note is an address, with its size in the top byte; or the end of an iteration. */
#define SWELL_ITERATION_END (-1L)
#define SWELL_SIZE_SHIFT 56
/* A slice's address for the loop's own variables. */
#define SWELL_LOCAL (-(1L << 62))

struct swell_trace {
  long *first, *next, *end;
  struct swell_notes* notes;
};

/* Runs some iterations. `written` has the hull of each store of the loop, and then each variable that it assigns; the
   first slice widens them. Returns 0 if an index lies there. */
typedef int (*swell_slice)(const long* inputs, struct swell_bytes* written, struct swell_trace trace, long first,
                           long end);

struct swell_inspected {
  const char* name;
  swell_slice stores, touches;
  int store_count, input_count, read_count, assigned_count;
  const long* inputs;
  const struct swell_bytes* variables; /* That the loop reads by name or in its header, and then that it assigns. */
  long iterations;
};

/* Null if the loop must run as written. */
struct swell_loop* swell_loop_begin(const struct swell_inspected* what);
int swell_loop_team_size(const struct swell_loop* loop);
/* Every thread of the parallel region calls this, and then swell_loop_next until that gives 0. */
int swell_loop_join(struct swell_loop* loop);
/* Gives the first and the end of each run of iterations that the thread may now take, and returns their number. */
long swell_loop_next(struct swell_loop* loop, int thread, const int** bounds);
void swell_loop_end(struct swell_loop* loop);

void swell_take_notes(struct swell_notes* notes, const long* first, const long* end);
void swell_take_indices(struct swell_notes* notes, int site, long first, long end);

#define SWELL_TRACING static __inline__ __attribute__((__always_inline__, __unused__))

SWELL_TRACING void swell_note(struct swell_trace* trace, long note) {
  *trace->next++ = note;
  if (__builtin_expect(trace->next == trace->end, 0))
    swell_take_notes(trace->notes, trace->next = trace->first, trace->end);
}

SWELL_TRACING int swell_is_written(const struct swell_bytes* written, int count, long address, long size) {
  int k, is = 0;
  for (k = 0; k < count; k++) is |= (address < written[k].end) & (address + size > written[k].first);
  return is;
}

SWELL_TRACING void swell_note_store(struct swell_trace* trace, struct swell_bytes* hull, long address, long size) {
  if (address < 0) return;
  if (address < hull->first) hull->first = address;
  if (address + size > hull->end) hull->end = address + size;
  swell_note(trace, address | size << SWELL_SIZE_SHIFT);
}

SWELL_TRACING void swell_note_touch(struct swell_trace* trace, const struct swell_bytes* written, int count,
                                    long address, long size) {
  if (swell_is_written(written, count, address, size)) swell_note(trace, address | size << SWELL_SIZE_SHIFT);
}

/* `run` is what one place in the slice has loaded of late. */
SWELL_TRACING int swell_note_index(struct swell_trace* trace, const struct swell_bytes* written, int count,
                                   struct swell_bytes* run, int site, int widens, long address, long size) {
  if (!widens && address + size == run->end) return 1;
  if (__builtin_expect(swell_is_written(written, count, address, size), 0)) return 0;
  if (__builtin_expect(address == run->end, 1)) {
    run->end = address + size;
  } else if (address + size == run->first) {
    run->first = address;
  } else if (address < run->first || address + size > run->end) {
    if (address < 0) return 0;
    swell_take_indices(trace->notes, site, run->first, run->end);
    run->first = address, run->end = address + size;
    /* The runtime learns of a run when it begins too, so that it knows which may lead to which. */
    swell_take_indices(trace->notes, site, run->first, run->end);
  }
  return 1;
}

SWELL_TRACING long swell_bits_of(double real) {
  long bits;
  __builtin_memcpy(&bits, &real, sizeof bits);
  return bits;
}

SWELL_TRACING double swell_real_of(long bits) {
  double real;
  __builtin_memcpy(&real, &bits, sizeof real);
  return real;
}

#ifdef __cplusplus
}
#endif

#endif
