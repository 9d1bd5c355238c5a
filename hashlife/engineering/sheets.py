"""Grouping the results of a search by what they make, and laying them out for Golly."""

from collections.abc import Iterable
from typing import TypeVar

from hashlife.analysis.history import envelope
from hashlife.engineering.catalyst_search.results import Catalysis
from hashlife.engineering.collisions import Collision
from hashlife.engineering.salvos import Recipe, salvo
from hashlife.pattern import Pattern, with_name
from hashlife.questions import span
from hashlife.rules import transitions_of, with_marks

Found = TypeVar("Found", Catalysis, Collision, Recipe)

_ENVELOPE, _CATALYST, _PRODUCT, _START = 2, 3, 4, 5  # the states of a History rule
_GAP, _GRID = 20, 10  # The pitch of a sheet is a multiple of the grid that Golly draws in bold.


def grouped(results: Iterable[Found]) -> list[list[Found]]:
    """Group the results of a search by what they make, in the order in which those first come.

    Catalysts make the same if their products come to have the same cells. Collisions and recipes
    do if they leave the same objects, wherever those are.
    """
    results = list(results)
    ages = (max(each.back, each.made or 0) for each in results if isinstance(each, Catalysis))
    age, groups = max(ages, default=0), dict[object, list[Found]]()
    for each in results:
        groups.setdefault(_what_it_makes(each, age), []).append(each)
    return list(groups.values())


def _what_it_makes(result: object, age: int) -> object:
    match result:
        case Catalysis():
            made = _product(result)
            return made.advance(result.pattern.generation + age - made.generation)
        case Collision():
            return frozenset((result.fate.census or result.fate.growing or {"": 0}).items())
        case Recipe():
            return frozenset((result.census or {}).items())
    raise TypeError(f"expected the results of a search, not {type(result).__name__}")


def _product(result: Catalysis) -> Pattern:
    """Return the product when all are back, or when it is made if that is later."""
    more = max((result.made or 0) - result.back, 0)
    return result.pattern.advance(result.back + more) - result.catalysts.advance(more)


def sheet(results: Iterable[Found]) -> Pattern:
    """Lay the results of a search out as one pattern, with a row for each of their groups.

    It has the rule's History states. What moves at the start is yellow in Golly, the catalysts or
    the target white, the product red, and the cells that the reaction passes over blue.
    """
    rows = [[_marked(each) for each in group] for group in grouped(results)]
    if not rows:
        return Pattern()
    pitch = -(-(max(span(each) for row in rows for each in row) + _GAP) // _GRID) * _GRID
    whole = with_name(rows[0][0] - rows[0][0], None)
    for y, row in enumerate(rows):
        for x, each in enumerate(row):
            whole |= each.normalized().shift(x * pitch, y * pitch)
    return whole


def _marked(result: Catalysis | Collision | Recipe) -> Pattern:
    if isinstance(result, Catalysis):
        start, product = result.pattern, _product(result)
        fixed = start & result.catalysts.advance(-result.back % 120)
    elif isinstance(result, Recipe):
        start, fixed = salvo(result), result.target
        product = result.product or start - start
    else:
        start = result.pattern
        fixed, product = start - start, result.fate.ash or start - start
    if transitions_of(start.rule) & 1:  # No History rule has B0.
        return start
    passed = envelope(start, max(product.generation - start.generation, 0))
    marked = (start - start).with_rule(with_marks(start.rule, "history"))
    for cells, state in (
        (passed, _ENVELOPE),
        (product, _PRODUCT),
        (start, _START),
        (fixed, _CATALYST),
    ):
        marked = marked.paint(cells, state)
    return marked
