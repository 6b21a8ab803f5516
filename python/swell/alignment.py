"""Pairwise alignment with affine gaps."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from . import _core

Letters = str | bytes
Mode = Literal["local", "global", "semi-global"]


class Alignment(NamedTuple):
    """Places count from 0, and an end is past the last letter. The CIGAR uses =, X, I and D."""

    score: int
    query_begin: int
    query_end: int
    target_begin: int
    target_end: int
    cigar: str


def _several(sequences: Iterable[Letters]) -> tuple[Letters, ...]:
    if isinstance(sequences, str | bytes):
        raise TypeError("expected several sequences, and got one: put it in a list")
    return tuple(sequences)


class Aligner:
    """Without a matrix, a match scores 2 and a mismatch -3. A gap of length k costs gap_open + k * gap_extend.

    Many pairs in one call are much faster than a call for each.
    """

    def __init__(
        self,
        mode: Mode = "local",
        *,
        match: int | None = None,
        mismatch: int | None = None,
        matrix: str | None = None,
        gap_open: int = 5,
        gap_extend: int = 2,
        band: int | None = None,
    ) -> None:
        modes = get_args(Mode)
        if mode not in modes:
            raise ValueError(f"the mode must be one of {modes}, not {mode!r}")
        if matrix is not None and (match, mismatch) != (None, None):
            raise ValueError("a matrix excludes match and mismatch")
        match, mismatch = 2 if match is None else match, -3 if mismatch is None else mismatch
        self._options = _core.Options(modes.index(mode), match, mismatch, matrix, gap_open, gap_extend, band)

    def score(self, query: Letters, target: Letters) -> int:
        return int(self.score_pairs([query], [target])[0])

    def align(self, query: Letters, target: Letters) -> Alignment:
        return self.align_pairs([query], [target])[0]

    def score_pairs(self, queries: Iterable[Letters], targets: Iterable[Letters]) -> NDArray[np.int64]:
        """Each query against the target at its own place."""
        return _core.scores(_several(queries), _several(targets), True, self._options)

    def align_pairs(self, queries: Iterable[Letters], targets: Iterable[Letters]) -> list[Alignment]:
        """Each query against the target at its own place."""
        return list(map(Alignment._make, _core.trace(_several(queries), _several(targets), self._options)))

    def score_all(self, queries: Iterable[Letters], targets: Iterable[Letters]) -> NDArray[np.int64]:
        """A row for each query, and a column for each target."""
        rows, columns = _several(queries), _several(targets)
        return _core.scores(rows, columns, False, self._options).reshape(len(rows), len(columns))
