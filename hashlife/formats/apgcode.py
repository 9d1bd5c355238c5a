"""apgcodes: Catagolue's names for still lifes, oscillators and spaceships."""

import re
from collections import Counter
from collections.abc import Iterator

from hashlife.cells import placing, planes
from hashlife.cells.planes import Cells
from hashlife.cells.states import lifelib_numbers
from hashlife.core.codecs.canvas import Canvas
from hashlife.core.walks import queries
from hashlife.formats import header
from hashlife.formats.document import Document
from hashlife.formats.reading import Reading
from hashlife.grammars import Token, of_type
from hashlife.rules import Rule, grid_of, has_marks
from hashlife.runtime.memory import STORE

# How a text starts if it is meant as an apgcode, and those of them that hold no cells.
NO_CELLS = r"ov_[spq][0-9]|zz_|yl[0-9]+_|PATHOLOGICAL|(?:methuselah|messless|megasized)_?[0-9]"
START = rf"(?:\S*/object/)?(?:x[spqg][0-9]+_|{NO_CELLS})"

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_STRIP = 5
_MOST_BODIES = 10
_GAPS = {"w": 2, "x": 3} | {f"y{digit}": 4 + more for more, digit in enumerate(_DIGITS)}


def read(reading: Reading) -> Document:
    if re.match(rf"\s*+(?:\S*/object/)?(?:{NO_CELLS})", reading.text):
        raise reading.error("this kind of apgcode names a behaviour, and holds no cells", 0)
    tokens = reading.parse("apgcode", "an apgcode", "the apgcode")
    found = {token.type: token for token in tokens}
    rule, _ = header.read_rule(reading, [found["RULE"]] if "RULE" in found else [])
    cells = _cells(reading, of_type(tokens, "BODY"), rule)
    population = queries.population(planes.occupied(cells))
    if "POPULATION" in found and population != header.read_integer(reading, found["POPULATION"]):
        cause = f"the apgcode says {found['POPULATION']} cells but has {population}"
        raise reading.error(f"{cause}; is it cut short?", found["BODY"].start)
    period = header.read_integer(reading, found.get("PERIOD")) or 1
    claimed = None if reading.given_rule or grid_of(rule) else period
    return Document(placing.centred_on_grid(cells, rule), rule, period=claimed)


def _cells(reading: Reading, bodies: list[Token], rule: Rule) -> Cells:
    """Return the cells of a code. With more states, it has a body for each of lifelib's bits."""
    if len(bodies) == 1:
        canvas = Canvas(STORE)
        canvas.add_cells(_decode(bodies[0]))
        return canvas.finish()
    known = {number: state for state, number in enumerate(lifelib_numbers(rule))}
    numbers: Counter[tuple[int, int]] = Counter()
    for bit, body in enumerate(bodies[:_MOST_BODIES]):
        numbers.update(dict.fromkeys(_decode(body), 1 << bit))
    if len(bodies) > _MOST_BODIES or has_marks(rule) or not known.keys() >= set(numbers.values()):
        cause = f"this apgcode has states that {rule} does not: name its rule"
        raise reading.error(cause, bodies[1].start)
    return planes.from_states({cell: known[n] for cell, n in numbers.items()}, rule.states)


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
    return f"{document.apgcode}\n"
