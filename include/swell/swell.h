/* Swell for C, and for languages that call C: the cell form, and sparse solves. docs/languages.md is the manual.
 * A function returns SWELL_OK, or else another status, and swell_error() then says why. */
#ifndef SWELL_SWELL_H
#define SWELL_SWELL_H

#ifdef __cplusplus
extern "C" {
#endif

enum swell_status { SWELL_OK, SWELL_INVALID, SWELL_BAD_PIVOT, SWELL_NO_MEMORY };

/* The cause of the calling thread's last failure. It lasts until the next. */
const char* swell_error(void);

/* The loop `for (i = first; i < end; i += step)`, or with `i > end` if the step is negative. */
struct swell_axis {
  long first, end, step;
};

/* Runs `count` cells in order. Cell k has the index first[axis] + k * step[axis] on each axis. Threads call it at once.
 */
typedef void (*swell_cells)(void* context, const long* first, const long* step, long count);

/* Runs a nest of `rank` loops, 2 to 4, outermost first, with the result of the serial order.
 *
 * `distances` has `rank` numbers for each: you promise that a cell conflicts only with the cells so many iterations
 * before it, and with those that such distances add up to. With none, you promise that it needs only cells at or before
 * it on every axis. `cost` is roughly the cycles of a cell, or 0. */
int swell_sweep_cells(int rank, const struct swell_axis* axes, int distance_count, const int* distances, long cost,
                      swell_cells cells, void* context);

enum swell_solver_kind {
  SWELL_LOWER,    /* solves with the lower triangle, diagonal included */
  SWELL_UPPER,    /* and with the upper */
  SWELL_FORWARD,  /* a Gauss-Seidel pass, which improves x */
  SWELL_BACKWARD, /* the same, from the last row */
  SWELL_SGS,      /* the preconditioners: symmetric Gauss-Seidel, */
  SWELL_IC0,      /* incomplete Cholesky, */
  SWELL_ILU0      /* and incomplete LU */
};

struct swell_solver;

/* Analyses a square matrix in compressed rows, and copies it. `starts` has rows + 1 entries. Indices count from `base`,
 * which is 0 or 1. Rows need not be sorted, and entries at one place add up. On failure *made is null. */
int swell_solver_create(struct swell_solver** made, int kind, int rows, const int* starts, const int* columns,
                        const double* values, int base);
/* New values in the same places, without a new analysis. After a failure, a solver that is no preconditioner cannot be
 * applied until a call has succeeded. */
int swell_solver_set_values(struct swell_solver* solver, const double* values);
/* `b` and `x` may be the same vector. Several threads may apply one solver at once. */
int swell_solver_apply(const struct swell_solver* solver, const double* b, double* x);
/* Successive over-relaxation, for SWELL_FORWARD and SWELL_BACKWARD. */
int swell_solver_relax(const struct swell_solver* solver, const double* b, double* x, double omega);
/* It may be null. */
void swell_solver_destroy(struct swell_solver* solver);

#ifdef __cplusplus
}
#endif

#endif
