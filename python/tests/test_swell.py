import random
import sys
import threading
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg as linalg

import swell
from swell.sparse import Kind


def laplacian(side: int) -> sp.csr_matrix:
    line = sp.diags([-1, 2, -1], [-1, 0, 1], shape=(side, side))
    return sp.kronsum(line, line).tocsr()


def test_the_install_has_its_types() -> None:
    assert {"py.typed", "_core.pyi"} <= {path.name for path in Path(swell.__file__).parent.iterdir()}


def test_alignments() -> None:
    assert swell.Aligner("semi-global").align("ACGTACGT", b"ttacgacgt") == (7, 0, 8, 2, 9, "3=1I4=")
    assert swell.Aligner("global", matrix="BLOSUM62").score("WH", "WH") == 19
    assert swell.Aligner().score_all(["AC", "G"], ["ACG", "", "GG"]).tolist() == [[4, 0, 0], [2, 0, 2]]
    assert swell.Aligner().align_pairs([], []) == []


def test_global_scores_are_edit_distances() -> None:
    def distance(a: str, b: str) -> int:
        row = list(range(len(b) + 1))
        for x in a:
            row, above = [row[0] + 1], row
            for j, y in enumerate(b):
                row.append(min(above[j] + (x != y), above[j + 1] + 1, row[j] + 1))
        return row[-1]

    dice = random.Random(1)
    words = ["".join(dice.choices("ACGT", k=dice.randrange(40))) for _ in range(200)]
    queries, targets = words[::2], words[1::2]
    # This score is the letters of both, less twice the distance.
    scores = swell.Aligner("global", match=2, mismatch=0, gap_open=0, gap_extend=1).score_pairs(queries, targets)
    assert [len(a) + len(b) - 2 * distance(a, b) for a, b in zip(queries, targets, strict=True)] == scores.tolist()


@pytest.mark.parametrize("form", ["csr", "csc", "coo"])
@pytest.mark.parametrize("lower", [True, False])
def test_triangular_solves(form: str, lower: bool) -> None:
    matrix = laplacian(30).astype(np.float32).asformat(form)
    triangle = (sp.tril if lower else sp.triu)(matrix)
    b = np.random.default_rng(1).random((900, 3))
    solver = swell.TriangularSolver(matrix, lower=lower)
    assert np.allclose(triangle @ solver.solve(b), b)
    solver.update(2 * matrix)
    assert np.allclose(2 * triangle @ (solver @ b[:, 1]), b[:, 1])


def test_the_order_within_rows_does_not_matter() -> None:
    matrix = sp.csr_matrix(([1.0, 4, 4, 1], [1, 0, 1, 0], [0, 2, 4]))
    solver = swell.TriangularSolver(matrix)
    solver.update(matrix.sorted_indices())
    assert solver.solve([4, 9]).tolist() == [1, 2]


def test_relaxation() -> None:
    matrix, x, b = laplacian(7), np.arange(49.0), np.ones(49)
    expected = x.copy()
    for i, row in reversed(list(enumerate(matrix.toarray()))):
        expected[i] += 1.3 * (b[i] - row @ expected) / row[i]
    swell.GaussSeidel(matrix, backward=True).relax(b, x, 1.3)
    assert np.allclose(x, expected)


@pytest.mark.parametrize("kind", ["sgs", "ic0", "ilu0"])
def test_preconditioners_save_iterations(kind: Kind) -> None:
    matrix, b = laplacian(60), np.random.default_rng(1).random(3600)

    def iterations(preconditioner: swell.Preconditioner | None) -> int:
        seen: list[object] = []
        x, status = linalg.cg(matrix, b, M=preconditioner, callback=seen.append, atol=0)
        assert status == 0 and np.allclose(matrix @ x, b, atol=1e-3)
        return len(seen)

    assert iterations(swell.Preconditioner(matrix, kind)) < 0.5 * iterations(None)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: swell.TriangularSolver(sp.diags([1, 0, 1])), swell.BadPivot, "row 1 "),
        (lambda: swell.TriangularSolver(sp.eye(2, 3)), ValueError, "square"),
        (lambda: swell.TriangularSolver(1j * sp.eye(2)), TypeError, "real"),
        (lambda: swell.TriangularSolver(sp.eye(2)).solve([1, 2, 3]), ValueError, "expected 2 rows"),
        (lambda: swell.TriangularSolver(sp.eye(2)).update(np.ones((2, 2))), ValueError, "other entries"),
        (lambda: swell.GaussSeidel(sp.eye(2)).relax([1, 1], np.ones(4)[::2]), TypeError, "in place"),
        (lambda: swell.Aligner(matrix="blosum0"), ValueError, "the matrices are"),
        (lambda: swell.Aligner().score_pairs("ACGT", "ACGT"), TypeError, "put it in a list"),
        (lambda: swell.Aligner().score_pairs(["A"], []), ValueError, "differ in number"),
        (lambda: swell.Aligner().score("\u00c5", "A"), ValueError, "ASCII"),
        (lambda: swell.Aligner(matrix="pam30", match=9), ValueError, "excludes"),
        (lambda: swell.Aligner(gap_open=-1).score("A", "A"), ValueError, "gap"),
    ],
)
def test_mistakes(call: Callable[[], object], error: type[Exception], words: str) -> None:
    with pytest.raises(error, match=words):
        call()


def test_other_threads_run_during_a_call() -> None:
    # With so long an interval, the worker gives up the GIL only if a call releases it.
    interval, has_run, calls = sys.getswitchinterval(), [False], [0]
    aligner, letters = swell.Aligner(), "ACGT" * 500

    def work() -> None:
        while not has_run[0] and calls[0] < 5000:
            aligner.score(letters, letters)
            calls[0] += 1

    sys.setswitchinterval(1000)
    worker = threading.Thread(target=work)
    worker.start()
    has_run[0] = True
    worker.join()
    sys.setswitchinterval(interval)
    assert calls[0] < 5000
