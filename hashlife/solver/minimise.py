"""Turning a truth table into few, short clauses.

A *cube* is a set of rows of the table: each variable is 0, 1 or either. A clause rules out one
cube. The largest cubes that can be ruled out, the prime implicants, give the shortest clauses.
"""

import numpy as np
from numpy.typing import NDArray

_EITHER = 2

Table = NDArray[np.bool_]  # It has an axis of length 2 for each variable.


def clauses_for(forbidden: Table) -> list[tuple[int, ...]]:
    """Return clauses that rule out just the true rows. The first axis is variable 1, and so on."""
    cubes = _covering(_primes(forbidden), forbidden)
    return [
        tuple(-n if value else n for n, value in enumerate(cube, 1) if value != _EITHER)
        for cube in cubes.tolist()
    ]


def _primes(table: Table) -> NDArray[np.intp]:
    """Return each cube that has only true rows, and lies in no larger such cube."""
    is_true = table
    for axis in range(table.ndim):
        is_true = np.concatenate([is_true, is_true.all(axis, keepdims=True)], axis)
    is_prime = is_true.copy()
    for axis in range(table.ndim):
        np.moveaxis(is_prime, axis, 0)[:_EITHER] &= ~is_true.take(_EITHER, axis)
    return np.argwhere(is_prime)


def _covering(cubes: NDArray[np.intp], table: Table) -> NDArray[np.intp]:
    """Return few of the cubes that cover the true rows: at each turn, the one that adds most."""
    rows = np.argwhere(table)
    covers = np.ones((len(cubes), len(rows)), bool)
    for values, wanted in zip(cubes.T, rows.T, strict=True):
        covers &= values[:, None] != 1 - wanted
    gains, is_open, chosen = covers.sum(1), np.ones(len(rows), bool), []
    while is_open.any():
        chosen.append(best := gains.argmax())
        newly = covers[best] & is_open
        gains -= covers[:, newly].sum(1)
        is_open &= ~newly
    return cubes[chosen]
