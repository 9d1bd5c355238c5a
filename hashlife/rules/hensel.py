"""Alan Hensel's letters, which name a cell's neighbours up to rotation and reflection.

Hexagonal rules have Paul Callahan's in their place: ortho, meta and para.
"""

import re
from functools import cache

from hashlife.errors import RuleError
from hashlife.rules.transitions import HEXAGON_SYMMETRIES, HEXAGONAL, MOORE, SYMMETRIES, transformed

# One member of each class. Counts 5 to 7 are the complements of 3 to 1, under the same letters.
_EXAMPLES = {
    1: "c o../.../...  e .o./.../...",
    2: "a oo./.../...  c o.o/.../...  e .o./o../...  i .o./.../.o.  k o../..o/...  n o../.../..o",
    3: """a oo./o../...  c o.o/.../o..  e .o./o.o/...  i ooo/.../...  j oo./..o/...
          k o../..o/.o.  n oo./.../o..  q oo./.../..o  r oo./.../.o.  y o.o/.../.o.""",
    4: """a ooo/o../...  c o.o/.../o.o  e .o./o.o/.o.  i oo./.../oo.  j oo./..o/.o.
          k oo./..o/o..  n ooo/.../o..  q oo./o../..o  r oo./o.o/...  t ooo/.../.o.
          w oo./..o/..o  y oo./.../o.o  z oo./.../.oo""",
}
_HEXAGONAL_EXAMPLES = {
    2: "o oo./.../...  m o../..o/...  p o../.../..o",
    3: "o oo./..o/...  m oo./.../..o  p o../..o/.o.",
}


@cache
def classes(count: int, neighbours: int = MOORE) -> dict[str, frozenset[int]]:
    """Return the neighbourhoods that each letter of a count names. Some counts have no letters."""
    size, is_hexagonal = neighbours.bit_count(), neighbours == HEXAGONAL
    examples = _HEXAGONAL_EXAMPLES if is_hexagonal else _EXAMPLES
    matrices = (HEXAGON_SYMMETRIES if is_hexagonal else SYMMETRIES).values()
    found = {}
    for letter, picture in re.findall(r"(\w) (\S+)", examples.get(min(count, size - count), "")):
        cells = int(picture.translate(str.maketrans(".o", "01", "/")), 2)
        cells ^= neighbours if 2 * count > size else 0
        found[letter] = frozenset(transformed(cells, matrix) for matrix in matrices)
    return found


def parse(text: str, neighbours: int) -> set[int]:
    """Return the arrangements of neighbours that conditions such as `2-a34q` stand for."""
    by_count: dict[int, set[int]] = {}
    listed: set[int] = set()  # The counts whose letters, so far, only name what is present.
    for digit, minus, letters in re.findall(r"([0-9])(-?)([a-z]*)", text):
        count = int(digit)
        if count > neighbours.bit_count():
            raise RuleError(f"a cell has only {neighbours.bit_count()} neighbours, not {count}")
        chosen = {
            cells for cells in range(512) if cells.bit_count() == count and not cells & ~neighbours
        }
        if letters:
            if neighbours not in (MOORE, HEXAGONAL):
                raise RuleError("von Neumann rules cannot have letters")
            if unknown := set(letters) - set(classes(count, neighbours)):
                raise RuleError(f"there is no neighbourhood {count}{min(unknown)}")
            named = {cells for letter in letters for cells in classes(count, neighbours)[letter]}
            chosen = chosen - named if minus else named
        if letters and not minus and (count in listed or count not in by_count):
            by_count[count] = by_count.get(count, set()) | chosen
            listed.add(count)
        elif by_count.setdefault(count, chosen) != chosen:
            raise RuleError(f"the count {count} is given twice, with different letters")
    return {cells for chosen in by_count.values() for cells in chosen}


def spell(conditions: set[int], neighbours: int, with_letters: bool) -> str:
    """Return the canonical text for a set of arrangements of neighbours."""
    text = ""
    for count in sorted({cells.bit_count() for cells in conditions}):
        letters = classes(count, neighbours) if with_letters else {}
        present = "".join(letter for letter in letters if letters[letter] <= conditions)
        absent = "".join(letter for letter in letters if letter not in present)
        # Of two spellings of one length, a hexagonal rule takes the one with a minus.
        spellings = [f"-{absent}", present] if neighbours == HEXAGONAL else [present, f"-{absent}"]
        text += f"{count}{min(spellings, key=len) if absent else ''}"
    return text
