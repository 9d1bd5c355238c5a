"""apgcodes: Catagolue's names for still lifes, oscillators and spaceships."""

import re
from collections.abc import Iterator
from itertools import groupby

from hashlife.core import queries, scan
from hashlife.core.canvas import Canvas
from hashlife.core.store import Tree
from hashlife.errors import InputError, LimitError
from hashlife.evolution import universe
from hashlife.formats import header
from hashlife.formats.document import Document
from hashlife.formats.plaintext import centred_on_grid
from hashlife.formats.source import Source, start_of
from hashlife.memory import STORE
from hashlife.periodicity import Period, find_period
from hashlife.rules import Rule
from hashlife.rules.table import Matrix, background, orientations

MAX_PERIOD = 10_000
MAX_CELLS = 1_000_000  # in all the phases together
MAX_SIDE = 100_000

# How a text starts if it is meant as an apgcode, and those of them that hold no cells.
NO_CELLS = r"ov_[spq][0-9]|zz_|yl[0-9]+_|PATHOLOGICAL|(?:methuselah|messless|megasized)_?[0-9]"
START = rf"(?:\S*/object/)?(?:x[spqg][0-9]+_|{NO_CELLS})"

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_STRIP = 5
_LONGEST_GAP = 39
_GAPS = {"w": 2, "x": 3} | {f"y{digit}": 4 + more for more, digit in enumerate(_DIGITS)}
_GAP_TEXTS = {0: "", 1: "0"} | {length: text for text, length in _GAPS.items()}


def read(source: Source) -> Document:
    if re.match(rf"\s*(?:\S*/object/)?(?:{NO_CELLS})", source.text):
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
    return Document(centred_on_grid(tree, rule), rule)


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
    _check_size(tree, 1)
    if not (period := find_period(tree, rule, generation, MAX_PERIOD)):
        raise InputError(
            "only a still life, oscillator or spaceship has an apgcode, and this pattern does not "
            f"repeat within {MAX_PERIOD:,} generations"
        )
    return encode(tree, rule, generation, period) + "\n"


def encode(tree: Tree, rule: Rule, generation: int, period: Period) -> str:
    """The code of a pattern with this period: its shortest body, and of those the first."""
    if not tree:
        return "xs0_0"
    bodies = set()
    for now in range(generation, generation + period.generations):
        _check_size(tree, period.generations)
        if background(rule._table, now) == background(rule._table, 0):
            cells = list(scan.cells(tree))
            bodies |= {_body(cells, matrix) for matrix in orientations(rule._table)}
        tree = universe(rule._text).advance(tree, now, 1)
    prefix = f"xq{period.generations}" if period.dx or period.dy else f"xp{period.generations}"
    if prefix == "xp1":
        prefix = f"xs{queries.population(tree)}"
    return f"{prefix}_{min(bodies, key=lambda body: (len(body), body))}"


def _check_size(tree: Tree, phases: int) -> None:
    _, _, width, height = queries.bounding_box(tree) or (0, 0, 0, 0)
    if queries.population(tree) * phases > MAX_CELLS or max(width, height) > MAX_SIDE:
        raise LimitError("the pattern is too large for an apgcode: write it as Macrocell (.mc)")


def _body(cells: list[tuple[int, int]], matrix: Matrix) -> str:
    a, b, c, d = matrix
    xs, ys = [a * x + b * y for x, y in cells], [c * x + d * y for x, y in cells]
    left, top = min(xs), min(ys)
    columns: dict[tuple[int, int], int] = {}
    for x, y in zip(xs, ys, strict=True):
        place = (y - top) // _STRIP, x - left
        columns[place] = columns.get(place, 0) | 1 << (y - top) % _STRIP

    parts, last_strip = [], 0
    for strip, places in groupby(sorted(columns), key=lambda place: place[0]):
        parts.append("z" * (strip - last_strip))
        last_strip, end = strip, 0
        for _, x in places:
            long_gaps, gap = divmod(x - end, _LONGEST_GAP)
            parts.append("yz" * long_gaps + _GAP_TEXTS[gap] + _DIGITS[columns[strip, x]])
            end = x + 1
    return "".join(parts)
