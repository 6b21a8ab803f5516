import numpy as np
from numpy.typing import NDArray

version: str

class BadPivot(np.linalg.LinAlgError): ...

class Solver:
    def __init__(
        self, kind: int, starts: NDArray[np.intc], columns: NDArray[np.intc], values: NDArray[np.float64], /
    ) -> None: ...
    def set_values(self, values: NDArray[np.float64], /) -> None: ...
    def apply(self, b: NDArray[np.float64], x: NDArray[np.float64], omega: float | None) -> None: ...

class Options:
    def __init__(
        self, mode: int, match: int, mismatch: int, matrix: str | None, open: int, extend: int, band: int | None, /
    ) -> None: ...

def scores(
    queries: tuple[str | bytes, ...], targets: tuple[str | bytes, ...], paired: bool, options: Options, /
) -> NDArray[np.int64]: ...
def trace(
    queries: tuple[str | bytes, ...], targets: tuple[str | bytes, ...], options: Options, /
) -> list[tuple[int, int, int, int, int, str]]: ...
