"""apgcodes: Catagolue's names for still lifes, oscillators and spaceships."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hashlife.core import queries, scan, wechsler
from hashlife.core.canvas import Canvas
from hashlife.core.store import Tree
from hashlife.errors import InputError, LimitError
from hashlife.evolution import universe
from hashlife.formats import header
from hashlife.formats.document import Document
from hashlife.formats.source import Source, start_of
from hashlife.memory import STORE
from hashlife.numbers import format_digits
from hashlife.periodicity import Period, find_period
from hashlife.rules import Rule
from hashlife.rules.table import background, orientations

MAX_PERIOD = 10_000
MAX_CELLS = 1_000_000  # in all the phases together
MAX_SIDE = 100_000

# How a text starts if it is meant as an apgcode, and those of them that hold no cells.
NO_CELLS = r"ov_[spq][0-9]|zz_|yl[0-9]+_|PATHOLOGICAL|(?:methuselah|messless|megasized)_?[0-9]"
START = rf"(?:\S*/object/)?(?:x[spqg][0-9]+_|{NO_CELLS})"

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_LONGEST_CHECKED = 1000
_STRIP = 5
_GAPS = {"w": 2, "x": 3} | {f"y{digit}": 4 + more for more, digit in enumerate(_DIGITS)}


def read(source: Source) -> Document:
    if re.match(rf"\s*+(?:\S*/object/)?(?:{NO_CELLS})", source.text):
        raise source.error("this kind of apgcode names a behaviour, and holds no cells", 0)
    found = {token.type: token for token in source.parse("apgcode", "an apgcode")}
    rule, _ = header.read_rule(source, [found["RULE"]] if "RULE" in found else [])
    canvas = Canvas(STORE)
    canvas.add_cells(_decode(found["BODY"]))
    tree = canvas.finish()
    population = queries.population(tree)
    if "POPULATION" in found and population != header.read_integer(source, found["POPULATION"]):
        cause = (
            f"the apgcode says {found['POPULATION']} cells but has {population}; is it cut short?"
        )
        raise source.error(cause, start_of(found["BODY"]))
    period = header.read_integer(source, found.get("PERIOD")) or 1
    if not source.given_rule and not rule._grid and period <= _LONGEST_CHECKED:
        actual = find_period(tree, rule, 0, period).period
        if not actual or actual.generations != period:
            source.warn(
                f"this has no period {period} in {rule}: name its rule, or is it cut short?"
            )
    return Document(header.centred_on_grid(tree, rule), rule)


def _decode(body: str) -> Iterator[tuple[int, int]]:
    x = top = 0
    for symbol in re.findall("y.|.", body):
        if symbol == "z":
            x, top = 0, top + _STRIP
        elif symbol in _GAPS:
            x += _GAPS[symbol]
        else:
            yield from ((x, top + y) for y in range(_STRIP) if int(symbol, 32) >> y & 1)
            x += 1


def write(document: Document) -> str:
    tree, rule, generation, _ = document
    if rule._grid:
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
    return code + "\n"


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
        if background(rule._table, generation + ahead) == background(rule._table, 0):
            cells = list(scan.cells(tree))
            bodies = (wechsler.encode(cells, matrix) for matrix in orientations(rule._table))
            ranked.append(min((len(body), body, turn, ahead) for turn, body in enumerate(bodies)))
        tree = universe(rule._text).advance(tree, generation + ahead, 1)
    _, body, _, ahead = min(ranked)
    return Code(f"x{prefix}_{body}", -ahead % period.generations)


def _fits(tree: Tree, phases: int) -> bool:
    _, _, width, height = queries.bounding_box(tree) or (0, 0, 0, 0)
    return queries.population(tree) * phases <= MAX_CELLS and max(width, height) <= MAX_SIDE
