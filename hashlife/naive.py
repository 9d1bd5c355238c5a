"""The slow, obviously right stepper that the engine is tested against."""

from collections import Counter
from collections.abc import Iterable

from hashlife.rules import Rule

__all__ = ["step"]

_NEIGHBOURS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


def step(cells: Iterable[tuple[int, int]], rule: Rule | str = "B3/S23") -> set[tuple[int, int]]:
    """The live cells one generation after these."""
    rule, alive = Rule(rule), set(cells)
    counts = Counter((x + dx, y + dy) for x, y in alive for dx, dy in _NEIGHBOURS)
    born = {cell for cell in counts if cell not in alive and counts[cell] in rule._birth}
    return born | {cell for cell in alive if counts[cell] in rule._survival}
