"""Times the Python package against SciPy, and shows how its time grows with the job."""

import random
import timeit
from collections.abc import Callable
from functools import partial

import numpy as np
import scipy.sparse as sp
from scipy.sparse.linalg import splu

import swell


def best_seconds(work: Callable[[], object]) -> float:
    calls, _ = timeit.Timer(work).autorange()
    return min(timeit.repeat(work, number=calls, repeat=3)) / calls


def solves() -> None:
    print(f"{'lower solve, ns a row':24}{'Swell':>8}{'SuperLU':>9}{'ratio':>7}")
    for rows, columns in [(5, 5), (37, 41), (3, 100_000), (301, 299), (1501, 1499)]:
        lines = [sp.diags([-1, 2, -1], [-1, 0, 1], shape=(n, n)) for n in (rows, columns)]
        lower, b = sp.tril(sp.kronsum(*lines)).tocsr(), np.ones(rows * columns)
        ours, theirs = swell.TriangularSolver(lower), splu(lower.tocsc(), "NATURAL", diag_pivot_thresh=0)
        assert np.allclose(ours.solve(b), theirs.solve(b))
        own, peer = (1e9 * best_seconds(partial(solver.solve, b)) / b.size for solver in (ours, theirs))
        print(f"{f'{rows} x {columns}':24}{own:8.1f}{peer:9.1f}{peer / own:7.2f}")


def alignments() -> None:
    dice = random.Random(1)
    print(f"{'local scores, ns a cell':24}{'no band':>8}{'band 10':>9}")
    for count, rows, columns in [(1, 9, 9), (20_000, 151, 149), (1, 7, 1_000_000), (1, 20_011, 19_997)]:
        queries, targets = (["".join(dice.choices("ACGT", k=n)) for _ in range(count)] for n in (rows, columns))
        times = [best_seconds(partial(swell.Aligner(band=band).score_pairs, queries, targets)) for band in (None, 10)]
        plain, banded = (1e9 * time / (count * rows * columns) for time in times)
        print(f"{f'{count} of {rows} x {columns}':24}{plain:8.3f}{banded:9.3f}")


if __name__ == "__main__":
    solves()
    alignments()
