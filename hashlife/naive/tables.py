"""The text of a rule file, read line by line as a function of nine states in reading order."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import product

from hashlife.naive.states import Around, StateFunction

_RINGS = {
    "vonNeumann": (1, 5, 7, 3),
    "Moore": (1, 2, 5, 8, 7, 6, 3, 0),
    "hexagonal": (1, 5, 8, 7, 3, 0),
    "oneDimensional": (3, 5),
}
_TREE_ORDER = 0, 2, 6, 8, 1, 3, 5, 7, 4

Entries = list[list[int]]  # The states that each entry allows: the centre, the ring and the output.


@lru_cache(maxsize=16)
def table_function(definition: str) -> StateFunction:
    kind, body = re.findall(r"(?ms)^@(TABLE|TREE)$(.*?)(?=^@|\Z)", definition)[0]
    lines = [line for each in body.splitlines() if (line := each.partition("#")[0].strip())]
    return cache(_table(lines) if kind == "TABLE" else _tree(lines))


def _tree(lines: list[str]) -> StateFunction:
    nodes = [[*map(int, line.split())] for line in lines if "=" not in line]

    def next_state(cells: Around) -> int:
        at = len(nodes) - 1
        for place in _TREE_ORDER[-nodes[-1][0] :]:
            at = nodes[at][1 + cells[place]]
        return at

    return next_state


def _table(texts: list[str]) -> StateFunction:
    pairs = [text.replace(" ", "").split(":") for text in texts if ":" in text]
    settings = {key.lower().replace("our", "or"): value for key, value in pairs}
    ring, symmetries = _RINGS[settings["neighborhood"]], settings["symmetries"]
    variables: dict[str, list[int]] = {}
    lines: list[Entries] = []
    for text in (text for text in texts if ":" not in text):
        words = re.findall(r"[^\s,={}]+", text)
        if words[0].lower() == "var":
            variables[words[1]] = [n for word in words[2:] for n in _values(word, variables)]
        else:
            lines += _bound((words if words[1:] else [*text])[: len(ring) + 2], variables)

    def next_state(cells: Around) -> int:
        around = [cells[place] for place in ring]
        for centre, *entries, output in lines:
            if cells[4] in centre and _matches(around, entries, symmetries):
                return output[0]
        return cells[4]

    return next_state


def _values(word: str, variables: dict[str, list[int]]) -> list[int]:
    return variables[word] if word in variables else [int(word)]


def _bound(words: list[str], variables: dict[str, list[int]]) -> Iterator[Entries]:
    """Yield the line for each value of the variables that it repeats, the first by name fastest."""
    names = sorted({word for word in words if word in variables and words.count(word) > 1})[::-1]
    for values in product(*(variables[name] for name in names)):
        fixed = variables | {name: [value] for name, value in zip(names, values, strict=True)}
        yield [_values(word, fixed) for word in words]


def _matches(around: list[int], entries: Entries, symmetries: str) -> bool:
    if symmetries == "permute":
        return _match_in_some_order(around, entries)
    turns = int(symmetries[6]) if symmetries.startswith("rotate") else 1
    images = [around[at:] + around[:at] for at in range(0, len(around), len(around) // turns)]
    if symmetries == "reflect":
        images.append(around[::-1])
    elif "reflect" in symmetries:
        images += [image[:1] + image[:0:-1] for image in images]
    return any(all(map(list.__contains__, entries, image)) for image in images)


def _match_in_some_order(around: Sequence[int], entries: Entries) -> bool:
    return not entries or any(
        _match_in_some_order([*around[:at], *around[at + 1 :]], entries[1:])
        for at in map(around.index, set(around) & set(entries[0]))
    )
