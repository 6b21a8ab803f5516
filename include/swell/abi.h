/* The runtime's C interface: what generated code and the library's templates call to have a nest scheduled.
 * It is C89 and includes nothing, so that it can stand above a user's own feature macros.
 *
 * A nest is a box of cells, counted from 0 on each axis in the order of the serial loops. Its last two axes are the
 * rows and columns of a plane. Within a plane, row r trails row r - 1 by `row_skew` columns, so cell (r, c) runs at
 * step c + row_skew * r, and the cells of one step are independent:
 *
 *     step   0 1 2 3 4 5 6 7
 *     row 0  a b c d e f
 *     row 1    a b c d e f          row_skew = 1
 *     row 2      a b c d e f
 */
#ifndef SWELL_ABI_H
#define SWELL_ABI_H

#ifdef __cplusplus
extern "C" {
#endif

/* A nest of fewer cycles than this runs as written: a plan would cost more than it gains. */
#ifndef SWELL_LEAST_WORK
#define SWELL_LEAST_WORK 12000
#endif
/* Cycles for a cell of so many operations. Without a recurrence along the row, the compiler vectorises it. */
#define SWELL_SERIAL_CYCLES(cost, recurs) ((cost) / ((recurs) ? 5.0 : 16.0))
/* Cycles, for each cell, of an operation that the lanes make one at a time. */
#define SWELL_LANE_BY_LANE_CYCLES 2.5

#define SWELL_MAX_RANK 4
#define SWELL_MAX_WINDOWS 32
/* The farthest that a tap may lie from its window's centre, in rows. */
#define SWELL_MAX_REACH 4
/* The most rows in a block whose order is SWELL_DIAGONAL. */
#define SWELL_DIAGONAL_ROWS 8

/* A staged line holds one step of a strip: an element for each row, then room for the rows below this line and
 * above the next. `widest` is the size of the widest type on the lanes, 4 or 8. */
#define SWELL_STRIP_ROWS(widest) (512 / (widest))
#define SWELL_LINE_LENGTH(widest) ((512 + 64) / (widest))

/* How the caller runs the cells of a block. */
enum swell_order {
  SWELL_ROW_MAJOR,  /* row by row */
  SWELL_DIAGONAL,   /* step by step, so that the processor overlaps the rows' recurrences */
  SWELL_ROW_VECTORS /* row by row, with vectors along the row that the loop as written cannot have */
};

/* One element that a cell reads or writes, relative to its window's centre. */
struct swell_tap {
  int row, column;
  int certain; /* every cell touches it; only such elements are staged */
};

enum swell_window_access {
  SWELL_READ,
  SWELL_UPDATE,  /* the centre is written */
  SWELL_PRODUCE, /* the centre is written by every cell, and read only by later ones */
  SWELL_SPREAD   /* the centre is written, and so are taps that later cells have as their centres */
};

enum swell_window_kind {
  SWELL_GRID,      /* staged in lines SWELL_LINE_LENGTH apart */
  SWELL_PER_ROW,   /* the same in every column: staged as one line */
  SWELL_PER_COLUMN /* the same in every row, and only read: the runtime picks the lines' distance */
};

/* The addresses of separate rows. Cell x has the entry first + sum of x[k] * step[k], modulo `ring` unless that is 0.
 */
struct swell_rows {
  const long* table;
  long ring;
  long first, step[SWELL_MAX_RANK];
};

#define SWELL_ROW_AT(table, ring, entry) \
  ((table)[(ring) ? ((entry) % ((ring) + !(ring)) + (ring)) % ((ring) + !(ring)) : (entry)])

/* The part of an array that moves with the cell. Cell x has its centre at origin + sum of x[k] * stride[k], plus the
 * address of its row if there are `rows`. */
struct swell_window {
  char* origin;
  long stride[SWELL_MAX_RANK]; /* in bytes */
  int element_size;            /* 1, 2, 4 or 8 */
  int kind;                    /* a swell_window_kind, in a type whose size no flag changes */
  int access;                  /* a swell_window_access */
  int tap_count;
  const struct swell_tap* taps;
  const struct swell_rows* rows;
  int period; /* if not 0, rows this far apart share their memory; the taps name the row that wrote each element */
  int sum;    /* if not 0, the window holds the terms of the nest's sums[sum - 1], wherever the runtime keeps them */
};

/* Steps of some rows of one plane. Step s of the block is cell (row + r, column + s - row_skew * r) of its row r;
 * the cells whose column is outside the plane do not exist. */
struct swell_block {
  long outer[SWELL_MAX_RANK - 2]; /* the plane: the cell's place on the axes before the last two */
  long row, rows;
  long column, steps; /* column is never negative */
};

#define SWELL_INLINE static __inline__ __attribute__((__unused__))

/* For code that follows the user's macros, which may have the names of members. */
SWELL_INLINE void swell_unpack(const struct swell_block* block, long* outer_0, long* outer_1, long* row, long* rows,
                               long* column, long* steps) {
  *outer_0 = block->outer[0];
  *outer_1 = block->outer[1];
  *row = block->row;
  *rows = block->rows;
  *column = block->column;
  *steps = block->steps;
}

/* When a block's first row is at `column`, its rows from the first up to the end have a cell. */
SWELL_INLINE long swell_first_row(long column, long columns, long row_skew) {
  return column < columns || row_skew == 0 ? 0
         : row_skew == 1                   ? column - columns + 1
                                           : (column - columns) / row_skew + 1;
}

SWELL_INLINE long swell_end_row(long column, long rows, long row_skew) {
  return column >= row_skew * (rows - 1) ? rows : row_skew <= 1 ? column + 1 : column / row_skew + 1;
}

/* Where a window's elements for a later chunk lie in memory: at first + row * row_stride + step * step_stride. */
struct swell_ahead {
  const char* first;
  long row_stride, step_stride;
};

/* The lane function fetches half of them, so that memory stays busy while the recurrence waits on itself. A vector of
 * `lanes` rows takes its rows in turn. */
#define SWELL_PREFETCH(ahead, step, row, lanes, write)                                                       \
  ((step) & 2 ? (void)0                                                                                      \
              : __builtin_prefetch((ahead).first + (((step) & ((lanes) - 1)) + (row)) * (ahead).row_stride + \
                                       (step) * (ahead).step_stride,                                         \
                                   write, 2))

/* The same for a block in diagonal order, whose many short runs defeat the processor's own prefetcher. `first` is the
 * address at column 0 of the block's first row. */
SWELL_INLINE void swell_prefetch_diagonal(long first, long row_stride, long column_stride, long column, int write) {
  const long address = first + (column & (SWELL_DIAGONAL_ROWS - 1)) * row_stride + (column + 64) * column_stride;
  __asm__ __volatile__(""); /* Or GCC would drop the calls, as without effect. */
  write ? __builtin_prefetch((const char*)address, 1) : __builtin_prefetch((const char*)address, 0);
}

/* A heavy cell reads its part of an array in one burst, which is over before the processor's prefetcher has started.
 * GCC would drop a call of this, as one without effect. */
SWELL_INLINE __attribute__((__always_inline__)) void swell_prefetch_record(long row, long column, long column_stride,
                                                                           long size) {
  long offset = 0;
  if (size < 511 || size > 8192 || (size >= column_stride && size >= -column_stride)) return;
  for (; offset <= size; offset += 64) {
    __builtin_prefetch((const char*)(row + column * column_stride + offset), 0, 2);
  }
}

/* A block whose windows are staged in the first-level cache. */
struct swell_chunk {
  struct swell_block block;
  long columns; /* of the plane */
  int edge;     /* some lanes hold no cell, or a cell within `margin` of the plane's border */
  const void* values;
  char* line[SWELL_MAX_WINDOWS]; /* each window's line for step 0 */
  long pitch[SWELL_MAX_WINDOWS]; /* bytes from one line to the next */
  struct swell_ahead ahead[SWELL_MAX_WINDOWS];
};

typedef void (*swell_lane_function)(const struct swell_chunk*);

/* The cells that the lanes leave to the caller's own loop over blocks: so many along each side of a plane, and at least
 * one at each end of a row. */
struct swell_rim {
  int top, bottom, left, right;
};

struct swell_lanes {
  swell_lane_function run[3]; /* for vectors of 16, 32 and 64 bytes; null where not compiled */
  int widest;
  int margin;
  int lane_by_lane; /* operations in a cell that are made one lane at a time */
  int window_count;
  const struct swell_window* windows;
  const void* values;          /* handed to `run` */
  const struct swell_rim* rim; /* null if the lanes run every cell */
};

/* A sum of reals, to which each cell gives one term. The terms are added in serial order. */
struct swell_sum {
  void* total;
  int size; /* of a float or a double */
};

/* The term of a cell is element (the number of its row in the nest) * SWELL_TERM_PITCH(columns) + (its column). */
#define SWELL_TERM_PITCH(columns) ((((columns) + 15) & -16L) | 16)

struct swell_nest {
  int rank; /* 2 to SWELL_MAX_RANK */
  long extent[SWELL_MAX_RANK];
  int coupled;   /* some dependence crosses axis 0 */
  int tile_skew; /* every dependence d has d[1] + tile_skew * d[0] >= 0; at rank 2 it equals row_skew */
  int row_skew;
  int order;    /* a swell_order */
  long cost;    /* of a cell, in operations, roughly */
  long latency; /* cycles that a cell waits for the one before it in its row; 0 if the rows can be vectorised */
  const struct swell_lanes* lanes; /* null if the cell cannot run on lanes */
  const char* name;                /* for the mapping, the timeline and SWELL_VERBOSE */
  /* If the rows differ in length: the first column and the end of each, in serial order; and their mean length. */
  const long* spans;
  long row_length;
  int sum_count;
  const struct swell_sum* sums;
  /* If there are any, one thread runs single cells, in a shuffled order that keeps only these distances and the rows.
   */
  int distance_count;
  const int (*distances)[SWELL_MAX_RANK];
  long bytes; /* that its cells touch, roughly; 0 if that is not known */
};

/* The bytes from `least` to `greatest` in each of some rows; without rows, those addresses themselves. */
struct swell_region {
  const long* rows;
  long row_count, least, greatest;
  int written;
};

/* Copies pointers that lie `stride` bytes apart. If they `may_be_absent`, the kernel makes the copy, so that it cannot
 * fault; it then returns 0 if they are. */
int swell_read_rows(long* rows, long first, long stride, long count, int may_be_absent);

/* Whether no written row overlaps any other row or region, and no row overlaps a written region. */
int swell_apart(const struct swell_region* regions, int count);

struct swell_sweep;
struct swell_worker;

/* Plans a sweep. Null means that the loop as written will be faster or safer. `nest` must outlive the sweep.
 * With `threads` 0 the team follows OpenMP's setting, up to the number of processors. */
struct swell_sweep* swell_begin(const struct swell_nest* nest, int threads);
/* The most threads that may join. The caller opens the parallel region; a smaller team also finishes. */
int swell_team_size(const struct swell_sweep* sweep);
/* Runs the whole sweep, and returns 1, if it needs neither a team nor the caller's own loop over blocks. */
int swell_run_alone(struct swell_sweep* sweep);
/* Each thread joins once, then asks for blocks until it gets null. Work on the lanes is done within the call. */
struct swell_worker* swell_join(struct swell_sweep* sweep);
const struct swell_block* swell_next_block(struct swell_worker* worker);
/* Where term 0 of a sum would lie, for the cells of the worker's current block. */
long swell_terms(const struct swell_worker* worker, int sum);
/* Called from a C++ catch block: ends this worker's part, and has swell_end throw the exception again. */
void swell_fail(struct swell_worker* worker);
/* Called once, after the team has finished. */
void swell_end(struct swell_sweep* sweep);

/* A batch is code that does nothing but run some nests. One thread first goes through it without running them, and
 * tells the batch what they would touch. If nothing that steers the code is written, every thread of a team then goes
 * through it, and takes whichever strips are left of each sweep. No thread waits at the end of a sweep: a strip waits
 * only for those of earlier sweeps that touch its bytes. */
struct swell_batch;
struct swell_member;

/* The bytes of one array that a sweep touches. The cells at x on axis 0 keep to those from `first` + x * `stride` to
 * `last` + x * `stride`. */
struct swell_footprint {
  long least, greatest;
  long first, last, stride;
  int written;
};

/* The first pass. Once one of these has returned 0, the nests must run one after another. */
struct swell_batch* swell_batch_begin(const char* name);
int swell_batch_read(struct swell_batch* batch, long address, long size);
int swell_batch_add(struct swell_batch* batch, const struct swell_footprint* footprints, int count, double cycles);
/* Ends that pass, which may not have been `complete`. Returns the most threads that may join. */
int swell_batch_team(struct swell_batch* batch, int complete);

struct swell_member* swell_batch_join(struct swell_batch* batch);
/* Moves on to the next sweep, and returns whether it may have work for this thread. */
int swell_batch_arrive(struct swell_member* member);
/* A worker for the thread's own description of that sweep, or null. */
struct swell_worker* swell_batch_enter(struct swell_member* member, const struct swell_nest* nest);
/* Without a worker: whether this thread is to run the loop as written, and then call swell_batch_finish. */
int swell_batch_claim(struct swell_member* member);
void swell_batch_finish(struct swell_member* member);
void swell_batch_leave(struct swell_member* member);
void swell_batch_end(struct swell_batch* batch);

/* Says, under SWELL_VERBOSE, why a nest runs as written. Returns 0. */
int swell_decline(const char* name, const char* reason);

#ifdef __cplusplus
}
#endif

#endif
