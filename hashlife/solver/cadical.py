"""The solver CaDiCaL, which is run for a moment at a time.

Nothing can interrupt it safely. So each call has a budget of conflicts, the dead ends from which it
learns, and the caller checks for Ctrl-C and the time in between. It loses nothing by the pauses.
"""

from array import array
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from math import isqrt
from typing import NamedTuple

from hashlife.extras import require
from hashlife.solver.formula import Model

_LITERALS_AT_A_TIME, _LARGE_LITERALS = 1_000_000, 2_500_000
# A conflict takes longer in a larger formula. This many suit one of that size or less.
_CONFLICTS, _USUAL_LITERALS = 3000, 300_000


class Answer(NamedTuple):
    """If it `is_decided` and has no `model`, it is proved that there is none."""

    is_decided: bool
    model: Model | None
    conflicts: int


def require_solver() -> None:
    require("pysat.solvers", "solve")


class Solver:
    """An incremental solver for one formula, which may gain clauses between calls.

    Where it has to guess a variable, its first guess is `guess`.
    """

    def __init__(self, guess: bool) -> None:
        self._guess = guess
        self._start(is_large=False)

    def _start(self, is_large: bool) -> None:
        require_solver()
        from pysat.solvers import Cadical195  # type: ignore[import-untyped]

        self._cadical, self._is_large = Cadical195(), is_large
        self._loaded = self._conflicts = 0
        self._cadical.configure({"phase": int(self._guess)})
        if is_large:  # These passes over the whole formula heed no budget, and would take seconds.
            self._cadical.configure({"inprocessing": 0, "lucky": 0, "walk": 0})

    def run(self, literals: "array[int]", assumptions: Sequence[int]) -> Answer:
        """Work for a moment on a formula's `literals`, supposing that the `assumptions` hold."""
        if len(literals) > _LARGE_LITERALS and not self._is_large:
            self._start(is_large=True)
        if not self._load(literals):
            return Answer(False, None, 0)
        scale = max(len(literals), _USUAL_LITERALS)
        self._cadical.conf_budget(isqrt(_CONFLICTS**2 * _USUAL_LITERALS // scale))
        # On the main thread, python-sat would take over SIGINT and jump out of the running solver.
        with ThreadPoolExecutor(1) as thread:
            is_solved = thread.submit(self._cadical.solve_limited, list(assumptions)).result()
        before, self._conflicts = self._conflicts, self._cadical.accum_stats()["conflicts"]
        model = frozenset(v for v in self._cadical.get_model() if v > 0) if is_solved else None
        return Answer(is_solved is not None, model, self._conflicts - before)

    def _load(self, literals: "array[int]") -> bool:
        """Give the solver some more of the clauses, and return whether it has them all."""
        start, stop = self._loaded, min(self._loaded + _LITERALS_AT_A_TIME, len(literals))
        while start < stop:
            end = literals.index(0, start)
            self._cadical.add_clause(literals[start:end].tolist())
            start = self._loaded = end + 1
        return start >= len(literals)
