"""Exact alignment and sparse solves on threads and vector lanes. Every call releases the GIL while it works."""

from ._core import BadPivot
from ._core import version as __version__
from .alignment import Aligner, Alignment
from .sparse import GaussSeidel, Preconditioner, TriangularSolver

__all__ = ["Aligner", "Alignment", "BadPivot", "GaussSeidel", "Preconditioner", "TriangularSolver", "__version__"]
