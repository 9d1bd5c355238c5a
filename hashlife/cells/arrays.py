"""Trees to and from numpy arrays. Importing this imports numpy, which is slow."""

from operator import index
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hashlife.cells import planes
from hashlife.cells.placing import check_fits, default_corner
from hashlife.cells.planes import Cells
from hashlife.core.codecs import scan
from hashlife.core.codecs.canvas import Canvas
from hashlife.core.store.store import Tree
from hashlife.core.walks import algebra
from hashlife.errors import InputError, LimitError
from hashlife.geometry import Box
from hashlife.numbers import format_brief
from hashlife.rules import Rule
from hashlife.runtime.memory import STORE

MAX_AREA = 1 << 30

_FEW_ROWS = 64  # Drawing so many costs less than asking which are blank.


def from_array(array: ArrayLike, rule: Rule, x: int | None, y: int | None) -> Cells:
    try:
        cells = np.asarray(array)
    except ValueError:
        raise InputError("the rows of an array must have one length") from None
    if cells.ndim != 2:
        raise InputError(f"an array of cells has 2 dimensions, not {cells.ndim}")
    height, width = cells.shape
    check_area(width, height)
    left, top = default_corner(rule, width, height)
    if x is None and y is None:
        check_fits(rule, width, height)
    left, top = left if x is None else index(x), top if y is None else index(y)
    if cells.dtype == bool:
        return planes.in_state(_draw(cells, left, top), 1, rule.states)
    if not _are_states(cells, rule.states):
        if rule.states == 2:
            raise InputError("an array of cells may hold only 0 and 1; try `array != 0`")
        raise InputError(f"an array of cells may hold only the states 0 to {rule.states - 1}")
    states, bits = cells.real.astype(np.uint8), range(planes.depth(rule.states))
    return planes.from_trees(_draw(states & 1 << bit, left, top) for bit in bits)


def _are_states(cells: NDArray[Any], number: int) -> bool:
    if cells.dtype.kind in "iu":
        return not cells.size or 0 <= cells.min() <= cells.max() < number
    return bool(np.isin(cells, range(number)).all())


def _draw(alive: NDArray[Any], left: int, top: int) -> Tree:
    canvas = Canvas(STORE)
    packed = np.packbits(alive, axis=1, bitorder="little")
    data, stride = packed.tobytes(), packed.shape[1]
    rows = (
        range(len(packed)) if len(packed) <= _FEW_ROWS else np.flatnonzero(packed.any(1)).tolist()
    )
    for row in rows:
        canvas.move_to(left, top + row)
        canvas.add_bits(data[row * stride : (row + 1) * stride])
    return canvas.finish()


def to_array(cells: Cells, box: Box) -> NDArray[Any]:
    """Return the cells of a box, as booleans for two states and as bytes for more."""
    check_area(box.width, box.height)
    lowest, *higher = planes.trees_of(cells)
    states = _bits(lowest, box)
    for bit, tree in enumerate(higher, 1):
        states |= _bits(tree, box) << bit
    return states if higher else states.view(np.bool_)


def _bits(tree: Tree, box: Box) -> NDArray[np.uint8]:
    at_origin = algebra.shift(algebra.crop(tree, *box), -box.x, -box.y)
    packed = np.frombuffer(scan.packed_rows(at_origin, box.width, box.height), np.uint8)
    rows = packed.reshape(box.height, -(-box.width // 8))
    return np.unpackbits(rows, axis=1, count=box.width, bitorder="little")


def check_area(width: int, height: int) -> None:
    if max(width, 1) * max(height, 1) > MAX_AREA:
        size = f"{format_brief(width)} x {format_brief(height)}"
        raise LimitError(f"an array of {size} is past the limit of 2^30 cells: give a smaller box")
