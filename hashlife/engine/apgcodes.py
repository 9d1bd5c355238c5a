"""The canonical apgcode of a still life, oscillator or spaceship."""

from typing import NamedTuple

from hashlife.core.codecs import scan, wechsler
from hashlife.core.store.store import Tree
from hashlife.core.walks import queries
from hashlife.engine.periods import Period, find_period
from hashlife.engine.steppers import universe
from hashlife.errors import InputError, LimitError
from hashlife.numbers import format_digits
from hashlife.rules import Rule, background_of, grid_of, orientations_of

MAX_PERIOD = 10_000
MAX_CELLS = 1_000_000  # in all the phases together
MAX_SIDE = 100_000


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
    prefix = f"q{period.generations}" if period.dx or period.dy else f"p{period.generations}"
    if prefix == "p1":
        prefix = f"s{format_digits(queries.population(tree))}"
    ranked = []
    for ahead in range(period.generations):
        if period.generations > MAX_PERIOD or not _fits(tree, period.generations):
            return Code(f"ov_{prefix}", 0)
        if background_of(rule, generation + ahead) == background_of(rule, 0):
            cells = list(scan.cells(tree))
            bodies = (wechsler.encode(cells, matrix) for matrix in orientations_of(rule))
            ranked.append(min((len(body), body, turn, ahead) for turn, body in enumerate(bodies)))
        tree = universe(rule).advance(tree, generation + ahead, 1)
    _, body, _, ahead = min(ranked)
    return Code(f"x{prefix}_{body}", -ahead % period.generations)


def _fits(tree: Tree, phases: int) -> bool:
    _, _, width, height = queries.bounding_box(tree) or (0, 0, 0, 0)
    return queries.population(tree) * phases <= MAX_CELLS and max(width, height) <= MAX_SIDE
