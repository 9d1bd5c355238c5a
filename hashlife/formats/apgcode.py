"""apgcodes: Catagolue's names for still lifes, oscillators and spaceships."""

import re
from collections.abc import Iterator

from hashlife.core.codecs.canvas import Canvas
from hashlife.core.walks import queries
from hashlife.engine import placing
from hashlife.engine.memory import STORE
from hashlife.formats import header
from hashlife.formats.document import Document
from hashlife.formats.reading import Reading, start_of
from hashlife.rules import grid_of

# How a text starts if it is meant as an apgcode, and those of them that hold no cells.
NO_CELLS = r"ov_[spq][0-9]|zz_|yl[0-9]+_|PATHOLOGICAL|(?:methuselah|messless|megasized)_?[0-9]"
START = rf"(?:\S*/object/)?(?:x[spqg][0-9]+_|{NO_CELLS})"

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_STRIP = 5
_GAPS = {"w": 2, "x": 3} | {f"y{digit}": 4 + more for more, digit in enumerate(_DIGITS)}


def read(reading: Reading) -> Document:
    if re.match(rf"\s*+(?:\S*/object/)?(?:{NO_CELLS})", reading.text):
        raise reading.error("this kind of apgcode names a behaviour, and holds no cells", 0)
    tokens = reading.parse("apgcode", "an apgcode", "the apgcode")
    found = {token.type: token for token in tokens}
    rule, _ = header.read_rule(reading, [found["RULE"]] if "RULE" in found else [])
    canvas = Canvas(STORE)
    canvas.add_cells(_decode(found["BODY"]))
    tree = canvas.finish()
    population = queries.population(tree)
    if "POPULATION" in found and population != header.read_integer(reading, found["POPULATION"]):
        cause = (
            f"the apgcode says {found['POPULATION']} cells but has {population}; is it cut short?"
        )
        raise reading.error(cause, start_of(found["BODY"]))
    period = header.read_integer(reading, found.get("PERIOD")) or 1
    claimed = None if reading.given_rule or grid_of(rule) else period
    return Document(placing.centred_on_grid(tree, rule), rule, period=claimed)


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
