"""The canonical apgcode of a still life, oscillator or spaceship."""

from array import array
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from hashlife.cells import planes, states
from hashlife.cells.planes import Cells
from hashlife.clusters.compiled import wechsler
from hashlife.core.codecs import scan
from hashlife.core.store.store import Tree
from hashlife.core.walks import algebra, queries
from hashlife.errors import InputError, LimitError
from hashlife.numbers import format_digits
from hashlife.rules import Rule, beat_of, grid_of, is_plain, orientations_of, position_matters
from hashlife.steppers.choice import stepper_of
from hashlife.steppers.circuits import circuit_of
from hashlife.steppers.periods import Period, find_period
from hashlife.steppers.step import Step
from hashlife.steppers.tiles import orbits

MAX_PERIOD = 10_000
MAX_CELLS = 1_000_000  # in all the phases together
MAX_SIDE = 100_000
_NARROW_LEVEL = 16  # Such a tree stays within MAX_SIDE for MAX_PERIOD.

# The cells of each part of an apgcode's body, and all the cells, as pairs of int64.
_PackedPhase = tuple[list[bytes], bytes]


def require(cells: Cells, rule: Rule, generation: int) -> str:
    """Return a code from which these cells can be read back, or raise an error that says why."""
    if position_matters(rule):
        place = "on a grid" if grid_of(rule) else "among triangles"
        raise InputError(f"an apgcode names an object on the unbounded plane, not {place}")
    code = None
    if _fits(planes.occupied(cells), 1):
        if not (period := find_period(cells, rule, generation, MAX_PERIOD).period):
            raise InputError(
                "only a still life, oscillator or spaceship has an apgcode, and this pattern does "
                f"not repeat within {MAX_PERIOD:,} generations"
            )
        code = encode(cells, rule, generation, period).text
    if not code or code.startswith("ov_"):
        raise LimitError("the pattern is too large for an apgcode: write it as Macrocell (.mc)")
    return code


class Code(NamedTuple):
    text: str
    phase: int  # The generations since the object had the shape that the text spells.


def encode(cells: Cells, rule: Rule, generation: int, period: Period) -> Code:
    """Return the canonical code of a periodic pattern.

    Of all phases and orientations, the shortest text wins, and then the first in ASCII order. A
    pattern that is too large gets an `ov_` code with no cells, as on Catagolue.
    """
    if not cells:
        return Code("xs0_0", 0)
    count = period.generations
    prefix = f"q{count}" if period.moves else f"p{count}"
    if prefix == "p1":
        prefix = f"s{format_digits(queries.population(planes.occupied(cells)))}"
    beat, matrices, ranked = beat_of(rule), list(orientations_of(rule).values()), []
    for ahead, phase in enumerate(_phases(cells, rule, generation, count)):
        if phase is None:
            return Code(f"ov_{prefix}", 0)
        if (generation + ahead) % beat == 0:
            ranked.append((*wechsler.least(*phase, matrices), ahead))
    _, body, _, ahead = min(ranked)
    return Code(f"x{prefix}_{body}", -ahead % count)


def _phases(cells: Cells, rule: Rule, generation: int, count: int) -> Iterator[_PackedPhase | None]:
    """Yield each phase of a pattern, or None for one that is too large."""
    is_small = count <= MAX_PERIOD and planes.occupied(cells).level <= _NARROW_LEVEL
    if is_small and isinstance(cells, Tree) and is_plain(rule):
        circuit = circuit_of(rule, generation)
        if small := orbits.phases(cells, circuit, count, MAX_CELLS // count):
            yield from (([packed], packed) for packed in small)
            return
    for ahead in range(count):
        if count > MAX_PERIOD or not _fits(tree := planes.occupied(cells), count):
            yield None
        x, y, _, _ = queries.bounding_box(tree) or (0, 0, 0, 0)
        packed = _packed(tree, x, y)
        if isinstance(cells, Tree):
            yield [packed], packed
        else:
            yield [_packed(part, x, y) for part in states.as_layers(cells, rule)], packed
        cells = stepper_of(rule).advance(cells, Step(generation + ahead, 1))


def _packed(tree: Tree, x: int, y: int) -> bytes:
    return array("q", chain.from_iterable(scan.cells(algebra.shift(tree, -x, -y)))).tobytes()


def _fits(tree: Tree, phases: int) -> bool:
    _, _, width, height = queries.bounding_box(tree) or (0, 0, 0, 0)
    return queries.population(tree) * phases <= MAX_CELLS and max(width, height) <= MAX_SIDE
