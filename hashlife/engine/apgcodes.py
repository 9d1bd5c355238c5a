"""The canonical apgcode of a still life, oscillator or spaceship."""

from array import array
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from hashlife.core.codecs import scan, wechsler
from hashlife.core.store.store import Tree
from hashlife.core.tiles import orbits
from hashlife.core.walks import algebra, queries
from hashlife.engine.periods import Period, find_period
from hashlife.engine.steppers import universe
from hashlife.engine.universe import Universe
from hashlife.errors import InputError, LimitError
from hashlife.numbers import format_digits
from hashlife.rules import Rule, grid_of, orientations_of

MAX_PERIOD = 10_000
MAX_CELLS = 1_000_000  # in all the phases together
MAX_SIDE = 100_000
_NARROW_LEVEL = 16  # Such a tree stays within MAX_SIDE for MAX_PERIOD.


def require(tree: Tree, rule: Rule, generation: int) -> str:
    """The code from which these cells can be read back, or else an error."""
    if grid_of(rule):
        raise InputError("an apgcode names an object on the unbounded plane, not on a grid")
    code = None
    if _fits(tree, 1):
        if not (period := find_period(tree, rule, generation, MAX_PERIOD).period):
            raise InputError(
                "only a still life, oscillator or spaceship has an apgcode, and this pattern does "
                f"not repeat within {MAX_PERIOD:,} generations"
            )
        code = encode(tree, rule, generation, period).text
    if not code or code.startswith("ov_"):
        raise LimitError("the pattern is too large for an apgcode: write it as Macrocell (.mc)")
    return code


class Code(NamedTuple):
    text: str
    phase: int  # The generations since the object had the shape that the text spells.


def encode(tree: Tree, rule: Rule, generation: int, period: Period) -> Code:
    """The code of a pattern with this period: its shortest body, and of those the first.

    One that is too large has a code with no body, as on Catagolue.
    """
    if not tree:
        return Code("xs0_0", 0)
    count, dx, dy = period
    prefix = f"q{count}" if dx or dy else f"p{count}"
    if prefix == "p1":
        prefix = f"s{format_digits(queries.population(tree))}"
    space, matrices, ranked = universe(rule), orientations_of(rule), []
    for ahead, cells in enumerate(_phases(tree, space, generation, count)):
        if cells is None:
            return Code(f"ov_{prefix}", 0)
        if (generation + ahead) % space.beat == 0:
            body = wechsler.least(cells, matrices)
            ranked.append((len(body), body, ahead))
    _, body, ahead = min(ranked)
    return Code(f"x{prefix}_{body}", -ahead % count)


def _phases(tree: Tree, space: Universe, generation: int, count: int) -> Iterable[bytes | None]:
    """The cells of each phase, as pairs of int64. None is for one that is too large."""
    if count <= MAX_PERIOD and tree.level <= _NARROW_LEVEL:
        circuit = space.phases[generation & 1].circuit
        if small := orbits.phases(tree, circuit, count, MAX_CELLS // count):
            return small
    return _large_phases(tree, space, generation, count)


def _large_phases(
    tree: Tree, space: Universe, generation: int, count: int
) -> Iterator[bytes | None]:
    for ahead in range(count):
        if count > MAX_PERIOD or not _fits(tree, count):
            yield None
        x, y, _, _ = queries.bounding_box(tree) or (0, 0, 0, 0)
        yield array("q", chain.from_iterable(scan.cells(algebra.shift(tree, -x, -y)))).tobytes()
        tree = space.advance(tree, generation + ahead, 1)


def _fits(tree: Tree, phases: int) -> bool:
    _, _, width, height = queries.bounding_box(tree) or (0, 0, 0, 0)
    return queries.population(tree) * phases <= MAX_CELLS and max(width, height) <= MAX_SIDE
