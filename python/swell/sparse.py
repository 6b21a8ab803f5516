"""Triangular solves, Gauss-Seidel passes and preconditioners for SciPy's sparse matrices."""

from typing import Literal, get_args

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray
from scipy.sparse.linalg import LinearOperator

from . import _core

Vector = NDArray[np.float64]
Kind = Literal["sgs", "ic0", "ilu0"]

# As in enum swell_solver_kind.
_LOWER, _UPPER, _FORWARD, _BACKWARD, _FIRST_PRECONDITIONER = range(5)


def _reals(values: ArrayLike) -> Vector:
    given = np.asarray(values)
    if given.dtype.kind == "c":
        raise TypeError("the values must be real")
    return np.ascontiguousarray(given, np.float64)


def _compress(matrix: object) -> tuple[NDArray[np.intc], NDArray[np.intc], Vector]:
    rows = scipy.sparse.csr_matrix(matrix)
    if rows.shape[0] != rows.shape[1]:
        raise ValueError(f"the matrix must be square, and is {rows.shape[0]} x {rows.shape[1]}")
    if max(rows.shape[0], rows.nnz) >= np.iinfo(np.intc).max:
        raise ValueError("the matrix must have fewer than 2^31 - 1 rows and entries")
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    return rows.indptr.astype(np.intc), rows.indices[: rows.nnz].astype(np.intc), _reals(rows.data[: rows.nnz])


class _Analysed:
    def __init__(self, matrix: object, kind: int) -> None:
        self._starts, self._columns, values = _compress(matrix)
        self._solver = _core.Solver(kind, self._starts, self._columns, values)
        self._rows = len(self._starts) - 1

    def update(self, matrix: object) -> None:
        """Takes a matrix with the same stored entries and new values, without a new analysis."""
        starts, columns, values = _compress(matrix)
        if not (np.array_equal(starts, self._starts) and np.array_equal(columns, self._columns)):
            raise ValueError("the matrix has other entries than the one that was analysed")
        self._solver.set_values(values)

    def solve(self, b: ArrayLike) -> Vector:
        """For a vector, or for each column of a matrix."""
        given = np.asarray(b)
        if given.ndim not in (1, 2) or given.shape[0] != self._rows:
            raise ValueError(f"expected {self._rows} rows, and got the shape {given.shape}")
        columns = _reals(given.T)
        results = np.zeros(columns.shape)
        if given.ndim == 1:
            self._solver.apply(columns, results, None)
        else:
            for column, result in zip(columns, results, strict=True):
                self._solver.apply(column, result, None)
        return results.T


class _Operator(_Analysed, LinearOperator):  # type: ignore[misc]
    def __init__(self, matrix: object, kind: int) -> None:
        _Analysed.__init__(self, matrix, kind)
        LinearOperator.__init__(self, np.float64, (self._rows, self._rows))

    def _matvec(self, b: Vector) -> Vector:
        return self.solve(b)

    def _matmat(self, b: Vector) -> Vector:
        return self.solve(b)


class TriangularSolver(_Operator):
    """The inverse of one triangle of a matrix, diagonal included. The other triangle is ignored."""

    def __init__(self, matrix: object, *, lower: bool = True) -> None:
        super().__init__(matrix, _LOWER if lower else _UPPER)


class Preconditioner(_Operator):
    """Symmetric Gauss-Seidel, IC(0) or ILU(0), as the `M` of SciPy's cg, gmres and bicgstab."""

    def __init__(self, matrix: object, kind: Kind = "ilu0") -> None:
        kinds = get_args(Kind)
        if kind not in kinds:
            raise ValueError(f"the kind must be one of {kinds}, not {kind!r}")
        super().__init__(matrix, _FIRST_PRECONDITIONER + kinds.index(kind))


class GaussSeidel(_Analysed):
    """One pass over the rows. `solve` makes it from zero."""

    def __init__(self, matrix: object, *, backward: bool = False) -> None:
        super().__init__(matrix, _BACKWARD if backward else _FORWARD)

    def relax(self, b: ArrayLike, x: Vector, omega: float = 1.0) -> None:
        """Improves x in place; with omega above 1, by successive over-relaxation."""
        if not (isinstance(x, np.ndarray) and x.dtype == np.float64 and x.flags.c_contiguous and x.flags.writeable):
            raise TypeError("x is changed in place, so it must be a contiguous, writable array of float64")
        self._solver.apply(_reals(b), x, omega)
