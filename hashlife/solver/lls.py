"""The notations of Oscar Cunningham's Logic Life Search (LLS): its files, rules and symmetries."""

import re

from hashlife.errors import FormatError, InputError, RuleError
from hashlife.rules import Rule, hensel, isotropic
from hashlife.rules.transitions import CENTRE, MOORE
from hashlife.solver.statement import FREE, Entry, Layout, Symmetry, Value

_VALUE = r"(?P<minus>-*)(?P<name>\*|[^-\s,;*'\"\u2019\0][^\s,;*'\"\u2019\0]*)"
_CONDITION = r"(?P<count>[0-8])(?P<present>[a-z]*)(?:-(?P<absent>[a-z]+))?"
_CONDITIONS = r"(?:[0-8][a-z]*(?:-[a-z]+)?)*"
_TURNS = {  # the orientations that generate each group
    "ro0": ["identity"],
    "ro1": ["rcw"],
    "ro2": ["rot180"],
    "ro3": ["rccw"],
    "re-": ["flip_y"],
    "re|": ["flip_x"],
    "re\\": ["swap_xy"],
    "re/": ["swap_xy_flip"],
    "c1": ["identity"],
    "c2": ["rot180"],
    "c4": ["rcw"],
    "d2-": ["flip_y"],
    "d2|": ["flip_x"],
    "d2\\": ["swap_xy"],
    "d2/": ["swap_xy_flip"],
    "d4+": ["flip_x", "flip_y"],
    "d4x": ["swap_xy", "swap_xy_flip"],
    "d8": ["flip_y", "swap_xy"],
}


def parse_value(text: str) -> Value:
    """Return the value of `0`, `1`, `*` or a name, each perhaps after minus signs."""
    if not (match := re.fullmatch(_VALUE, text)):
        raise InputError(
            f"{text[:40]!r} is not 0, 1, * or a name; put a comma or a space between cells"
        )
    name, is_opposite = match["name"], len(match["minus"]) % 2
    if name in ("0", "1"):
        return int(name) ^ is_opposite
    return f"-{name}" if is_opposite and name != FREE else name


def parse(text: str, name: str | None, most_cells: int) -> Layout:
    """Return the cells of a search file. A line with none ends a generation."""
    layout: Layout = [[]]
    count = 0
    for number, line in enumerate(text.splitlines(), 1):
        row = []
        for word in re.finditer(r"[^\s,]+", line.partition("#")[0]):
            bare = word[0].rstrip("'\u2019")
            try:
                if (count := count + 1) > most_cells:
                    raise InputError(f"a problem has at most {most_cells:,} cells")
                row.append(Entry(parse_value(bare), bare != word[0]))
            except InputError as error:
                raise FormatError(str(error), name, number, word.start() + 1) from None
        if row:
            layout[-1].append(row)
            if len(row) != (width := len(layout[0][0])):
                raise FormatError(f"this row has {len(row)} cells, not {width}", name, number, 1)
        elif layout[-1]:
            layout.append([])
    layout = [rows for rows in layout if rows]
    if not layout:
        raise FormatError("this search file has no cells", name)
    for time, rows in enumerate(layout):
        if len(rows) != len(layout[0]):
            raise FormatError(f"generation {time} has {len(rows)} rows, not {len(layout[0])}", name)
    return layout


def is_partial(rule: object) -> bool:
    return isinstance(rule, str) and bool(re.match(r"(?i)\s*p\s*($|[bs][0-9/]|:)", rule))


def rule_range(text: str, may_have_b0: bool) -> tuple[Rule, Rule]:
    """Return the least and greatest rules of a partial rule, such as `pB3a-c/S23`.

    A count that is listed may be in the rule. The letters after it must be, and those after a minus
    must not. A lone `p` allows every count.
    """
    body, colon, grid = "".join(text.split())[1:].partition(":")
    body = body.lower() or "b012345678/s012345678"
    if not (parts := re.fullmatch(rf"b({_CONDITIONS})/s({_CONDITIONS})", body)):
        raise RuleError(f"the partial rule {text[:60]!r} is not written like pB3a-c/S23")
    least = greatest = 0
    for centre, conditions in (0, parts[1]), (CENTRE, parts[2]):
        for count, present, absent in re.findall(_CONDITION, conditions):
            allowed = hensel.parse(f"{count}-{absent}" if absent else count, MOORE)
            needed = hensel.parse(count + present, MOORE) if present else set()
            least |= sum(1 << (cells | centre) for cells in needed)
            greatest |= sum(1 << (cells | centre) for cells in allowed)
    if not may_have_b0:
        greatest &= ~1
    return Rule(isotropic.spell(least) + colon + grid), Rule(
        isotropic.spell(greatest) + colon + grid
    )


def parse_symmetry(text: str) -> list[Symmetry]:
    """Return the symmetries of words such as `D4+`, `p3 x1` or `p2 RE\\ x1`."""
    numbers: dict[str, int] = {}
    turns = None
    for word in text.lower().split():
        if re.fullmatch(r"(p|[xy]-?)[0-9]{1,9}", word) and word[0] not in numbers:
            numbers[word[0]] = int(word[1:])
        elif word in _TURNS and not turns:
            turns = _TURNS[word]
        else:
            known = " ".join(each.upper() for each in _TURNS)
            raise InputError(f"{word!r} is out of place: give pN, xN, yN and one of {known}")
    displacement = numbers.get("x", 0), numbers.get("y", 0)
    return [Symmetry(each, numbers.get("p", 0), displacement) for each in turns or ["identity"]]
